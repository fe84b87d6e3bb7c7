// From the formats of L1 to widened datums (see data_format.hpp).
#pragma once

#include "models/isa/generation.hpp"
#include "models/numeric/matrix_types.hpp"
#include "models/numeric/simd.hpp"
#include "models/tensix/data_format.hpp"

namespace tensim {

struct UnpackConversion {
  FormatCode in = FormatCode::fp32;
  FormatCode out = FormatCode::fp32;
  Generation chip = Generation::blackhole;
  bool fp8_is_e4m3 = false;
  bool int8_is_unsigned = false;
  bool bfp4_at_full_rate = false;

  // Throws Fault for a pairing that the hardware does not have.
  void validate(bool to_dest) const;
  // Converts raw datums in place. Block formats use `shared_exponent`.
  void apply(SrcRow& datums, uint32_t shared_exponent) const;
};

// Reads `count` packed datums of `width` bits, the first of them `first_bit` into `bytes`.
void extract_datums(const uint8_t* bytes, unsigned first_bit, unsigned width, unsigned count,
                    SrcRow& datums);

// The fast twin of both steps, for whole rows. A block format has an exponent for each row.
using RowUnpacker = void(const uint8_t* bytes, const uint8_t* exponents, unsigned rows,
                         SrcRow* out);
// Unless they go `to_dest`, the datums keep only the bits that Src has. Null for the reference.
extern const Twins<RowUnpacker*(const UnpackConversion& conversion, bool to_dest)>
    choose_row_unpacker;

}  // namespace tensim
