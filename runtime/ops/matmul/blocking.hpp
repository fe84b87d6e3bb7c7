// How a matrix product is cut up for the cores. llk/kernels/matmul/plan.h explains the words.
// Internal.
#pragma once

#include "runtime/program/program.hpp"

namespace tensim::runtime::detail {

// Lengths count 32x32 tiles.
struct MatmulProblem {
  uint32_t batches, rows, columns, depth;
  DataType a, b, output;
  uint32_t fidelity_phases;
  bool wide_dest;
  bool on_wormhole;
  CoreCoord grid;
  uint64_t l1_budget;

  DataType partial_dtype() const { return wide_dest ? DataType::float32 : DataType::bfloat16; }
};

struct AxisCut {
  uint32_t team_length = 1;
  uint32_t steps = 1;
  uint32_t longest_part = 1;
};

struct MatmulBlocking {
  AxisCut rows, columns;
  uint32_t slices = 1, slice_depth = 1;
  uint32_t teams = 1;
  uint32_t steps = 1;  // Of all the teams together.
  // The pages of each circular buffer.
  uint32_t a_pages = 0, b_pages = 0, output_pages = 0, partial_pages = 0;
};

// The fastest that fits the budget, by a rough model of the chip; or else the smallest.
MatmulBlocking choose_blocking(const MatmulProblem& problem);

}  // namespace tensim::runtime::detail
