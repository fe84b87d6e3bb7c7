#pragma once

#include <array>

#include "models/common/bits.hpp"
#include "models/riscv/early_step.hpp"

namespace tensim::riscv {

// Decoded code, from some word up to one that the core cannot fall through ahead of time. A block
// is found by its words and compared with them before each use. So no write can leave one stale,
// and all cores share it, wherever they have that code.
class BlockCache {
 public:
  static constexpr uint32_t kMostBytes = 4 * Routes::kMostInstructions;

  struct Block {
    const EarlyStep* steps = nullptr;
    uint64_t serial = 0;  // Each of its steps has the next, which no other step has had.
    uint32_t bytes = 0;
  };

  // `code` is at `pc`, and has kMostBytes. The block lasts until the next call.
  const Block& decoded(const uint8_t* code, uint32_t pc, Generation chip) {
    Block& block = last_seen_[(load_as<uint64_t>(code) + pc) * kScatter >> (64 - kIndexBits)];
    if (!matches(block, code)) [[unlikely]]
      block = find_or_decode(code, chip);
    return block;
  }

 private:
  static constexpr unsigned kIndexBits = 11;
  static constexpr uint64_t kScatter = 0x9E3779B97F4A7C15;
  static constexpr size_t kSteps = 1 << 14;

  bool matches(const Block& block, const uint8_t* code) const {
    return block.bytes != 0 &&
           std::memcmp(&words_[block.steps - steps_.data()], code, block.bytes) == 0;
  }
  Block find_or_decode(const uint8_t* code, Generation chip);
  Block decode_block(const uint8_t* code, Generation chip);

  // The steps fill up, and then the cache starts afresh.
  uint32_t steps_used_ = 0;
  uint64_t steps_dropped_ = 0;
  std::array<Block, size_t{1} << kIndexBits> last_seen_;  // By address and first words.
  std::array<Block, size_t{1} << kIndexBits> blocks_;     // By more words, in sets.
  std::array<uint32_t, kSteps> words_{};
  std::array<EarlyStep, kSteps> steps_;
};

}  // namespace tensim::riscv
