#pragma once

#include <span>

#include "models/numeric/simd.hpp"
#include "models/tensix/data_format.hpp"

namespace tensim {

// Adds the datums of `held` to those of `packed`, as L1's adders do. Throws Fault for a format that
// has no adder in this model.
void accumulate_in_l1(FormatCode format, std::span<const uint8_t> held, std::span<uint8_t> packed);

// The same, on the host's vector instructions.
extern const Twins<decltype(accumulate_in_l1)> accumulate_lines_in_l1;

}  // namespace tensim
