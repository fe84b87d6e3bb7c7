// How the vector units of the two chips differ, apart from their multiply-add.
#pragma once

#include "models/isa/generation.hpp"

namespace tensim::sfpu {

struct Traits {
  // Negated multiply-add operands, SFPAND and SFPOR with VB, arithmetic shifts, the integer casts,
  // rounding to zero, and SFPPUSHC's edits of the stack's top.
  bool extended_modifiers;
  // Stalls a reader of a multiply-add's result, and whatever follows a cross-lane SFPSHFT2.
  bool interlocks;
  // The INT32_SM and INT8_COMP formats are two's complement in an LReg.
  bool converts_twos_complement;
  bool fp32_store_flushes_denormals;
  unsigned int8_load_magnitude_bits;
  // Bug: looking at the top of a full flag stack overwrites its bottom.
  bool full_stack_peek_corrupts;
  // Bug: a lane shift takes in the lanes that the last rotation carried round, not zeros.
  bool lane_shift_leaks;
};

constexpr Traits traits_of(Generation chip) {
  if (chip == Generation::wormhole) {
    return {.extended_modifiers = false,
            .interlocks = false,
            .converts_twos_complement = true,
            .fp32_store_flushes_denormals = false,
            .int8_load_magnitude_bits = 7,
            .full_stack_peek_corrupts = true,
            .lane_shift_leaks = true};
  }
  return {.extended_modifiers = true,
          .interlocks = true,
          .converts_twos_complement = false,
          .fp32_store_flushes_denormals = true,
          .int8_load_magnitude_bits = 8,
          .full_stack_peek_corrupts = false,
          .lane_shift_leaks = false};
}

}  // namespace tensim::sfpu
