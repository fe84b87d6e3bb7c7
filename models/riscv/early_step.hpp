// An instruction, as a core needs it to run ahead. Steps only compute. What their timing depends on
// they leave in a word of routes.
#pragma once

#include "models/riscv/decoder.hpp"

namespace tensim::riscv {

class Core;

// The way that a load or a jump went. Any other instruction has the first.
enum class Route : uint8_t { l1, data_cache, local_ram, noc, mispredicted = 1 };

// Two bits for each instruction of a block.
struct Routes {
  static constexpr unsigned kMostInstructions = 32;

  uint64_t bits = 0;

  Routes with(unsigned index, Route route) const {
    return {bits | static_cast<uint64_t>(route) << 2 * index};
  }
  Route of(unsigned index) const { return static_cast<Route>(bits >> 2 * index & 3); }
};

// Why a step needs more than the core's data. It has changed nothing.
struct EarlyStop {
  enum class At : uint32_t { branch, jump, end_of_block, load, store, divide, other };

  Routes routes;
  uint32_t value;  // The address of a load or a store, or the outcome of a branch or a jump.
  At at;
};

struct EarlyStep {
  // Performs this step and the ones that follow it. Returns the one that stops, and leaves its
  // EarlyStop with the core.
  using Action = const EarlyStep* (*)(const EarlyStep* step, Core& core, Routes routes);

  static EarlyStep of(const Decoded& instruction, unsigned index);
  static EarlyStep end_of_block();

  Action action = nullptr;
  uint32_t immediate = 0;  // One that counts from the PC does so from the block's.
  uint8_t rd = 0;
  uint8_t rs1 = 0;
  uint8_t rs2 = 0;
  uint8_t index = 0;  // In its block.
};

}  // namespace tensim::riscv
