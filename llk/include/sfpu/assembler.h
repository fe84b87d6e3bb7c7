// Named instructions of the vector unit, with the result first. Inlined into its user, an Assembler
// leaves nothing behind but the instructions.
#pragma once

#include <cstdint>

#include "ckernel.h"

namespace ckernel::vector_unit {

// clang-format off
enum Register : std::uint32_t {
  L0, L1, L2, L3, L4, L5, L6, L7,
  kZero = 9, kOne, kMinusOne,
  C0, C1, C2,  // Only `set_constant` writes these.
  kTwiceLane,  // A vector is four rows of eight lanes.
};
// clang-format on

enum class DestFormat : std::uint32_t { bfloat16 = 2, bits32 = 4, bits16 = 6 };

inline constexpr bool kOnWormhole = tensim::kKernelGeneration == tensim::Generation::wormhole;
inline constexpr std::uint32_t kMantissaBits = 23;
inline constexpr std::int32_t kExponentBias = 127;

constexpr std::uint32_t bits_of(float value) { return __builtin_bit_cast(std::uint32_t, value); }

// A multiply-add takes two cycles. Wormhole never waits for one and Blackhole does not always, so
// this puts an SFPNOP before an instruction that would touch the result too early. It costs no more
// than the stall would, and the code is right however fast or slowly it issues.
class Assembler {
 public:
  // ---- Moves. An address is a row of DEST for the even columns, and two more for the odd. ----
  void load(Register d, DestFormat format, std::uint32_t address, std::uint32_t mode) {
    issue(TT_OP_SFPLOAD(d, to_underlying(format), mode, 0) + address, d);
  }
  void store(Register x, DestFormat format, std::uint32_t address, std::uint32_t mode) {
    issue(TT_OP_SFPSTORE(x, to_underlying(format), mode, 0) + address, x);
  }
  void move(Register d, Register x) { issue(TT_OP_SFPMOV(0, x, d, 0), d, x); }

  // Takes the same time whatever the value.
  void set_variable(Register d, std::uint32_t bits) {
    load_immediate(d, kUnsigned, LOWER_HALFWORD(bits));
    load_immediate(d, kHighHalf, UPPER_HALFWORD(bits));
  }
  // One instruction if the value is a 16-bit integer or float.
  void set_bits(Register d, std::uint32_t bits) {
    const std::uint32_t half = ((bits & 0x7FFF'FFFF) >> 13) - ((kExponentBias - 15) << 10);
    if (LOWER_HALFWORD(bits) == 0) return load_immediate(d, kBfloat16, UPPER_HALFWORD(bits));
    if (UPPER_HALFWORD(bits + 0x8000) == 0) return load_immediate(d, kSigned, LOWER_HALFWORD(bits));
    if (bits % (1 << 13) != 0 || half >> 15 != 0) return set_variable(d, bits);
    load_immediate(d, kFloat16, bits >> 31 << 15 | half);
  }
  void set(Register d, float value) { set_bits(d, bits_of(value)); }
  // Copies L0 to one of the constants.
  void set_constant(Register d) { issue(TT_OP_SFPCONFIG(0, d, 0), L0); }

  // ---- Floats. Denormals count as zero, and on Wormhole no result is -0. ----
  void multiply_add(Register d, Register a, Register b, Register c) {
    issue(TT_OP_SFPMAD(a, b, c, d, 0), d, a, b, c);
    in_flight_ = d;
  }
  void multiply(Register d, Register a, Register b) { multiply_add(d, a, b, kZero); }
  void add(Register d, Register a, Register b) { multiply_add(d, a, kOne, b); }
  void subtract(Register d, Register a, Register b) { multiply_add(d, b, kMinusOne, a); }

  // Ties go away from zero, NaNs become infinities, and -0 becomes +0.
  void round_to_11_bits(Register d, Register x) { round(d, x, 0); }
  void round_to_8_bits(Register d, Register x) { round(d, x, 1); }
  // Of a sign and a 31-bit magnitude, to the nearest even float.
  void to_float(Register d, Register x) { issue(TT_OP_SFPCAST(x, d, 0), d, x); }
  // Blackhole only: -1 / x to seven bits, for a negative x.
  void estimate_minus_reciprocal(Register d, Register x) {
    issue(tensim::isa::encode::SFPARECIP(x, x, d, 1), d, x);
  }

  // These order sign-magnitude numbers, so NaNs lie beyond the infinities. The limit can be a
  // constant; any other register receives the number that lost.
  void at_most(Register d, Register limit) { issue(TT_OP_SFPSWAP(0, limit, d, 1), d, limit); }
  void at_least(Register d, Register limit) { issue(TT_OP_SFPSWAP(0, limit, d, 9), d, limit); }

  // ---- The fields of a float ----
  void negate(Register d, Register x) { issue(TT_OP_SFPMOV(0, x, d, 1), d, x); }
  void magnitude(Register d, Register x) { issue(TT_OP_SFPSETSGN(0, x, d, 1), d, x); }
  void minus_magnitude(Register d, Register x) { issue(TT_OP_SFPSETSGN(1, x, d, 1), d, x); }
  // `d` keeps its own sign.
  void take_magnitude(Register d, Register x) { issue(TT_OP_SFPSETSGN(0, x, d, 0), d, x); }
  void biased_exponent(Register d, Register x) { issue(TT_OP_SFPEXEXP(0, x, d, 1), d, x); }
  void with_exponent(Register d, Register x, int exponent) {
    issue(TT_OP_SFPSETEXP(exponent + kExponentBias, x, d, 1), d, x);
  }
  // Leaves infinities and NaNs alone, and otherwise wraps round.
  void times_power_of_two(Register d, Register x, int exponent) {
    issue(TT_OP_SFPDIVP2(exponent & 0xFF, x, d, 1), d, x);
  }
  void significand(Register d, Register x) { issue(TT_OP_SFPEXMAN(0, x, d, 0), d, x); }
  void mantissa(Register d, Register x) { issue(TT_OP_SFPEXMAN(0, x, d, 1), d, x); }
  void without_mantissa(Register d, Register x) { issue(TT_OP_SFPSETMAN(0, x, d, 1), d, x); }

  // ---- Two's complement integers ----
  void add_integer(Register d, Register x) { integer_sum(d, x, 0, kKeepFlags); }
  void add_immediate(Register d, Register x, int value) {
    integer_sum(d, x, value, kImmediate | kKeepFlags);
  }
  // d = x - d
  void subtract_from(Register d, Register x) { integer_sum(d, x, 0, kSubtract | kKeepFlags); }
  void integer_magnitude(Register d, Register x) { issue(TT_OP_SFPABS(0, x, d, 0), d, x); }
  // Blackhole only: the low or the high 23 bits of the product of two 23-bit numbers.
  void multiply_23_bits(Register d, Register a, Register b, bool high = false) {
    issue(tensim::isa::encode::SFPMUL24(a, b, kZero, d, high), d, a, b);
    in_flight_ = d;
  }
  void bitwise_and(Register d, Register x) { issue(TT_OP_SFPAND(0, x, d, 0), d, x); }
  void bitwise_xor(Register d, Register x) { issue(TT_OP_SFPXOR(0, x, d, 0), d, x); }
  void bitwise_not(Register d, Register x) { issue(TT_OP_SFPNOT(0, x, d, 0), d, x); }
  // Shifts bring in zeros. A negative distance in a register shifts to the right.
  void shift_left(Register d, int distance) { issue(TT_OP_SFPSHFT(distance & 0xFFF, 0, d, 1), d); }
  void shift_right(Register d, int distance) { shift_left(d, -distance); }
  void shift_left_by(Register d, Register x) { issue(TT_OP_SFPSHFT(0, x, d, 0), d, x); }
  // The low four bits of this immediate also name the source.
  void high_half_of_l0(Register d) { issue(TT_OP_SFPSHFT2(-16 & 0xFFF, 0, d, 6), d, L0); }

  // ---- Lanes. Each `where` disables more of them, and looks at bits: -0 is negative. ----
  void all_lanes() { issue(TT_OP_SFPENCC(0b11, 0, 0, 0b1010)); }
  void other_lanes() { issue(TT_OP_SFPCOMPC(0, 0, 0, 0)); }
  void save_lanes() { issue(TT_OP_SFPPUSHC(0, 0, 0, 0)); }
  void restore_lanes() { issue(TT_OP_SFPPOPC(0, 0, 0, 0)); }
  void where_negative(Register x) { issue(TT_OP_SFPSETCC(0, x, 0, 0), x); }
  void where_nonzero(Register x) { issue(TT_OP_SFPSETCC(0, x, 0, 2), x); }
  void where_not_negative(Register x) { issue(TT_OP_SFPSETCC(0, x, 0, 4), x); }
  void where_zero(Register x) { issue(TT_OP_SFPSETCC(0, x, 0, 6), x); }
  // These compare integers, and leave the difference in `d`: limit - d, or x - limit.
  void where_above(Register d, Register limit) { integer_sum(d, limit, 0, kSubtract); }
  void where_not_above(Register d, Register limit) {
    integer_sum(d, limit, 0, kSubtract | kInvert);
  }
  void where_below(Register d, Register x, int limit) { integer_sum(d, x, -limit, kImmediate); }
  void where_not_below(Register d, Register x, int limit) {
    integer_sum(d, x, -limit, kImmediate | kInvert);
  }
  // Leaves the exponent of `x` in `d`.
  void where_magnitude_reaches_one(Register d, Register x) {
    issue(TT_OP_SFPEXEXP(0, x, d, 2 | kInvert), d, x);
  }

  // In each row every lane takes the value on its left, and the first that of the last.
  void rotate_lanes(Register d, Register x) {
    issue(TT_OP_SFPSHFT2(0, x, d, 3), d, x);
    TTI_SFPNOP;  // Nothing else may follow on Wormhole.
  }
  // Row i of register j trades places with row j of register i, in L0 to L3 and in L4 to L7.
  void transpose_rows() { issue(TT_OP_SFPTRANSP(0, 0, 0, 0), L0, L1, L2, L3, L4, L5, L6, L7); }

 private:
  enum Encoding { kBfloat16 = 0, kFloat16 = 1, kUnsigned = 2, kSigned = 4, kHighHalf = 8 };
  static constexpr std::uint32_t kImmediate = 1, kSubtract = 2, kKeepFlags = 4, kInvert = 8;
  static constexpr std::uint32_t kNothing = ~0U;

  void issue(std::uint32_t word, auto... touched) {
    if (((touched == in_flight_) || ...)) TTI_SFPNOP;
    in_flight_ = kNothing;
    issue_instruction(word);
  }
  void load_immediate(Register d, Encoding encoding, std::uint32_t value) {
    issue(TT_OP_SFPLOADI(d, encoding, 0) + value, d);
  }
  void round(Register d, Register x, std::uint32_t width) {
    issue(TT_OP_SFP_STOCH_RND(0, 0, x, x, d, width), d, x);
  }
  void integer_sum(Register d, Register x, int immediate, std::uint32_t modifier) {
    issue(TT_OP_SFPIADD(immediate & 0xFFF, x, d, modifier), d, x);
  }

  std::uint32_t in_flight_ = kNothing;
};

}  // namespace ckernel::vector_unit
