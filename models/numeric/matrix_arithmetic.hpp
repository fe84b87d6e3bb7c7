// The matrix unit's arithmetic, bit-exact and vectorised for the host's CPU.
// matrix_reference.hpp says the same one datum at a time, and is the place to learn the rules.
//
// Every function leaves `DestBlock::low` alone unless `mode.dest_32b` is set.
#pragma once

#include <array>
#include <cstdint>

#include "models/numeric/matrix_types.hpp"
#include "models/numeric/simd.hpp"

namespace tensim {

// Eight Src rows, split into what the multipliers consume. One decoding serves all four fidelity
// phases, for as long as the rows stay as they are. The contents mean something only to
// multiply_accumulate().
struct alignas(64) OperandA {
  Grid<uint32_t> slices;  // The upper and the lower, as two bfloat16.
  Grid<int8_t> exponents;
};
struct alignas(64) OperandB {
  std::array<Grid<float>, 2> slices;
  std::array<std::array<uint32_t, kColumns>, 2> exponents;  // A byte for each of four rows.
};

// These return false if an exponent lies too far from the bias to be decoded.
extern const Twins<bool(const SrcBlock& rows, SrcStyle style, OperandA& out)> decode_a;
// `flush` matters only to integers: a float with a zero exponent always multiplies as zero here.
extern const Twins<bool(const SrcBlock& rows, SrcStyle style, bool flush, OperandB& out)> decode_b;

// MVMUL and GAPOOL: dest[0..rows) += b[0..rows) @ [a_top; a_bottom], for up to eight rows.
extern const Twins<void(const SrcBlock& a_top, const SrcBlock& a_bottom, const SrcBlock& b,
                        unsigned rows, MatrixMode mode, DestBlock& dest)>
    multiply_accumulate;
// The same, but faster, for operands that have been decoded as `mode` describes them.
extern const Twins<void(const OperandA& a_top, const OperandA& a_bottom, const OperandB& b,
                        unsigned rows, MatrixMode mode, DestBlock& dest)>
    multiply_accumulate_decoded;

// ELWADD, ELWSUB and ELWMUL: dest += a op b, or unless it `accumulates`, dest = a op b.
extern const Twins<void(ElementOp op, const SrcBlock& a, const SrcBlock& b, MatrixMode mode,
                        bool accumulates, DestBlock& dest)>
    element_wise;

// GMPOOL: row 0 of `dest` becomes the maximum of itself and each column of [a_top; a_bottom], whose
// row i is first scaled by the exponent of b[i]. Rows 1 to 3 are cleared, apart from the pass count
// that `arg_max` keeps there. Pass all-ones bits for undefined rows.
void max_pool(const SrcBlock& a_top, const SrcBlock& a_bottom, const SrcRow& b, bool arg_max,
              MatrixMode mode, DestBlock& dest);

}  // namespace tensim
