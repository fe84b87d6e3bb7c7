#pragma once

#include <algorithm>
#include <array>

#include "models/common/types.hpp"

namespace tensim::riscv {

// The turns that the stores of a tile's cores take at L1. A store holds its bank and its port, of
// which trisc1 and trisc2 share one and the other cores another.
class L1StorePorts {
 public:
  // Returns the cycle in which the store's turn begins.
  Cycle reserve(CoreId core, uint32_t line, uint32_t cycles, Cycle now) {
    Cycle& port = port_free_at_[core == CoreId::trisc1 || core == CoreId::trisc2 ? 1 : 0];
    Cycle& bank = bank_free_at_[line % bank_free_at_.size()];
    const Cycle turn = std::max({now, port, bank});
    port = bank = turn + cycles;
    return turn;
  }
  void list_state(ControlState& state);

 private:
  std::array<Cycle, 2> port_free_at_{};
  std::array<Cycle, 16> bank_free_at_{};
};

}  // namespace tensim::riscv
