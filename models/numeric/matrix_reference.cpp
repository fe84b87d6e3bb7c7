// This is not IEEE 754. There are no denormals, NaNs or negative zeros among the results, and the
// highest exponent is an ordinary one among the inputs. Terms are added in fixed point, after each
// has been rounded to the largest exponent in its company.
#include "models/numeric/matrix_reference.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <initializer_list>
#include <span>

#include "models/numeric/matrix_formats.hpp"

namespace tensim::reference {
namespace {

using namespace numeric;

// A signed fixed-point number with kSrcFractionBits, and a biased exponent.
struct Term {
  int exponent = 0;
  int value = 0;
};

constexpr int with_sign(bool negative, int magnitude) { return negative ? -magnitude : magnitude; }

// Both divide by 2^places and round to nearest; they differ on negative ties.
int shift_ties_up(int value, int places) {
  return places > 30 ? 0 : (value + ((1 << places) >> 1)) >> places;
}
int shift_ties_away(int value, int places) {
  return with_sign(value < 0, shift_ties_up(std::abs(value), places));
}

// ---- Floating point ----

// A Src datum as a term. One that is not flushed has an implicit one even at exponent zero.
Term read_float(uint32_t datum, SrcStyle style, bool flush) {
  const Fields src = src_fields(datum, style);
  if (flush && src.exponent == 0) return {};
  return {src.exponent, with_sign(src.negative, kSrcImplicitOne | src.fraction)};
}

int sliced(int value, Slice slice) { return with_sign(value < 0, slice.of(std::abs(value))); }

// Exact. The exponent still carries the Src bias twice.
Term float_product(uint32_t a_datum, uint32_t b_datum, MatrixMode mode) {
  const Term a = read_float(a_datum, mode.a, true);
  const Term b = read_float(b_datum, mode.b, mode.flush_b);
  if (a.value == 0 || b.value == 0) return {};
  return {a.exponent + b.exponent,
          sliced(a.value, slice_of_a(mode)) * sliced(b.value, slice_of_b(mode))};
}

// The first adder, which sums up to eight terms and does not normalise.
Term aligned_sum(std::span<const Term> terms) {
  Term sum;
  for (const Term& term : terms) sum.exponent = std::max(sum.exponent, term.exponent);
  for (const Term& term : terms) {
    sum.value += shift_ties_away(term.value, sum.exponent - term.exponent);
  }
  return sum;
}

// Moves a sum of products to DEST's bias, where it may underflow.
Term rebiased(Term sum, MatrixMode mode) {
  sum.exponent += product_rebias(mode);
  return sum.exponent > 0 ? sum : Term{};
}

// ELWADD and ELWSUB go round the multipliers, so every bit counts, yet the phase still scales them.
Term float_sum(uint32_t a_datum, uint32_t b_datum, MatrixMode mode) {
  const Fields b = src_fields(b_datum, mode.b);
  const bool b_is_plus_zero = !b.negative && b.exponent == 0 && b.fraction == 0;
  Term sum = aligned_sum(std::array{read_float(a_datum, mode.a, true),
                                    read_float(b_datum, mode.b, mode.flush_b || b_is_plus_zero)});
  // An unflushed SrcB datum survives at exponent zero, which a product would not.
  if (sum.exponent == 0) return {std::max(product_rebias(mode), 0), sum.value};
  sum.exponent += src_bias(mode);  // As though multiplied by one.
  return rebiased(sum, mode);
}

// Rounds the accumulator, which has kDestFractionBits, to a DEST datum.
Fields normalise(int total, int exponent, DestFormat format, Noise* noise) {
  if (total == 0 || exponent == 0) return {};
  const auto leading_bit = [](int value) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(value))) - 1;
  };
  int magnitude = std::abs(total);
  const int excess = std::max(leading_bit(magnitude) - format.fraction_bits, 0);
  magnitude = noise == nullptr
                  ? shift_ties_away(magnitude, excess)
                  : (magnitude + (static_cast<int>(noise->next()) & low_bits(excess))) >> excess;
  const int leading = leading_bit(magnitude);
  exponent += leading + excess - kDestFractionBits;

  if (exponent <= 0) return {};
  if (exponent >= format.overflow_exponent()) {
    return {total < 0, format.highest_exponent(), format.overflow_fraction};
  }
  const int below_leading = magnitude - (1 << leading);
  return {total < 0, exponent, below_leading << std::max(kDestFractionBits - leading, 0)};
}

// The second adder. With a 16-bit DEST each of its inputs is rounded twice: as it is aligned, and
// then to kSrcFractionBits.
void accumulate_float(std::initializer_list<Term> sums, MatrixMode mode, Noise* noise,
                      DestBlock& dest, unsigned row, unsigned column) {
  const DestFormat format = dest_format(mode);
  const Fields old = read_dest(dest, row, column, format);
  int exponent = old.exponent;
  for (const Term& sum : sums) exponent = std::max(exponent, sum.exponent);

  const int unused_bits = format.is_32b() ? 0 : kFractionGap;
  const auto aligned = [&](int value, int own_exponent) {
    return shift_ties_up(shift_ties_up(value, exponent - own_exponent), unused_bits) << unused_bits;
  };
  int total = 0;
  if (old.exponent != 0) {
    total = with_sign(old.negative, aligned(kDestImplicitOne | old.fraction, old.exponent));
  }
  for (const Term& sum : sums) total += aligned(sum.value << kFractionGap, sum.exponent);
  if (total == -1 && mode.misreads_minus_one) total = kMisreadMinusOne;
  write_dest(dest, row, column, format, normalise(total, exponent, format, noise));
}

// ---- Integers ----

int read_integer(uint32_t datum, bool flush) {
  const Fields src = src_fields(datum, SrcStyle::int8);
  return flush && src.exponent == 0 ? 0 : with_sign(src.negative, src.fraction);
}

int integer_product(uint32_t a, uint32_t b, MatrixMode mode) {
  return sliced(read_integer(a, true), slice_of_a(mode)) *
         sliced(read_integer(b, mode.flush_b), slice_of_b(mode));
}

// DEST holds a sign and a magnitude, so the sum saturates at the same size on both sides.
void accumulate_integer(int addend, DestBlock& dest, unsigned row, unsigned column) {
  const Fields old = read_dest(dest, row, column, kDestFp32);
  const int64_t total =
      int64_t{addend} + with_sign(old.negative, old.exponent << kDestFractionBits | old.fraction);
  const auto magnitude = static_cast<int>(std::min<int64_t>(std::abs(total), INT32_MAX));
  write_dest(dest, row, column, kDestFp32,
             {total < 0, magnitude >> kDestFractionBits, magnitude & low_bits(kDestFractionBits)});
}

// ---- Dot products ----

// Each half of a dot product has a first adder, and so an exponent, of its own.
Term float_dot(const SrcBlock& a, unsigned column, std::span<const uint32_t> b, MatrixMode mode) {
  mode.flush_b = true;  // Only the integer form of MVMUL is documented to heed the flag.
  std::array<Term, kBlockRows> products;
  for (unsigned k = 0; k < kBlockRows; ++k) products[k] = float_product(a[k][column], b[k], mode);
  return rebiased(aligned_sum(products), mode);
}

int integer_dot(const SrcBlock& a, unsigned column, std::span<const uint32_t> b, MatrixMode mode) {
  int sum = 0;
  for (unsigned k = 0; k < kBlockRows; ++k) sum += integer_product(a[k][column], b[k], mode);
  return sum;
}

}  // namespace

void multiply_accumulate(const SrcBlock& a_top, const SrcBlock& a_bottom, const SrcBlock& b,
                         unsigned rows, MatrixMode mode, DestBlock& dest, Noise* noise) {
  for (unsigned row = 0; row < rows; ++row) {
    const auto b_left = std::span(b[row]).first<kBlockRows>();
    const auto b_right = std::span(b[row]).last<kBlockRows>();
    for (unsigned column = 0; column < kColumns; ++column) {
      if (mode.a == SrcStyle::int8) {
        accumulate_integer(
            integer_dot(a_top, column, b_left, mode) + integer_dot(a_bottom, column, b_right, mode),
            dest, row, column);
      } else {
        accumulate_float(
            {float_dot(a_top, column, b_left, mode), float_dot(a_bottom, column, b_right, mode)},
            mode, noise, dest, row, column);
      }
    }
  }
}

void element_wise(ElementOp op, const SrcBlock& a, const SrcBlock& b, MatrixMode mode,
                  bool accumulates, DestBlock& dest, Noise* noise) {
  if (!accumulates) {
    dest.high = {};
    if (mode.dest_32b) dest.low = {};
  }
  const bool multiply = op == ElementOp::multiply;
  const uint32_t sign_flip = op == ElementOp::subtract ? 1U << 31 : 0;
  for (unsigned row = 0; row < kBlockRows; ++row) {
    for (unsigned column = 0; column < kColumns; ++column) {
      const uint32_t left = a[row][column];
      const uint32_t right = b[row][column] ^ sign_flip;
      if (mode.a == SrcStyle::int8) {
        const int result = multiply ? integer_product(left, right, mode)
                                    : read_integer(left, true) + read_integer(right, mode.flush_b);
        accumulate_integer(result, dest, row, column);
      } else {
        const Term result = multiply ? rebiased(float_product(left, right, mode), mode)
                                     : float_sum(left, right, mode);
        accumulate_float({result}, mode, noise, dest, row, column);
      }
    }
  }
}

}  // namespace tensim::reference
