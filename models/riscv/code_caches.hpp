#pragma once

#include "models/riscv/block_cache.hpp"
#include "models/riscv/decode_cache.hpp"
#include "models/riscv/timing_cache.hpp"

namespace tensim::riscv {

// What all the cores of one kind of chip share, on one of the host's threads.
struct CodeCaches {
  static CodeCaches& of_this_thread(Generation chip);

  DecodeCache words;
  BlockCache blocks;
  TimingCache timings;
};

inline CodeCaches& CodeCaches::of_this_thread(Generation chip) {
  static thread_local constinit std::array<CodeCaches, 2> caches{};
  return caches[static_cast<unsigned>(chip)];
}

}  // namespace tensim::riscv
