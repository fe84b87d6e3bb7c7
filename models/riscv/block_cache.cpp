#include "models/riscv/block_cache.hpp"

#include <algorithm>
#include <utility>

#include "models/riscv/integer_ops.hpp"

namespace tensim::riscv {
namespace {

// What follows a loop is seldom needed with it, unless the loop is only a poll.
bool ends_block(const Decoded& instruction) {
  const Kind kind = instruction.kind;
  if (kind == Kind::branch) return as_signed(instruction.immediate) < -4;
  return kind == Kind::jump || kind == Kind::jump_register ||
         (kind == Kind::other && instruction.op != Op::fence);
}

}  // namespace

// Programs that differ in a few constants have several blocks that start alike.
[[gnu::noinline]] BlockCache::Block BlockCache::find_or_decode(const uint8_t* code,
                                                               Generation chip) {
  constexpr size_t kWays = 8;
  constexpr unsigned kHashedBytes = 32;
  uint64_t hash = 0;
  for (unsigned at = 0; at < kHashedBytes; at += 8)
    hash = (hash + load_as<uint64_t>(code + at)) * kScatter;
  const auto set = std::span(blocks_).subspan(hash >> (64 - kIndexBits) & -kWays, kWays);
  const auto found =
      std::ranges::find_if(set, [&](const Block& block) { return matches(block, code); });
  if (found != set.end()) return *found;
  const Block block = decode_block(code, chip);
  std::shift_right(set.begin(), set.end(), 1);
  return set.front() = block;
}

BlockCache::Block BlockCache::decode_block(const uint8_t* code, Generation chip) {
  if (steps_used_ + Routes::kMostInstructions >= kSteps) {
    last_seen_.fill({});
    blocks_.fill({});
    steps_dropped_ += std::exchange(steps_used_, 0);
  }
  Block block{&steps_[steps_used_], steps_dropped_ + steps_used_};
  for (unsigned index = 0; index < Routes::kMostInstructions; ++index) {
    words_[steps_used_] = load_as<uint32_t>(code + block.bytes);
    const Decoded instruction = decode(words_[steps_used_], chip);
    steps_[steps_used_++] = EarlyStep::of(instruction, index);
    block.bytes += 4;
    if (ends_block(instruction)) return block;
  }
  steps_[steps_used_++] = EarlyStep::end_of_block();
  return block;
}

}  // namespace tensim::riscv
