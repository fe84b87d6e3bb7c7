#include "sim/profile/polling.hpp"

#include "models/isa/memory_map.hpp"
#include "models/noc/counters.hpp"
#include "sim/explain/resources.hpp"

namespace tensim::profile {
namespace {

using riscv::Format;
using riscv::Op;
using Kind = CoreStep::Kind;

// A bit for each integer register's value at the start of the turn, and these two.
using Sources = uint64_t;
constexpr Sources kRead = Sources{1} << 32;
constexpr Sources kRewrittenWord = Sources{1} << 33;
constexpr unsigned kStackPointer = 2;

bool stores_to(std::span<const CoreStep> turn, uint32_t address) {
  return std::ranges::any_of(turn, [=](const CoreStep& step) {
    return step.kind == Kind::local_store && step.address / 4 == address / 4;
  });
}

// A loop may read the clock for a timeout, or L1 for what to compare with.
int significance(const CoreStep& step) {
  if (step.kind != Kind::read) return 0;
  const StallReason reason = poll_reason(step.address);
  return reason == StallReason::poll_clock ? 1 : reason == StallReason::poll_l1 ? 2 : 3;
}

StallReason noc_poll_reason(uint32_t address) {
  using enum NocCounter;
  constexpr uint32_t kNiuBytes = 0x10000;
  constexpr uint32_t kCounters = 0x200;
  const uint32_t index = (address % kNiuBytes - kCounters) / 4;
  if (index >= NocCounters::kCount) return StallReason::poll_noc_command;
  const auto counter = static_cast<NocCounter>(index);
  if (counter >= atomic_responses_sent) return StallReason::poll_register;
  if (counter == commands_accepted) return StallReason::poll_noc_command;
  const bool of_reads = counter == read_responses_received || counter == read_flits_received ||
                        counter == reads_sent || counter == reads_started ||
                        (counter >= responses_awaited && counter < writes_leaving);
  return of_reads ? StallReason::poll_noc_read : StallReason::poll_noc_write;
}

}  // namespace

Kind kind_of(const riscv::Decoded& instruction, uint32_t address) {
  const bool local = address - map::kLocalRam < map::kLocalRamAliasStride;
  switch (instruction.format) {
    case Format::load:
      return instruction.op == Op::jalr ? Kind::plain : local ? Kind::local_load : Kind::read;
    case Format::store: return local ? Kind::local_store : Kind::effect;
    case Format::csr:
    case Format::csr_immediate: return instruction.rd != 0 ? Kind::read : Kind::plain;
    case Format::atomic:
    case Format::other: return Kind::effect;
    default: return Kind::plain;
  }
}

const CoreStep* polled_by(std::span<const CoreStep> turn) {
  std::array<Sources, 32> sources{};
  for (unsigned number = 1; number < sources.size(); ++number)
    sources[number] = Sources{1} << number;
  Sources written = 0;
  Sources computed = 0;  // Written other than by adding a constant to itself.
  bool stores = false;
  std::array<Sources, 16> tests{};
  unsigned test_count = 0;
  for (const CoreStep& step : turn) {
    const riscv::Decoded& instruction = step.instruction;
    Sources result = sources[instruction.rs1 % 32] | sources[instruction.rs2 % 32];
    if (step.kind == Kind::read) result = kRead;
    if (step.kind == Kind::local_load && stores_to(turn, step.address)) result = kRewrittenWord;
    stores |= step.kind == Kind::local_store;
    if (instruction.format == Format::branch && (result & kRead) != 0 && test_count < tests.size())
      tests[test_count++] = result;
    const unsigned target = instruction.rd % 32;
    if (target == 0 || target == kStackPointer) continue;
    sources[target] = result;
    written |= Sources{1} << target;
    if (instruction.op != Op::addi || instruction.rs1 != target) computed |= Sources{1} << target;
  }

  Sources carried = 0;
  for (unsigned number = 1; number < sources.size(); ++number)
    carried |= sources[number] & written & Sources{1} << number;
  if ((carried & computed) != 0 || (carried != 0 && stores)) return nullptr;
  const auto waits = [=](Sources test) { return (test & (carried | kRewrittenWord)) == 0; };
  if (std::ranges::none_of(std::span(tests).first(test_count), waits)) return nullptr;
  return &*std::ranges::max_element(turn, {}, significance);
}

StallReason poll_reason(uint32_t address) {
  if (address < map::kLocalRam) return StallReason::poll_l1;
  if (explain::semaphore_at(address)) return StallReason::poll_semaphore;
  if (address >= map::kWallClockLow && address <= map::kWallClockHighLatched)
    return StallReason::poll_clock;
  if (address >= map::kNocRegisters && address < map::kStreamRegisters)
    return noc_poll_reason(address);
  if (address < map::kStreamRegisters || address >= map::kMopConfig)
    return StallReason::poll_register;
  for (const Generation chip : {Generation::blackhole, Generation::wormhole}) {
    if (const auto counter = explain::page_counter_at(chip, address))
      return counter->counts_pushes ? StallReason::poll_buffer_data
                                    : StallReason::poll_buffer_space;
  }
  return StallReason::poll_register;
}

}  // namespace tensim::profile
