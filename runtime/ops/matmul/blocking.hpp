// How a matrix product is cut up for the cores. llk/kernels/matmul/plan.h explains the words.
// Internal.
#pragma once

#include "runtime/program/program.hpp"

namespace tensim::runtime::detail {

// Lengths count 32x32 tiles.
struct MatmulProblem {
  struct Operand {
    DataType dtype;
    uint32_t line_stride, depth_stride;
  };

  uint32_t batches, rows, columns, depth;
  Operand a, b;
  DataType output;
  uint32_t passes, phases_in_pass;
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
  double mean_part = 1;  // Of the longest in each step.
};

struct MatmulBlocking {
  AxisCut rows, columns;
  uint32_t slices = 1, slice_depth = 1;
  uint32_t teams = 1;
  uint32_t steps = 1;  // Of all the teams together.
  bool reader_feeds_b = false;
  // The pages of each circular buffer.
  uint32_t a_pages = 0, b_pages = 0, output_pages = 0, partial_pages = 0;
};

// By a rough model of the standard chips, with the tensors in DRAM. It serves only to compare.
double estimate_cycles(const MatmulProblem& problem, const MatmulBlocking& blocking);

// The fastest that fits the budget, or else the smallest.
MatmulBlocking choose_blocking(const MatmulProblem& problem);

}  // namespace tensim::runtime::detail
