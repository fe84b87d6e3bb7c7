#include "sim/engine/simulator.hpp"

#include <sched.h>

#include "models/chip/chip.hpp"
#include "sim/check/checker.hpp"
#include "sim/engine/livelock.hpp"
#include "sim/engine/progress.hpp"
#include "sim/engine/scheduler.hpp"
#include "sim/engine/systemc_context.hpp"

namespace tensim {
namespace {

// SystemC takes no new module once it runs, and a whole grid takes 70 ms to elaborate. So a tile is
// elaborated when first needed, in a kernel of its own. That never runs: tiles own no process.
std::shared_ptr<ProcessorTile> elaborate_alone(const std::function<ProcessorTile*()>& construct) {
  const auto context = std::make_shared<SystemcContext>();
  const SystemcContext::Scope scope(*context);
  const auto destroy = [context](ProcessorTile* tile) {
    const SystemcContext::Scope tile_scope(*context);
    delete tile;
  };
  std::shared_ptr<ProcessorTile> tile(construct(), destroy);
  sc_core::sc_get_curr_simcontext()->initialize(true);
  return tile;
}

unsigned usable_processors() {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : kMostThreads;
}

}  // namespace

unsigned automatic_threads() { return std::min(usable_processors(), 4U); }

struct Simulator::Parts {
  explicit Parts(bool embedded = false) : context(embedded) {}

  void apply(const SimulatorOptions& options) {
    if (options.jitter_seed) chip->vary_delays(*options.jitter_seed);
    if (!options.check) return;
    checker = std::make_unique<check::Checker>(chip->description(), *chip);
    chip->attach(*checker, Chip::Hearing::on_any_thread);
  }

  SystemcContext context;
  std::unique_ptr<check::Checker> checker;
  std::unique_ptr<Chip> chip;
  std::unique_ptr<Scheduler> scheduler;
  std::optional<LivelockWatch> livelock;
  Progress progress;
};

Simulator::Simulator(const ChipDescription& chip, const SimulatorOptions& options)
    : parts_(std::make_unique<Parts>()) {
  const SystemcContext::Scope scope(parts_->context);
  parts_->chip = std::make_unique<Chip>("chip", chip, elaborate_alone);
  if (options.scheduler == SchedulerKind::fast) {
    parts_->chip->use_threads(std::min(options.threads, usable_processors()));
    parts_->chip->let_tiles_run_ahead();
  }
  parts_->apply(options);
  parts_->progress.follow(*parts_->chip);
  if (options.scheduler == SchedulerKind::clocked) {
    parts_->scheduler =
        std::make_unique<ClockedScheduler>("scheduler", *parts_->chip, chip.clock_mhz);
  } else {
    parts_->scheduler = std::make_unique<FastScheduler>("scheduler", *parts_->chip, chip.clock_mhz);
  }
  sc_core::sc_get_curr_simcontext()->initialize(true);  // Elaborates, which binds the ports.
}

Simulator::Simulator(const ChipDescription& chip, const SimulatorOptions& options,
                     Embedding embedding)
    : parts_(std::make_unique<Parts>(true)) {
  Chip::TileElaborator only_once = [built = false](const auto& construct) mutable {
    if (std::exchange(built, true)) throw_not_modelled("another tile, in a bench of one tile");
    return std::shared_ptr<ProcessorTile>(construct());
  };
  parts_->chip = std::make_unique<Chip>("chip", chip, embedding.only_tile ? only_once : nullptr);
  if (embedding.only_tile) parts_->chip->tile(*embedding.only_tile);
  parts_->apply(options);
  parts_->scheduler =
      std::make_unique<EmbeddedScheduler>("scheduler", *parts_->chip, chip.clock_mhz);
}

Simulator::~Simulator() {
  const SystemcContext::Scope scope(parts_->context);
  parts_->scheduler.reset();
  parts_->chip.reset();
}

void Simulator::write(GridPoint tile, uint64_t address, std::span<const uint8_t> bytes) {
  erase_progress();
  parts_->chip->write(tile, address, bytes);
}

void Simulator::read(GridPoint tile, uint64_t address, std::span<uint8_t> bytes) {
  // A host that does more than poll has stopped waiting, and may well print next.
  constexpr size_t kMostPolledBytes = 64;
  if (bytes.size() > kMostPolledBytes) erase_progress();
  parts_->chip->read(tile, address, bytes);
}

void Simulator::write_word(GridPoint tile, uint64_t address, uint32_t value) {
  write(tile, address, bytes_of(value));
}

uint32_t Simulator::read_word(GridPoint tile, uint64_t address) {
  std::array<uint8_t, 4> bytes{};
  read(tile, address, bytes);
  return load_as<uint32_t>(bytes.data());
}

void Simulator::attach_host_memory(AddressSpace& host) { parts_->chip->attach_host_memory(host); }

void Simulator::advance(Cycle cycles) {
  const SystemcContext::Scope scope(parts_->context);
  parts_->progress.resume();
  parts_->scheduler->run(now() + cycles, nullptr);
}

RunEnd Simulator::run_until(std::span<const WordCondition> conditions, Cycle limit) {
  const SystemcContext::Scope scope(parts_->context);
  parts_->progress.resume();
  // A caller may run in short slices, which all count as one run.
  LivelockWatch livelock = std::exchange(parts_->livelock, {}).value_or(LivelockWatch(now()));
  while (true) {
    const auto unmet = std::ranges::find_if(conditions, [this](const WordCondition& condition) {
      return ((read_word(condition.tile, condition.address) ^ condition.value) & condition.mask) !=
             0;
    });
    if (unmet == conditions.end()) return RunEnd::done;
    if (parts_->chip->quiescent()) return RunEnd::deadlock;
    if (now() >= livelock.due() && livelock.proves_stuck(*parts_->chip, conditions))
      return RunEnd::deadlock;
    if (now() >= limit) {
      parts_->livelock = livelock;
      return RunEnd::cycle_limit;
    }
    Node& watched = parts_->chip->watch(unmet->tile, unmet->address);
    parts_->scheduler->run(std::min(limit, livelock.due()), &watched);
  }
}

Cycle Simulator::now() const { return parts_->chip->now(); }

Progress& Simulator::progress() { return parts_->progress; }

std::vector<Finding> Simulator::findings() {
  return parts_->checker ? parts_->checker->findings() : std::vector<Finding>();
}

void Simulator::declare_circular_buffers(GridPoint tile, const context::KernelContext& context) {
  if (parts_->checker)
    parts_->checker->declare_circular_buffers(parts_->chip->tile(tile).place(), context);
}

void Simulator::clear_findings() {
  if (parts_->checker) parts_->checker->clear_findings();
}

std::vector<Access> Simulator::writers(GridPoint tile, uint64_t address) {
  return parts_->checker ? parts_->checker->writers(tile, address) : std::vector<Access>();
}

std::vector<UnitActivity> Simulator::activity(GridPoint tile) {
  return parts_->chip->activity(tile);
}

std::vector<Wait> Simulator::waits(GridPoint tile) { return parts_->chip->tile(tile).waits(); }

std::vector<uint32_t> Simulator::calls_leading_to(const Site& site) {
  if (site.caller == 0) return {};
  auto* tile = dynamic_cast<TensixTile*>(&parts_->chip->node(site.tile));
  return tile != nullptr ? tile->core(site.core).calls.calls(site.caller) : std::vector<uint32_t>();
}

Chip& Simulator::chip() { return *parts_->chip; }

const check::Checker* Simulator::checker() const { return parts_->checker.get(); }

std::optional<CoreRegisters> Simulator::registers(GridPoint tile, CoreId core) {
  return parts_->chip->tile(tile).registers_of(core);
}

}  // namespace tensim
