#pragma once

#include <array>

#include "models/common/types.hpp"
#include "models/riscv/decoder.hpp"

namespace tensim::riscv {

// Decoded instructions by address. An entry counts only for the word that it was decoded from, so
// no write to memory can leave one stale, and cores that run the same code can share a cache.
class DecodeCache {
 public:
  // The one that this core of every tile uses, on the calling host thread.
  static DecodeCache& shared_by(Generation chip, CoreId core);

  // It lasts until the next call.
  const Decoded& decoded(uint32_t pc, uint32_t word, Generation chip) {
    Decoded& entry = entries_[pc / 4 % entries_.size()];
    if (entry.word != word) [[unlikely]]
      entry = decode(word, chip);
    return entry;
  }

 private:
  std::array<Decoded, 2048> entries_;
};

inline DecodeCache& DecodeCache::shared_by(Generation chip, CoreId core) {
  static thread_local constinit std::array<std::array<DecodeCache, kCores>, 2> caches{};
  return caches[static_cast<unsigned>(chip)][index_of(core)];
}

}  // namespace tensim::riscv
