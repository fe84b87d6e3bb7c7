#include "models/tensix/mover/mover.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "models/riscv/core_traits.hpp"

namespace tensim {
namespace {

enum Direction : uint32_t { kClearL1, kCopyOut, kClearOutside, kCopyWithinL1 };

// Outside L1, a destination picks one of these windows.
constexpr uint64_t kWindowBytes = 0x10000;
constexpr uint64_t kConfigWindow = 0;
constexpr uint64_t kInstructionRamWindow = 4;

void check_fits(uint64_t first, uint64_t bytes, uint64_t size, const char* memory) {
  if (first + bytes > size) {
    throw_undefined(
        fmt::format("the mover's {} bytes at {:#x} run past the end of {}", bytes, first, memory));
  }
}

}  // namespace

Mover::Mover(const sc_core::sc_module_name& name, const MoverParameters& parameters)
    : sc_module(name), parameters_(parameters) {}

Mover::Transfer Mover::plan(uint32_t destination, uint32_t source, uint32_t units,
                            uint32_t direction) const {
  Transfer transfer{Transfer::Target::l1, 0, {}, units & 0xFFFF};
  const uint64_t bytes = transfer.units * kUnitBytes;
  if (direction == kCopyOut || direction == kCopyWithinL1) {
    check_fits(uint64_t{source} * kUnitBytes, bytes, l1->size(), "L1");
    transfer.source = source * kUnitBytes;
  }
  const uint64_t address = uint64_t{destination} * kUnitBytes;
  if (direction == kClearL1 || direction == kCopyWithinL1) {
    check_fits(address, bytes, l1->size(), "L1");
    transfer.destination = address;
    return transfer;
  }

  const ConfigState& state = config->state();
  transfer.destination = address % kWindowBytes;
  if (address / kWindowBytes == kConfigWindow) {
    transfer.target = Transfer::Target::config;
    check_fits(transfer.destination, bytes, state.banks.size() * 4 * state.layout().bank_words,
               "the configuration");
  } else if (address / kWindowBytes == kInstructionRamWindow &&
             riscv::core_traits_of(state.chip).ncrisc_has_instruction_ram) {
    transfer.target = Transfer::Target::instruction_ram;
    check_fits(transfer.destination, bytes, riscv::InstructionRam::kBytes, "the instruction RAM");
  } else {
    transfer.target = Transfer::Target::nowhere;
    check_fits(transfer.destination, bytes, kWindowBytes, "their window");
  }
  return transfer;
}

Admission Mover::try_issue(const Instruction& instruction, Cycle now) {
  if (transfer_) return Stall{StallReason::mover_drain, &changed_};
  const ConfigState& state = config->state();
  const auto field = [&](cfg::Name name) {
    return state.get(state.bank_of(instruction.thread), name);
  };
  start(plan(field(cfg::THCON_SEC0_REG6_Destination_address),
             field(cfg::THCON_SEC0_REG6_Source_address), field(cfg::THCON_SEC0_REG6_Buffer_size),
             field(cfg::THCON_SEC0_REG6_Transfer_direction)),
        now);
  wake();
  return {};
}

Stall Mover::drained(unsigned /*thread*/, Cycle /*now*/) {
  return transfer_ || !commands_.empty() ? Stall{StallReason::mover_drain, &changed_} : Stall{};
}

void Mover::start(const Transfer& transfer, Cycle now) {
  if (transfer.units == 0) return;
  announce_change();
  transfer_ = transfer;
  announce_activity(observer_, Part::mover, 0, StallReason::none);
  if (observer_ != nullptr && transfer.target == Transfer::Target::l1)
    observer_->on(event::MoverWrite{transfer.destination, transfer.units * kUnitBytes});
  units_moved_ = 0;
  first_unit_at_ = now + parameters_.latency + jitter_.delay();
}

Cycle Mover::next_unit_at() const {
  const Cycle bytes = Cycle{units_moved_} * kUnitBytes;
  return first_unit_at_ + (transfer_->source ? bytes * parameters_.copy_cycles_per_128_bytes / 128
                                             : bytes / parameters_.zero_bytes_per_cycle);
}

Cycle Mover::step(Cycle now) {
  while (transfer_ && next_unit_at() <= now) move_unit();
  const auto command_ready = [this] {
    return !commands_.empty() && !(transfer_ && commands_.front().waits_for_transfer);
  };
  if (command_ready()) run_command(now);
  if (command_ready()) return now + 1;
  return transfer_ ? next_unit_at() : kNever;
}

void Mover::move_unit() {
  using Words = std::array<uint32_t, kUnitBytes / 4>;
  const uint32_t offset = units_moved_++ * kUnitBytes;
  const Words words = transfer_->source
                          ? load_as<Words>(l1->view(*transfer_->source + offset, kUnitBytes).data())
                          : Words{};
  const uint32_t address = transfer_->destination + offset;
  if (transfer_->target == Transfer::Target::l1) l1->write(address, bytes_of(words));
  for (uint32_t i = 0; i < words.size(); ++i) {
    if (transfer_->target == Transfer::Target::config) {
      const uint32_t bank_words = config->state().layout().bank_words;
      config->write((address / 4 + i) / bank_words, (address / 4 + i) % bank_words, words[i]);
    } else if (transfer_->target == Transfer::Target::instruction_ram) {
      instruction_ram.write(address + 4 * i, words[i]);
    }
  }
  if (units_moved_ == transfer_->units) {
    announce_change();
    transfer_.reset();
    announce_activity(observer_, Part::mover, 0, StallReason::idle);
  }
}

void Mover::run_command(Cycle now) {
  announce_change();
  const Command command = commands_.front();
  commands_.erase(commands_.begin());
  if (command.transfer) start(*command.transfer, now);
  if (observer_ != nullptr) observer_->on(event::MoverWrite{command.l1_address, command.l1_bytes});
  l1->write(command.l1_address, bytes_of(command.l1_value, command.l1_bytes));
}

// Call before the change.
void Mover::announce_change() {
  watchpoint_.notify();
  changed_.wake_all();
}

}  // namespace tensim
