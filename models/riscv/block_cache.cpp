#include "models/riscv/block_cache.hpp"

#include <utility>

namespace tensim::riscv {
namespace {

// A core may run ahead through a fence.
bool ends_block(const Decoded& instruction) {
  const Kind kind = instruction.kind;
  return (kind >= Kind::branch && kind <= Kind::jump_register) ||
         (kind == Kind::other && instruction.op != Op::fence);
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
    steps_dropped_ += steps_used_;
    lines_used_ = steps_used_ = 0;
  }
  Entry entry{pc, 0, lines_used_, steps_used_};
  while (true) {
    lines_[lines_used_++] = load_as<Line>(&l1[pc & -kLineBytes]);
    ++entry.lines;
    do {
      const Decoded instruction = decode(load_as<uint32_t>(&l1[pc]), chip);
      steps_[steps_used_++] = EarlyStep::of(instruction, pc, (pc - entry.pc) / 4);
      if (ends_block(instruction)) return entry;
      pc += 4;
    } while (pc % kLineBytes != 0);
    if (entry.lines == kMostLines || pc == l1.size()) {
      steps_[steps_used_++] = EarlyStep::end_of_block((pc - entry.pc) / 4);
      return entry;
    }
  }
}

}  // namespace tensim::riscv
