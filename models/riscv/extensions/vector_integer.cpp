#include "models/riscv/extensions/vector_integer.hpp"

#include <algorithm>

namespace tensim::riscv {
namespace {

enum class FixedPointRounding { nearest_up, nearest_even, down, to_odd };

int64_t shift_and_round(int64_t value, unsigned distance, uint32_t vxrm) {
  const int64_t kept = value >> distance;
  const int64_t dropped = value - (kept << distance);
  if (dropped == 0) return kept;
  const int64_t half = int64_t{1} << (distance - 1);
  switch (static_cast<FixedPointRounding>(vxrm)) {
    case FixedPointRounding::nearest_up: return kept + (dropped >= half);
    case FixedPointRounding::nearest_even: return kept + (dropped + (kept & 1) > half);
    case FixedPointRounding::to_odd: return kept | 1;
    case FixedPointRounding::down: break;
  }
  return kept;
}

}  // namespace

int64_t compute(IntegerOperation operation, const IntegerElement& element, VectorState& state) {
  const auto& [a, b, d, carry, a_bits, result_bits, result_is_signed] = element;
  const unsigned distance = b & (a_bits - 1);
  const auto wrapped_product = static_cast<uint64_t>(a) * static_cast<uint64_t>(b);
  const auto round = [&](int64_t value, unsigned bits) {
    return shift_and_round(value, bits, state.vxrm);
  };
  const auto saturate = [&](int64_t value) {
    const int64_t count = int64_t{1} << element.result_bits;
    const int64_t least = element.result_is_signed ? -count / 2 : 0;
    const int64_t result = std::clamp(value, least, least + count - 1);
    if (result != value) state.vxsat = 1;
    return result;
  };

  using enum IntegerOperation;
  switch (operation) {
    case add: return a + b + carry;
    case subtract: return a - b - carry;
    case carry_out: return (a + b + carry) >> a_bits;
    case borrow_out: return a - b - carry < 0;
    case minimum: return std::min(a, b);
    case maximum: return std::max(a, b);
    case bit_and: return a & b;
    case bit_or: return a | b;
    case bit_xor: return a ^ b;
    case and_not: return a & ~b;
    case or_not: return a | ~b;
    case nand: return ~(a & b);
    case nor: return ~(a | b);
    case xnor: return ~(a ^ b);
    case shift_left: return a << distance;
    case shift_right: return a >> distance;
    case equal: return a == b;
    case not_equal: return a != b;
    case less: return a < b;
    case less_or_equal: return a <= b;
    case product: return static_cast<uint32_t>(wrapped_product);
    case product_high: return static_cast<uint32_t>(wrapped_product >> a_bits);
    case add_product: return d + static_cast<uint32_t>(wrapped_product);
    case subtract_product: return d - static_cast<uint32_t>(wrapped_product);
    case saturating_add: return saturate(a + b);
    case saturating_subtract: return saturate(a - b);
    case averaging_add: return round(a + b, 1);
    case averaging_subtract: return round(a - b, 1);
    case fractional_product: return saturate(round(a * b, a_bits - 1));
    case scaling_shift: return saturate(round(a, distance));
    case first_source: return a;
    case second_source: return b;
    case merge: break;
  }
  return carry ? b : a;
}

}  // namespace tensim::riscv
