// Integer arithmetic, the fields of a float, and comparisons.
#include <functional>

#include "models/tensix/sfpu/datapath.hpp"

namespace tensim::sfpu {
namespace {

constexpr unsigned kImmediate = 1;  // The modifier bit that replaces a register with the immediate.

constexpr uint32_t shift_arithmetically(uint32_t value, uint32_t distance) {
  return is_negative(distance) ? static_cast<int32_t>(value) >> (-distance % 32)
                               : shift_logically(value, distance);
}

LaneMask negative_lanes(const Lanes& values) {
  return lanes_where([](uint32_t value) { return is_negative(value); }, values);
}
LaneMask nonzero_lanes(const Lanes& values) {
  return lanes_where([](uint32_t value) { return value != 0; }, values);
}

Lanes replace_field(const Lanes& values, uint32_t field, const Lanes& sources) {
  return lanewise([=](uint32_t value, uint32_t source) { return with_field(value, field, source); },
                  values, sources);
}

}  // namespace

// The side effect of SFPIADD, SFPLZ and SFPEXEXP. Without a condition they can still invert.
void Datapath::update_flags(const Operation& op, std::optional<LaneMask> condition) {
  constexpr unsigned kInvert = 8;
  if (op.vd >= kGeneralRegisters) return;
  predication_.set_flags(enabled_,
                         condition.value_or(predication_.flags()) ^ all_lanes_if(op.has(kInvert)));
}

// SFPIADD
void Datapath::add_integers(const Operation& op) {
  constexpr unsigned kSubtract = 2;
  constexpr unsigned kKeepFlags = 4;
  const Lanes& b = registers_[op.vb];
  const Lanes& c = registers_[op.vc];
  const Lanes sum = op.has(kImmediate)  ? lanewise(std::plus{}, c, broadcast(op.signed_imm12()))
                    : op.has(kSubtract) ? lanewise(std::minus{}, c, b)
                                        : lanewise(std::plus{}, c, b);
  write_result(op, sum);
  update_flags(op, op.has(kKeepFlags) ? std::nullopt : std::optional(negative_lanes(sum)));
}

// SFPSHFT
void Datapath::shift(const Operation& op) {
  constexpr unsigned kArithmetic = 2;
  constexpr unsigned kShiftVc = 4;
  const Lanes& values = registers_[op.has(kImmediate) && op.has(kShiftVc) ? op.vc : op.vb];
  const Lanes distances = op.has(kImmediate) ? broadcast(op.signed_imm12()) : registers_[op.vc];
  write_result(op, op.has(kArithmetic) ? lanewise<shift_arithmetically>(values, distances)
                                       : lanewise<shift_logically>(values, distances));
}

// SFPABS. A negative NaN stays as it is.
void Datapath::absolute_value(const Operation& op, bool as_float) {
  const Lanes& c = registers_[op.vc];
  write_result(op, as_float ? lanewise([](uint32_t x) { return is_nan(x) ? x : x & kMagnitude; }, c)
                            : lanewise([](uint32_t x) { return is_negative(x) ? -x : x; }, c));
}

// SFPLZ
void Datapath::count_leading_zeros(const Operation& op) {
  constexpr unsigned kFlagNonzero = 2;
  constexpr unsigned kIgnoreSign = 4;
  const Lanes c = lanewise(std::bit_and{}, registers_[op.vc],
                           broadcast(op.has(kIgnoreSign) ? kMagnitude : ~0U));
  write_result(op, lanewise([](uint32_t x) { return std::countl_zero(x); }, c));
  update_flags(op, op.has(kFlagNonzero) ? std::optional(nonzero_lanes(c)) : std::nullopt);
}

// SFPEXEXP
void Datapath::extract_exponent(const Operation& op) {
  constexpr unsigned kKeepBias = 1;
  constexpr unsigned kFlagNegative = 2;
  const uint32_t bias = op.has(kKeepBias) ? 0 : kBias;
  const Lanes exponents =
      lanewise([=](uint32_t x) { return exponent_of(x) - bias; }, registers_[op.vc]);
  write_result(op, exponents);
  update_flags(op, op.has(kFlagNegative) ? std::optional(negative_lanes(exponents)) : std::nullopt);
}

// SFPEXMAN
void Datapath::extract_mantissa(const Operation& op) {
  constexpr unsigned kNoImplicitOne = 1;
  write_result(op, replace_field(broadcast(op.has(kNoImplicitOne) ? 0 : kImplicitOne), kMantissa,
                                 registers_[op.vc]));
}

// SFPDIVP2. The sum wraps round, and leaves infinities and NaNs alone.
void Datapath::adjust_exponent(const Operation& op) {
  constexpr unsigned kAdd = 1;
  const Lanes& c = registers_[op.vc];
  const uint32_t immediate = op.imm12() << kMantissaBits;
  const auto add = [=](uint32_t x) {
    return exponent_of(x) == kSpecialExponent ? x : x + immediate;
  };
  write_result(op,
               replace_field(c, kExponent, op.has(kAdd) ? lanewise(add, c) : broadcast(immediate)));
}

// SFPSETEXP
void Datapath::set_exponent(const Operation& op) {
  constexpr unsigned kFromFloat = 2;
  if (op.has(kImmediate | kFromFloat)) return set_field(op, kExponent, op.imm12() << kMantissaBits);
  const Lanes exponents =
      lanewise([](uint32_t x) { return x << kMantissaBits; }, registers_[op.vb]);
  write_result(op, replace_field(registers_[op.vc], kExponent, exponents));
}

// SFPSETMAN and SFPSETSGN: VC with one field from the immediate or from VB.
void Datapath::set_field(const Operation& op, uint32_t field, uint32_t immediate) {
  write_result(op, replace_field(registers_[op.vc], field,
                                 op.has(kImmediate) ? broadcast(immediate) : registers_[op.vb]));
}

// SFPSETCC. It compares bit patterns, so -0 is negative and not zero.
void Datapath::compare_with_zero(const Operation& op) {
  constexpr unsigned kTestNonzero = 2;
  constexpr unsigned kInvert = 4;
  constexpr unsigned kClear = 8;
  const Lanes& c = registers_[op.vc];
  const LaneMask tested = op.has(kTestNonzero) ? nonzero_lanes(c) : negative_lanes(c);
  const LaneMask flags = op.has(kClear)       ? 0
                         : op.has(kImmediate) ? all_lanes_if(bit(op.imm12(), 0))
                                              : tested ^ all_lanes_if(op.has(kInvert));
  predication_.set_flags(enabled_, flags & predication_.in_use());
}

// SFPGT and SFPLE
void Datapath::compare(const Operation& op) {
  constexpr unsigned kSetFlags = 1;
  constexpr unsigned kFoldIntoStack = 2;
  constexpr unsigned kFoldWithOr = 4;
  constexpr unsigned kWriteVd = 8;
  const LaneMask greater = lanes_where([](uint32_t b, uint32_t c) { return precedes(c, b); },
                                       registers_[op.vb], registers_[op.vc]);
  const LaneMask holds = op.opcode() == isa::Opcode::SFPGT ? greater : ~greater;
  if (op.has(kWriteVd)) write_result(op, select(holds, broadcast(~0U), {}));
  if (op.has(kSetFlags)) predication_.set_flags(enabled_, holds);
  if (op.has(kFoldIntoStack)) predication_.fold_into_top(holds, op.has(kFoldWithOr));
}

}  // namespace tensim::sfpu
