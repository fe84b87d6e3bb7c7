// The vector unit's a * b + c on FP32 bit patterns, which is not IEEE 754's and differs by chip.
#pragma once

#include "models/isa/generation.hpp"
#include "models/numeric/simd.hpp"
#include "models/tensix/sfpu/lanes.hpp"

namespace tensim::sfpu {

// The definition, for one lane.
uint32_t reference_multiply_add(Generation chip, uint32_t a, uint32_t b, uint32_t c);

// The same for every lane, on the host's vector instructions.
extern const Twins<Lanes(Generation chip, const Lanes& a, const Lanes& b, const Lanes& c)>
    multiply_add;

}  // namespace tensim::sfpu
