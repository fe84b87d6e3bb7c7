// Memory as one core sees it. Looking has no effect on the chip, and the checker hears nothing.
#pragma once

#include "models/chip/chip.hpp"

namespace tensim::debug {

struct CoreView {
  CoreView(Chip& chip, GridPoint place, CoreId id)
      : tile(&chip.tile(place)), core(&tile->core(id)), id(id) {}

  // "tile 1,2 trisc0"
  std::string name() const;
  // These include the core's own stores that are still on their way to L1. They are empty where
  // there is nothing, and for a register that a load would change or that changes by itself.
  std::optional<uint8_t> byte(uint32_t address) const;
  std::optional<uint32_t> value(uint32_t address, unsigned bytes = 4) const;

  TensixTile* tile;
  riscv::Core* core;
  CoreId id;
};

bool is_scalar_load(const riscv::Decoded& instruction);

}  // namespace tensim::debug
