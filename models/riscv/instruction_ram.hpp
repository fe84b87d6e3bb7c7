#pragma once

#include <cstdint>
#include <vector>

#include "models/common/watchpoint.hpp"

namespace tensim::riscv {

// The memory from which Wormhole's NCRISC can run. Only the mover writes it.
class InstructionRam {
 public:
  static constexpr uint32_t kBase = 0xFFC00000;
  static constexpr uint32_t kBytes = 16 * 1024;

  uint32_t read(uint32_t offset) const { return words_.empty() ? 0 : words_[offset / 4]; }
  void write(uint32_t offset, uint32_t word) {
    watchpoint.notify();
    words_.resize(kBytes / 4);
    words_[offset / 4] = word;
  }

  Watchpoint watchpoint;

 private:
  std::vector<uint32_t> words_;  // Empty until written.
};

}  // namespace tensim::riscv
