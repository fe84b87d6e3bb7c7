// The multiply-add on Highway, in 32-bit lanes throughout. A lane that comes near either end of the
// exponent range is rare, and goes to the reference.
#include "models/tensix/sfpu/multiply_add.hpp"

#include "models/numeric/highway_targets.hpp"
#include "models/tensix/sfpu/lane_value.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/tensix/sfpu/multiply_add.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include "models/numeric/lanes-inl.hpp"

#if TENSIM_TARGET_HAS_TWINS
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
constexpr int kPoint = kMantissaBits + kGuardBits;  // Bits of a term that are below its one.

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

// Converting the sum to a float normalises it and rounds it to nearest even. `unusual` becomes
// negative in the lanes for which the result is not to be trusted.
template <Generation kChip>
HWY_INLINE Int ordinary_multiply_add(Int a, Int b, Int c, Int& unusual) {
  const Int exponent_a = exponent(a);
  const Int exponent_b = exponent(b);
  const Int exponent_c = exponent(c);
  const Int exponent_sum = hn::Sub(hn::Add(exponent_a, exponent_b), all(kBias));
  const auto no_product =
      hn::Or(hn::Eq(hn::Min(exponent_a, exponent_b), all(0)), hn::Lt(exponent_sum, all(0)));
  const Int exponent_ab = hn::IfThenZeroElse(no_product, exponent_sum);
  const Int common_exponent = hn::Max(exponent_ab, exponent_c);
  const Int product = hn::IfThenZeroElse(no_product, product_of(a, b));
  const Int addend =
      hn::IfThenZeroElse(hn::Eq(exponent_c, all(0)), hn::ShiftLeft<kGuardBits>(significand(c)));

  // The sum is taken relative to the sign of the term with the greater exponent.
  const Int sign_ab = hn::Xor(a, b);
  const auto c_leads = hn::Gt(exponent_c, exponent_ab);
  const Int trailing =
      aligned(hn::IfThenElse(c_leads, product, addend), hn::Abs(hn::Sub(exponent_ab, exponent_c)));
  const Int subtracts = hn::BroadcastSignBit(hn::Xor(sign_ab, c));
  const Int leading_sign = hn::And(hn::IfThenElse(c_leads, c, sign_ab), all(kSign));
  Int sum = hn::Add(hn::IfThenElse(c_leads, addend, product),
                    hn::Sub(hn::Xor(trailing, subtracts), subtracts));
  Int zero = hn::And(hn::And(sign_ab, c), all(kSign));
  if constexpr (kChip == Generation::wormhole) {
    // A sum that has grown by two bits loses its second lowest. Only a positive one can.
    sum = hn::AndNot(hn::IfThenElseZero(hn::Gt(sum, all((4U << kPoint) - 1)), all(2)), sum);
    zero = all(0);
  }
  const Int scale = hn::ShiftLeft<kMantissaBits>(hn::Sub(common_exponent, all(kBias + kPoint)));
  const Int result = hn::Add(hn::BitCast(kInt, hn::ConvertTo(kFloat, sum)), scale);

  // The result's exponent is at most two above the common one, and at most kPoint below it.
  const auto cancelled = hn::Eq(sum, all(0));
  const Int highest = hn::Max(hn::Max(exponent_a, exponent_b), common_exponent);
  unusual = hn::Or(hn::Sub(all(kSpecialExponent - 3), highest),
                   hn::IfThenZeroElse(cancelled, hn::Sub(common_exponent, all(kPoint + 1))));
  return hn::IfThenElse(cancelled, zero, hn::Xor(result, leading_sign));
}

HWY_INLINE void store(Int values, Lanes& to, size_t first) {
  hn::StoreU(hn::BitCast(kUnsigned, values), kUnsigned, to.data() + first);
}

template <Generation kChip>
HWY_NOINLINE void mend_unusual(const Lanes& a, const Lanes& b, const Lanes& c, const Lanes& unusual,
                               Lanes& result) {
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    if (is_negative(unusual[lane]))
      result[lane] = reference_multiply_add(kChip, a[lane], b[lane], c[lane]);
  }
}

template <Generation kChip>
HWY_INLINE void multiply_add_on(const Lanes& a, const Lanes& b, const Lanes& c, Lanes& result) {
  Lanes unusual_lanes;
  Int any_unusual = all(0);
  for (size_t first = 0; first < kLanes; first += hn::Lanes(kInt)) {
    Int unusual;
    store(ordinary_multiply_add<kChip>(load(a, first), load(b, first), load(c, first), unusual),
          result, first);
    store(unusual, unusual_lanes, first);
    any_unusual = hn::Or(any_unusual, unusual);
  }
  if (!hn::AllFalse(kInt, hn::Lt(any_unusual, all(0))))
    mend_unusual<kChip>(a, b, c, unusual_lanes, result);
}

Lanes multiply_add_lanes(Generation chip, const Lanes& a, const Lanes& b, const Lanes& c) {
  Lanes result;
  if (chip == Generation::wormhole) {
    multiply_add_on<Generation::wormhole>(a, b, c, result);
  } else {
    multiply_add_on<Generation::blackhole>(a, b, c, result);
  }
  return result;
}

}  // namespace
}  // namespace tensim::sfpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace tensim::sfpu {
namespace {

Lanes reference_for_lanes(Generation chip, const Lanes& a, const Lanes& b, const Lanes& c) {
  return by_lane(
      [&](unsigned lane) { return reference_multiply_add(chip, a[lane], b[lane], c[lane]); });
}

}  // namespace

decltype(multiply_add) multiply_add = TENSIM_TWINS(reference_for_lanes, multiply_add_lanes);

}  // namespace tensim::sfpu
#endif
