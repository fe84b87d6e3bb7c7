// The matrix unit's arithmetic, one datum at a time: the definition that the vectorised functions
// of matrix_arithmetic.hpp are tested against. Their contracts are the same. With `noise`
// they round stochastically, which only they can.
#pragma once

#include "models/common/noise.hpp"
#include "models/numeric/matrix_types.hpp"

namespace tensim::reference {

void multiply_accumulate(const SrcBlock& a_top, const SrcBlock& a_bottom, const SrcBlock& b,
                         unsigned rows, MatrixMode mode, DestBlock& dest, Noise* noise = nullptr);

void element_wise(ElementOp op, const SrcBlock& a, const SrcBlock& b, MatrixMode mode,
                  bool accumulates, DestBlock& dest, Noise* noise = nullptr);

}  // namespace tensim::reference
