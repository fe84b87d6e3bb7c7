#include "sim/debug/core_history.hpp"

namespace tensim::debug {

const CoreView& CoreHistory::view() {
  chip_.tile(view_.tile->place())
      .core(view_.id);  // Brings an idle tile and a parked core up to now.
  return view_;
}

Step CoreHistory::next_step() {
  return {chip_.now(), view().core->registers(), backlog_.mark(view_)};
}

void CoreHistory::before_cycle() {
  next_ = next_step();
  executed_ = view_.core->busy_cycles();
  if (!next_.before) return;
  const riscv::Decoded instruction = riscv::decode(
      view_.core->instruction_at(next_.before->pc).value_or(0), chip_.description().generation);
  next_.instruction = instruction;
  const bool atomic = instruction.format == riscv::Format::atomic;
  const bool reads = atomic || is_scalar_load(instruction);
  const bool writes = atomic || instruction.format == riscv::Format::store ||
                      instruction.op == riscv::Op::float_store;
  if (!reads && !writes) return;
  const uint32_t bytes = instruction.access_bytes();
  const uint32_t address = (next_.before->x[instruction.rs1] + instruction.immediate) & -bytes;
  next_.use = {address, bytes, reads, writes};
  if (writes) next_.overwritten = view_.value(address, bytes).value_or(0);
}

void CoreHistory::after_cycle() {
  const std::optional<CoreRegisters> after = view().core->registers();
  if (view_.core->busy_cycles() == executed_) {
    if (after.has_value() != next_.before.has_value())
      steps.push_back({next_.cycle, next_.before, next_.pushed});
    return;
  }
  steps.push_back(next_);
  if (!after || !next_.before || next_.instruction.op != riscv::Op::tensix) return;
  // Fused words execute together, but each has its address and may have its own line.
  for (next_.before->pc += 4; next_.before->pc < after->pc; next_.before->pc += 4) {
    ++next_.pushed;
    steps.push_back(next_);
  }
}

void CoreHistory::add_use_by_other(const MemoryUse& use, const std::string& user) {
  Step& step = steps.emplace_back(next_step());
  --step.cycle;
  step.use = use;
  step.other_user = user;
}

std::optional<CoreRegisters> CoreHistory::registers() {
  return steps.empty() ? view().core->registers() : steps.front().before;
}

std::optional<uint8_t> CoreHistory::byte(uint32_t address) {
  const std::optional<uint8_t> present = view().byte(address);
  const auto store = std::ranges::find_if(steps, [address](const Step& step) {
    return step.use.writes && step.other_user.empty() && step.use.overlaps(address, 1);
  });
  if (!present || store == steps.end()) return present;
  return store->overwritten >> 8 * (address - store->use.address);
}

Backlog::Mark CoreHistory::pushed() {
  return steps.empty() ? backlog_.mark(view()) : steps.front().pushed;
}

}  // namespace tensim::debug
