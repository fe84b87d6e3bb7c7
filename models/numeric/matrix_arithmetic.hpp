// The matrix unit's arithmetic, bit-exact and vectorised for the host's CPU.
// matrix_reference.hpp says the same one datum at a time, and is the place to learn the rules.
//
// Every function leaves `DestBlock::low` alone unless `mode.dest_32b` is set.
#pragma once

#include <array>
#include <cstdint>

#include "models/numeric/matrix_types.hpp"

namespace tensim {

// Eight Src rows, split into what the multipliers consume. One decoding serves all four fidelity
// phases; the contents mean something only to multiply_accumulate().
struct alignas(32) OperandPlanes {
  using Plane = std::array<std::array<int16_t, kColumns>, kBlockRows>;
  Plane exponents;
  std::array<Plane, 2> slices;  // The signed upper and lower part of each significand.
};
struct OperandA : OperandPlanes {};
struct OperandB : OperandPlanes {};

void decode_operand(const SrcBlock& rows, SrcStyle style, OperandA& out);
// `flush` matters only to integers: a float with a zero exponent always multiplies as zero here.
void decode_operand(const SrcBlock& rows, SrcStyle style, bool flush, OperandB& out);

// MVMUL and GAPOOL: dest[0..rows) += b[0..rows) @ [a_top; a_bottom], for up to eight rows.
// The operands must have been decoded as `mode` describes them.
void multiply_accumulate(const OperandA& a_top, const OperandA& a_bottom, const OperandB& b,
                         unsigned rows, MatrixMode mode, DestBlock& dest);

// ELWADD, ELWSUB and ELWMUL: dest += a op b. Pass zeros in `dest` to overwrite it instead.
void element_wise(ElementOp op, const SrcBlock& a, const SrcBlock& b, MatrixMode mode,
                  DestBlock& dest);

// GMPOOL: row 0 of `dest` becomes the maximum of itself and each column of [a_top; a_bottom], whose
// row i is first scaled by the exponent of b[i]. Rows 1 to 3 are cleared, apart from the pass count
// that `arg_max` keeps there. Pass all-ones bits for undefined rows.
void max_pool(const SrcBlock& a_top, const SrcBlock& a_bottom, const SrcRow& b, bool arg_max,
              MatrixMode mode, DestBlock& dest);

}  // namespace tensim
