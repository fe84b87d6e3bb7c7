// How SFPLOAD and SFPSTORE convert between DEST and an LReg.
#pragma once

#include "models/numeric/matrix_types.hpp"
#include "models/tensix/sfpu/lanes.hpp"
#include "models/tensix/sfpu/traits.hpp"

namespace tensim::sfpu {

enum class DestFormat : uint8_t {
  configured,  // Stands for FP16, BF16 or FP32.
  fp16,
  bf16,
  fp32,
  int32,
  int8,
  uint16,
  high16,
  int16,
  low16,
  int32_all_lanes,
  zero,
  int32_complement,
  int8_complement,
  low16_only,
  high16_only,
};

constexpr bool loads_32_bits(DestFormat format) {
  return format == DestFormat::fp32 || format == DestFormat::int32 ||
         format == DestFormat::int32_all_lanes || format == DestFormat::int32_complement;
}
constexpr bool stores_32_bits(DestFormat format) {
  return loads_32_bits(format) || format == DestFormat::high16 || format == DestFormat::low16;
}
// A load of this format leaves 16 bits of the register as they were.
constexpr bool keeps_a_half(DestFormat format) {
  return format == DestFormat::low16_only || format == DestFormat::high16_only;
}

// Each lane faces two neighbouring columns in one of four adjacent rows, as DestStorage::view gives
// them: the odd one if it is in `odd`. Datums are in DEST's bit order, with the two halves of a
// `wide` one joined.
Lanes gather(const DestRow* rows, bool wide, LaneMask odd);
void scatter(const Lanes& datums, bool wide, LaneMask odd, LaneMask lanes, DestRow* rows);

// In the lanes of `fp16_infinity`, the largest FP16 number loads as infinity.
Lanes from_dest(const Lanes& datums, DestFormat format, const Lanes& old, LaneMask fp16_infinity,
                const Traits& traits);
Lanes to_dest(const Lanes& values, DestFormat format, const Traits& traits);

}  // namespace tensim::sfpu
