#include "sim/engine/simulator.hpp"

#include "models/chip/chip.hpp"
#include "sim/engine/scheduler.hpp"
#include "sim/engine/systemc_context.hpp"

namespace tensim {

struct Simulator::Parts {
  TensixTile& tile(GridPoint place) const {
    TensixTile& found = chip->tile(place);
    scheduler->include(found);
    return found;
  }

  SystemcContext context;
  std::unique_ptr<Chip> chip;
  std::unique_ptr<Scheduler> scheduler;
};

Simulator::Simulator(const ChipDescription& chip, SchedulerKind scheduler)
    : parts_(std::make_unique<Parts>()) {
  const SystemcContext::Scope scope(parts_->context);
  parts_->chip = std::make_unique<Chip>("chip", chip);
  if (scheduler == SchedulerKind::clocked) {
    parts_->scheduler = std::make_unique<ClockedScheduler>("scheduler", chip.clock_mhz);
  } else {
    parts_->scheduler = std::make_unique<FastScheduler>("scheduler", chip.clock_mhz);
  }
  sc_core::sc_get_curr_simcontext()->initialize(true);  // Elaborates, which binds the ports.
}

Simulator::~Simulator() {
  const SystemcContext::Scope scope(parts_->context);
  parts_->scheduler.reset();
  parts_->chip.reset();
}

void Simulator::write(GridPoint tile, uint64_t address, std::span<const uint8_t> bytes) {
  parts_->tile(tile).host_write(address, bytes);
}

void Simulator::read(GridPoint tile, uint64_t address, std::span<uint8_t> bytes) {
  parts_->tile(tile).host_read(address, bytes);
}

void Simulator::write_word(GridPoint tile, uint64_t address, uint32_t value) {
  write(tile, address, bytes_of(value));
}

uint32_t Simulator::read_word(GridPoint tile, uint64_t address) {
  std::array<uint8_t, 4> bytes{};
  read(tile, address, bytes);
  return load_as<uint32_t>(bytes.data());
}

void Simulator::advance(Cycle cycles) {
  const SystemcContext::Scope scope(parts_->context);
  parts_->scheduler->run(now() + cycles, nullptr);
}

RunEnd Simulator::run_until(std::span<const WordCondition> conditions, Cycle limit) {
  const SystemcContext::Scope scope(parts_->context);
  while (true) {
    const auto unmet = std::ranges::find_if(conditions, [this](const WordCondition& condition) {
      return ((read_word(condition.tile, condition.address) ^ condition.value) & condition.mask) !=
             0;
    });
    if (unmet == conditions.end()) return RunEnd::done;
    if (parts_->scheduler->quiescent()) return RunEnd::deadlock;
    if (now() >= limit) return RunEnd::cycle_limit;
    TensixTile& tile = parts_->tile(unmet->tile);
    tile.take_interrupt();
    tile.interrupt_on_write(unmet->address);
    parts_->scheduler->run(limit, &tile);
  }
}

Cycle Simulator::now() const { return parts_->scheduler->now(); }

std::vector<UnitActivity> Simulator::activity(GridPoint tile) {
  return parts_->tile(tile).activity();
}

std::vector<Wait> Simulator::waits(GridPoint tile) { return parts_->tile(tile).waits(); }

}  // namespace tensim
