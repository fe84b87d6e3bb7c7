// The registers through which the cores command the mover, and reach the packers' sideband.
#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "models/isa/memory_map.hpp"
#include "models/tensix/mover/mover.hpp"

namespace tensim {
namespace {

// The four words below kCommand are a command's parameters.
constexpr uint32_t kCommand = 0x10;
constexpr uint32_t kStatus = 0x14;
constexpr uint32_t kClockGating = 0x24;
constexpr uint32_t kClockGatingHysteresis = 0x28;
constexpr uint32_t kSourceBase = 0x2C;

enum CommandCode : uint32_t { kMove = 0x40, kWait = 0x46, kStore = 0x66, kNothing = 0x89 };
constexpr unsigned kParameterSlots = 2;

[[noreturn]] void throw_unknown_register(uint32_t address) {
  throw_not_modelled(fmt::format("the TDMA register at {:#x}", address));
}

// NCRISC has no base of its own.
unsigned base_read_by(CoreId core) {
  return index_of(core == CoreId::ncrisc ? CoreId::trisc0 : core);
}

}  // namespace

uint32_t Mover::read_for(CoreId core, uint32_t address) const {
  const uint32_t offset = address - map::kTdmaRegisters;
  if (offset <= kCommand) return 0;
  switch (offset) {
    case kStatus: return status();
    case kClockGating: return clock_gating_;
    case kClockGatingHysteresis: return clock_gating_hysteresis_;
    case kSourceBase: return source_bases_[base_read_by(core)];
    default: break;
  }
  const std::optional<uint32_t> value =
      sideband.size() != 0 ? sideband->read(offset) : std::nullopt;
  if (!value) throw_unknown_register(address);
  return *value;
}

Watchpoint* Mover::watchpoint(uint32_t address) {
  return sideband.size() != 0 && sideband->read(address - map::kTdmaRegisters) ? nullptr
                                                                               : &watchpoint_;
}

Stall Mover::try_write_for(CoreId core, uint32_t address, uint32_t value) {
  if (address == map::kTdmaRegisters + kCommand && commands_.size() >= parameters_.queue_depth) {
    return {StallReason::mover_room, &changed_};
  }
  write_for(core, address, value);
  return {};
}

void Mover::write_for(CoreId core, uint32_t address, uint32_t value) {
  announce_change();
  const uint32_t offset = address - map::kTdmaRegisters;
  if (offset < kCommand) {
    command_parameters_[offset / 4] = value;
    return;
  }
  switch (offset) {
    case kCommand:
      commands_.push_back(decode_command(core, value));
      wake();
      break;
    case kStatus: break;
    case kClockGating: clock_gating_ = value & 0xFFFFFF7F; break;
    case kClockGatingHysteresis:
      clock_gating_hysteresis_ = value & 0x01FF007F;
      if (sideband.size() != 0) sideband->set_last_scaler(clock_gating_hysteresis_ >> 16);
      break;
    case kSourceBase: source_bases_[index_of(core)] = value; break;
    default:
      if (sideband.size() == 0 || !sideband->write(offset, value)) throw_unknown_register(address);
  }
}

uint32_t Mover::read_register(uint32_t address, Cycle /*now*/) {
  return read_for(CoreId::brisc, address);
}

void Mover::write_register(uint32_t address, uint32_t value) {
  write_for(CoreId::brisc, address, value);
}

// A command is checked as it is written, so that a fault names the store that wrote it.
Mover::Command Mover::decode_command(CoreId core, uint32_t word) const {
  const auto& [first, second, third, fourth] = command_parameters_;
  const uint32_t code = bits(word, 0, 8);
  Command command{!bit(word, 31), code == kMove || code == kWait};
  if (command.has_parameters && commands_with_parameters() == kParameterSlots) {
    throw_undefined("a third mover command with parameters while two are queued");
  }
  if (code == kMove && command.has_parameters) {
    command.transfer = plan(second, first, third, fourth & 3);
  } else if (code == kMove) {
    command.transfer = plan(bits(word, 16, 8), source_bases_[base_read_by(core)] + bits(word, 8, 8),
                            bits(word, 24, 6), 1 + 2 * bits(word, 30, 1));
  } else if (code == kStore && command.has_parameters && bits(word, 9, 2) == 3) {
    command.l1_address = first;
    command.l1_value = uint64_t{fourth} << 32 | third;
    command.l1_bytes = l1->view(first, bit(word, 8) ? 8 : 4).size();
  } else if (code != kWait && code != kNothing) {
    throw_undefined(fmt::format("{:#x} is not a mover command", word));
  }
  return command;
}

unsigned Mover::commands_with_parameters() const {
  return std::ranges::count_if(commands_, &Command::has_parameters);
}

uint32_t Mover::status() const {
  const uint32_t room =
      parameters_.queue_depth - std::min<uint32_t>(commands_.size(), parameters_.queue_depth);
  const unsigned slots_used = commands_with_parameters();
  const auto flag = [](bool set, unsigned index) { return set ? 1U << index : 0; };
  return flag(transfer_.has_value(), 0) | flag(room == 0, 2) | flag(commands_.empty(), 3) |
         flag(slots_used == kParameterSlots, 4) | flag(slots_used == 0, 5) |
         std::min(room, 0xFFU) << 8;
}

}  // namespace tensim
