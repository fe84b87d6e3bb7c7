// The twins of data_format.hpp's layouts, on vectors. Compiled once for each Highway target.
#if defined(TENSIM_DATUM_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSIM_DATUM_LANES_INL
#undef TENSIM_DATUM_LANES_INL
#else
#define TENSIM_DATUM_LANES_INL
#endif

#include "models/numeric/lanes-inl.hpp"
#include "models/tensix/data_format.hpp"

#if TENSIM_TARGET_HAS_TWINS
HWY_BEFORE_NAMESPACE();
namespace tensim::HWY_NAMESPACE {

using datum::kBf16Bits;
using datum::kExponent;
using datum::kLargestFp16;
using datum::kMagnitude;
using datum::kRebias;
using datum::kSign;
using datum::kSrcBits;

HWY_INLINE Wide sign_of(Wide value) { return value & wide(kSign); }
HWY_INLINE Wide magnitude_of(Wide value) { return value & wide(kMagnitude); }
HWY_INLINE Wide exponent_of(Wide value) { return shift_down<24>(value + value); }
HWY_INLINE WideMask is_zero_or_denormal(Wide value) { return (value & wide(kExponent)) == wide(0); }
HWY_INLINE Wide flushed(Wide value) {
  return hn::IfThenZeroElse(is_zero_or_denormal(value), value);
}
HWY_INLINE Wide flushed_keeping_sign(Wide value) {
  return hn::IfThenElse(is_zero_or_denormal(value), sign_of(value), value);
}

HWY_INLINE Wide from_fp16(Wide half) {
  return hn::ShiftRight<3>(hn::ShiftLeft<16>(half)) & wide(kSign | kLargestFp16);
}
HWY_INLINE Wide to_fp16(Wide value) {
  return hn::OrAnd(shift_down<16>(sign_of(value)), shift_down<13>(value), wide(0x7FFF));
}

HWY_INLINE Wide narrow_exponent(Wide value) {
  const Wide magnitude = (value & wide(kMagnitude & kSrcBits)) - wide(kRebias);
  return sign_of(value) | hn::Min(hn::Max(magnitude, wide(0)), wide(kLargestFp16));
}

template <int kExponentBits>
HWY_INLINE Wide from_dest(Wide stored) {
  constexpr uint32_t kField = (1U << kExponentBits) - 1;
  return hn::OrAnd(
      hn::OrAnd(sign_of(hn::ShiftLeft<16>(stored)), hn::ShiftLeft<23>(stored), wide(kField << 23)),
      hn::ShiftLeft<8>(stored), wide((0x7FFF - kField) << 8));
}
template <int kExponentBits>
HWY_INLINE Wide to_dest(Wide value) {
  constexpr uint32_t kField = (1U << kExponentBits) - 1;
  return hn::OrAnd(
      hn::OrAnd(shift_down<16>(value) & wide(0x8000), shift_down<23>(value), wide(kField)),
      shift_down<8>(value), wide(0x7FFF - kField));
}

}  // namespace tensim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
