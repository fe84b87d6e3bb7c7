#pragma once

#include <array>

#include "models/riscv/decoder.hpp"

namespace tensim::riscv {

// Decoded instructions, found by their words. So no write to memory can leave one stale, and all
// cores can share the cache.
class DecodeCache {
 public:
  // It lasts until the next call.
  const Decoded& decoded(uint32_t word, Generation chip) {
    Decoded& entry = entries_[word * kScatter >> (32 - kIndexBits)];
    if (entry.word != word) [[unlikely]]
      entry = decode(word, chip);
    return entry;
  }

 private:
  static constexpr unsigned kIndexBits = 13;
  static constexpr uint32_t kScatter = 0x9E3779B1;

  std::array<Decoded, size_t{1} << kIndexBits> entries_;
};

}  // namespace tensim::riscv
