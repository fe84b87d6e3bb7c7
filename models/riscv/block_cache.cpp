#include "models/riscv/block_cache.hpp"

#include <utility>

namespace tensim::riscv {
namespace {

bool jumps(Kind kind) {
  return kind == Kind::branch || kind == Kind::jump || kind == Kind::jump_register;
}

EarlyStep early_step_of(const Decoded& from, uint32_t pc) {
  Op op = from.op;
  if (from.kind == Kind::other) return {.pc = pc};
  if (from.rd == 0 && from.kind != Kind::store && !jumps(from.kind)) {
    if (from.kind != Kind::arithmetic) return {.pc = pc};
    op = EarlyStep::kNothing;
  }
  const uint32_t sources = (1U << from.rs1 | 1U << from.rs2) & ~1U;
  return {op, from.rd, from.rs1, from.rs2, from.immediate, sources, pc};
}

}  // namespace

// A block that loses its place gets a second chance in the neighbouring one.
[[gnu::noinline]] void BlockCache::replace(Entry& entry, std::span<const uint8_t> l1, uint32_t pc,
                                           Generation chip) {
  std::swap(entry, entries_[(&entry - entries_.data()) ^ 1]);
  if (!matches(entry, l1, pc)) entry = decode_block(l1, pc, chip);
}

BlockCache::Entry BlockCache::decode_block(std::span<const uint8_t> l1, uint32_t pc,
                                           Generation chip) {
  if (lines_used_ + kMostLines > lines_.size() || steps_used_ + kMostSteps > steps_.size()) {
    entries_.fill({});
    lines_used_ = steps_used_ = 0;
  }
  Entry entry{pc, 0, lines_used_, steps_used_};
  while (true) {
    lines_[lines_used_++] = load_as<Line>(&l1[pc & -kLineBytes]);
    ++entry.lines;
    do {
      const Decoded instruction = decode(load_as<uint32_t>(&l1[pc]), chip);
      EarlyStep& step = steps_[steps_used_++] = early_step_of(instruction, pc);
      if (pc % kLineBytes == 0 && pc != entry.pc) step.needs |= EarlyStep::kNewLine;
      if (step.op == EarlyStep::kStop || jumps(instruction.kind)) return entry;
      pc += 4;
    } while (pc % kLineBytes != 0);
    if (entry.lines == kMostLines || pc == l1.size()) {
      steps_[steps_used_++] = {.op = EarlyStep::kNextBlock, .pc = pc};
      return entry;
    }
  }
}

}  // namespace tensim::riscv
