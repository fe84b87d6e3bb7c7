#include "models/riscv/block_cache.hpp"

#include <utility>

namespace tensim::riscv {
namespace {

bool ends_block(const Decoded& instruction) {
  const Kind kind = instruction.kind;
  return kind == Kind::jump || kind == Kind::jump_register ||
         (kind == Kind::other && instruction.op != Op::fence);
}

bool can_be_slow(Kind kind) {
  return kind == Kind::load || kind == Kind::multiply_divide || kind == Kind::other;
}

}  // namespace

// One that loses its place gets a second chance among its neighbours. Programs that differ in a few
// constants have several blocks that start alike.
[[gnu::noinline]] void BlockCache::replace(Block& block, const uint8_t* code, Generation chip) {
  constexpr size_t kNeighbours = 7;
  for (size_t distance = 1; distance <= kNeighbours; ++distance) {
    std::swap(block, blocks_[(&block - blocks_.data()) ^ distance]);
    if (matches(block, code)) return;
  }
  block = decode_block(code, chip);
}

BlockCache::Block BlockCache::decode_block(const uint8_t* code, Generation chip) {
  if (steps_used_ + Routes::kMostInstructions >= kSteps) {
    blocks_.fill({});
    steps_dropped_ += std::exchange(steps_used_, 0);
  }
  Block block{&steps_[steps_used_], steps_dropped_ + steps_used_};
  for (unsigned index = 0; index < Routes::kMostInstructions; ++index) {
    words_[steps_used_] = load_as<uint32_t>(code + block.bytes);
    const Decoded instruction = decode(words_[steps_used_], chip);
    steps_[steps_used_++] = EarlyStep::of(instruction, index);
    block.bytes += 4;
    block.slow |= static_cast<uint32_t>(can_be_slow(instruction.kind)) << index;
    if (ends_block(instruction)) return block;
  }
  steps_[steps_used_++] = EarlyStep::end_of_block();
  return block;
}

}  // namespace tensim::riscv
