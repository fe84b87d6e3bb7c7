// The multiply-add on Highway, in 32-bit lanes throughout. Infinities and NaNs are rare, and go to
// the reference.
#include "models/tensix/sfpu/multiply_add.hpp"

#include "models/tensix/sfpu/lane_value.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/tensix/sfpu/multiply_add.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tensim::sfpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using IntTag = hn::CappedTag<int32_t, kLanes>;
using Int = hn::Vec<IntTag>;
constexpr IntTag kInt;
constexpr hn::RebindToUnsigned<IntTag> kUnsigned;
constexpr hn::RebindToFloat<IntTag> kFloat;

constexpr int kGuardBits = 3;
// A sum has at most this many bits, of which the rounder keeps 24.
constexpr int kSumWidth = 29;
constexpr int kRoundedAway = kSumWidth - 1 - kMantissaBits;

HWY_INLINE Int all(uint32_t value) { return hn::Set(kInt, static_cast<int32_t>(value)); }

HWY_INLINE Int load(const Lanes& from, size_t first) {
  return hn::BitCast(kInt, hn::LoadU(kUnsigned, from.data() + first));
}

HWY_INLINE Int exponent(Int x) { return hn::And(hn::ShiftRight<kMantissaBits>(x), all(0xFF)); }
HWY_INLINE Int mantissa_under(Int x, uint32_t top) {
  return hn::OrAnd(all(top), x, all(kMantissa));
}
HWY_INLINE Int significand(Int x) { return mantissa_under(x, kImplicitOne); }

// The top 28 bits of the significands' product, with a sticky bit for the other 20. A float product
// is within a few units of them, and the low word of the integer product says how many.
HWY_INLINE Int product_of(Int a, Int b) {
  const Int low_word = hn::BitCast(kInt, hn::Mul(hn::BitCast(kUnsigned, significand(a)),
                                                 hn::BitCast(kUnsigned, significand(b))));
  const Int estimate =
      hn::ConvertTo(kInt, hn::Mul(hn::BitCast(kFloat, mantissa_under(a, fp32(1.0F))),
                                  hn::BitCast(kFloat, mantissa_under(b, fp32(0x1p26F)))));
  const Int error = hn::ShiftRight<20>(hn::Sub(low_word, hn::ShiftLeft<20>(estimate)));
  return hn::Or(hn::Add(estimate, error), hn::Min(hn::And(low_word, all(0xFFFFF)), all(1)));
}

// A term that is shifted out altogether loses its sticky bit too.
HWY_INLINE Int aligned(Int magnitude, Int distance) {
  const Int places = hn::Min(distance, all(31));
  const Int kept = hn::Shr(magnitude, places);
  const Int lost = hn::Sub(magnitude, hn::Shl(kept, places));
  return hn::Or(kept, hn::Min(hn::Min(lost, kept), all(1)));
}

// Clearing the bit after the leading one keeps the conversion from rounding up. Zero counts as one.
HWY_INLINE Int bit_width(Int magnitude) {
  const Int sparse = hn::Or(hn::AndNot(hn::ShiftRight<1>(magnitude), magnitude), all(1));
  const Int as_float = hn::BitCast(kInt, hn::ConvertTo(kFloat, sparse));
  return hn::Sub(hn::ShiftRight<kMantissaBits>(as_float), all(kBias - 1));
}

// Normalises a sum's magnitude and rounds it to nearest even.
template <Generation kChip>
HWY_INLINE Int rounded(Int magnitude, Int common_exponent) {
  const Int spare = hn::Sub(all(kSumWidth), bit_width(magnitude));
  const Int result_exponent = hn::Sub(hn::Add(common_exponent, all(2)), spare);
  if constexpr (kChip == Generation::wormhole) {
    magnitude = hn::AndNot(hn::IfThenElseZero(hn::Eq(spare, all(0)), all(2)), magnitude);
  }
  const Int normal = hn::Shl(magnitude, spare);
  const Int odd = hn::And(hn::ShiftRight<kRoundedAway>(normal), all(1));
  const Int under_half = all((1U << (kRoundedAway - 1)) - 1);
  const Int kept = hn::ShiftRight<kRoundedAway>(hn::Add(hn::Add(normal, under_half), odd));
  Int result = hn::Add(hn::ShiftLeft<kMantissaBits>(hn::Sub(result_exponent, all(1))), kept);

  if constexpr (kChip == Generation::wormhole) {
    result = hn::IfThenZeroElse(hn::Lt(result, all(kImplicitOne)), result);
  } else {
    // A denormal of any size survives if its leading 24 bits are ones.
    const auto survives = hn::Gt(normal, all((1U << kSumWidth) - (1U << kRoundedAway) - 1));
    result = hn::IfThenElse(hn::Lt(result_exponent, all(1)),
                            hn::IfThenElseZero(survives, all(kImplicitOne)), result);
  }
  return hn::IfThenElse(hn::Lt(result_exponent, all(kSpecialExponent)), result, all(kInfinity));
}

// Right for finite inputs whose product does not overflow; `highest` takes in the exponents that
// tell.
template <Generation kChip>
HWY_INLINE Int finite_multiply_add(Int a, Int b, Int c, Int& highest) {
  const Int exponent_a = exponent(a);
  const Int exponent_b = exponent(b);
  const Int exponent_c = exponent(c);
  const Int exponent_sum = hn::Sub(hn::Add(exponent_a, exponent_b), all(kBias));
  highest =
      hn::Max(hn::Max(hn::Max(exponent_a, exponent_b), hn::Max(exponent_c, exponent_sum)), highest);

  const auto no_product =
      hn::Or(hn::Eq(hn::Min(exponent_a, exponent_b), all(0)), hn::Lt(exponent_sum, all(0)));
  const Int exponent_ab = hn::IfThenZeroElse(no_product, exponent_sum);
  const Int product = hn::IfThenZeroElse(no_product, product_of(a, b));
  const Int addend =
      hn::IfThenZeroElse(hn::Eq(exponent_c, all(0)), hn::ShiftLeft<kGuardBits>(significand(c)));

  // The sum is taken relative to the sign of the term with the greater exponent.
  const Int sign_ab = hn::Xor(a, b);
  const auto c_leads = hn::Gt(exponent_c, exponent_ab);
  const Int trailing =
      aligned(hn::IfThenElse(c_leads, product, addend), hn::Abs(hn::Sub(exponent_ab, exponent_c)));
  const Int subtracts = hn::BroadcastSignBit(hn::Xor(sign_ab, c));
  const Int sum = hn::Add(hn::IfThenElse(c_leads, addend, product),
                          hn::Sub(hn::Xor(trailing, subtracts), subtracts));
  const Int sign = hn::And(hn::Xor(hn::IfThenElse(c_leads, c, sign_ab), sum), all(kSign));
  const Int magnitude = rounded<kChip>(hn::Abs(sum), hn::Max(exponent_ab, exponent_c));

  const auto cancelled = hn::Eq(sum, all(0));
  if constexpr (kChip == Generation::wormhole) {
    return hn::IfThenZeroElse(hn::Or(cancelled, hn::Eq(magnitude, all(0))),
                              hn::Or(sign, magnitude));
  }
  return hn::IfThenElse(cancelled, hn::And(hn::And(sign_ab, c), all(kSign)),
                        hn::Or(sign, magnitude));
}

template <Generation kChip>
void multiply_add_on(const Lanes& a, const Lanes& b, const Lanes& c, Lanes& result) {
  Int highest = all(0);
  for (size_t first = 0; first < kLanes; first += hn::Lanes(kInt)) {
    const Int values =
        finite_multiply_add<kChip>(load(a, first), load(b, first), load(c, first), highest);
    hn::StoreU(hn::BitCast(kUnsigned, values), kUnsigned, result.data() + first);
  }
  if (hn::AllTrue(kInt, hn::Lt(highest, all(kSpecialExponent)))) return;

  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const uint32_t exponent_a = exponent_of(a[lane]);
    const uint32_t exponent_b = exponent_of(b[lane]);
    if (exponent_a == kSpecialExponent || exponent_b == kSpecialExponent ||
        exponent_of(c[lane]) == kSpecialExponent ||
        exponent_a + exponent_b >= kSpecialExponent + kBias) {
      result[lane] = reference_multiply_add(kChip, a[lane], b[lane], c[lane]);
    }
  }
}

void multiply_add_lanes(Generation chip, const Lanes& a, const Lanes& b, const Lanes& c,
                        Lanes& result) {
  if (chip == Generation::wormhole) return multiply_add_on<Generation::wormhole>(a, b, c, result);
  multiply_add_on<Generation::blackhole>(a, b, c, result);
}

}  // namespace
}  // namespace tensim::sfpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensim::sfpu {

HWY_EXPORT(multiply_add_lanes);

Lanes multiply_add(Generation chip, const Lanes& a, const Lanes& b, const Lanes& c) {
  Lanes result;
  HWY_DYNAMIC_DISPATCH(multiply_add_lanes)(chip, a, b, c, result);
  return result;
}

}  // namespace tensim::sfpu
#endif
