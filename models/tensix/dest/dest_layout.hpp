#pragma once

#include "models/numeric/matrix_types.hpp"
#include "models/numeric/simd.hpp"

namespace tensim {

struct DestLayout {
  bool five_bit_exponent = false;
  bool flushes = false;  // Whatever has a zero exponent becomes +0.
};

// Lays `count` rows of widened datums out as DEST holds them. `low` may be null.
extern const Twins<void(const SrcRow* rows, unsigned count, DestLayout layout, DestRow* high,
                        DestRow* low)>
    lay_out_for_dest;

}  // namespace tensim
