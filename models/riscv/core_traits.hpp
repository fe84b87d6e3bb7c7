#pragma once

#include "models/isa/generation.hpp"
#include "models/memory/line.hpp"

namespace tensim::riscv {

// Where the two chips' cores, and what they can reach, differ in more than a number.
struct CoreTraits {
  bool has_extensions;  // Anything beyond RV32IM: CSRs, atomics, Zba, Zbb, F and V.
  bool fence_orders;    // Otherwise `fence` is a `nop`.
  bool merges_stores;
  bool predictor_folds_address;
  bool clears_local_ram;  // On leaving reset.
  bool sees_local_ram_aliases;
  bool sees_dest;
  bool ncrisc_has_instruction_ram;
  bool tdma_is_near;  // Its registers answer as fast as the configuration.
};

constexpr CoreTraits core_traits_of(Generation chip) {
  const bool blackhole = chip == Generation::blackhole;
  return {.has_extensions = blackhole,
          .fence_orders = blackhole,
          .merges_stores = blackhole,
          .predictor_folds_address = !blackhole,
          .clears_local_ram = blackhole,
          .sees_local_ram_aliases = blackhole,
          .sees_dest = blackhole,
          .ncrisc_has_instruction_ram = !blackhole,
          .tdma_is_near = blackhole};
}

}  // namespace tensim::riscv
