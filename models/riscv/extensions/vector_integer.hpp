// Integer and fixed-point arithmetic on one vector element.
#pragma once

#include <cstdint>

#include "models/riscv/extensions/vector_state.hpp"

namespace tensim::riscv {

enum class IntegerOperation : uint8_t {
  add,
  subtract,
  carry_out,
  borrow_out,
  minimum,
  maximum,
  bit_and,
  bit_or,
  bit_xor,
  and_not,
  or_not,
  nand,
  nor,
  xnor,
  shift_left,
  shift_right,
  equal,
  not_equal,
  less,
  less_or_equal,
  product,
  product_high,
  add_product,
  subtract_product,
  saturating_add,
  saturating_subtract,
  averaging_add,
  averaging_subtract,
  fractional_product,
  scaling_shift,
  first_source,
  second_source,
  merge
};

// The operands arrive extended by their own signedness, so one operation serves the signed,
// unsigned, widening and narrowing instructions.
struct IntegerElement {
  int64_t a;   // From vs2.
  int64_t b;   // From vs1, a scalar register or the immediate.
  int64_t d;   // From vd.
  bool carry;  // From v0, for the instructions that use it as data.
  unsigned a_bits;
  unsigned result_bits;
  bool result_is_signed;
};

// The caller keeps the low `result_bits`. Rounds by vxrm, and sets vxsat on saturation.
int64_t compute(IntegerOperation operation, const IntegerElement& element, VectorState& state);

}  // namespace tensim::riscv
