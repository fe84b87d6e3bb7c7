// What every twin on Highway starts from: vectors with a column of a row in each 32-bit lane.
// Compiled once for each target.
#if defined(TENSIM_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSIM_LANES_INL
#undef TENSIM_LANES_INL
#else
#define TENSIM_LANES_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "models/numeric/matrix_types.hpp"
#include "models/numeric/simd.hpp"

// Highway always compiles a target without vectors, for which the references do as well.
#define TENSIM_TARGET_HAS_TWINS ((HWY_TARGET & (HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_NEON)) != 0)

// The initialiser of a Twins.
#define TENSIM_TWINS(reference, twin)                                                 \
  {                                                                                   \
    {                                                                                 \
      reference, HWY_CHOOSE_SSE4(twin), HWY_CHOOSE_AVX2(twin), HWY_CHOOSE_AVX3(twin), \
          HWY_CHOOSE_NEON(twin)                                                       \
    }                                                                                 \
  }

#if TENSIM_TARGET_HAS_TWINS
HWY_BEFORE_NAMESPACE();
namespace tensim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using WideTag = hn::CappedTag<int32_t, kColumns>;
using Wide = hn::Vec<WideTag>;
using WideMask = hn::Mask<WideTag>;
inline constexpr WideTag kWide;
inline constexpr hn::RebindToUnsigned<WideTag> kUnsigned;
inline constexpr hn::RebindToFloat<WideTag> kFloats;
inline constexpr unsigned kWideLanes = hn::MaxLanes(kWide);
using Floats = hn::Vec<decltype(kFloats)>;

HWY_INLINE Wide wide(int64_t value) { return hn::Set(kWide, static_cast<int32_t>(value)); }
HWY_INLINE Floats as_floats(Wide bits) { return hn::BitCast(kFloats, bits); }
HWY_INLINE Wide as_bits(Floats values) { return hn::BitCast(kWide, values); }

// Narrower integers are extended.
template <typename Lane>
HWY_INLINE Wide load_wide(const Lane* from) {
  const auto lanes = hn::LoadU(hn::Rebind<Lane, WideTag>(), from);
  if constexpr (sizeof(Lane) == sizeof(int32_t)) {
    return hn::BitCast(kWide, lanes);
  } else {
    return hn::PromoteTo(kWide, lanes);
  }
}

// The values must fit.
template <typename Lane>
HWY_INLINE void store_wide(Wide values, Lane* to) {
  const hn::Rebind<Lane, WideTag> lanes;
  if constexpr (sizeof(Lane) == sizeof(int32_t)) {
    hn::StoreU(hn::BitCast(lanes, values), lanes, to);
  } else {
    hn::StoreU(hn::DemoteTo(lanes, values), lanes, to);
  }
}

// Shifts zeros in, where hn::ShiftRight repeats the sign.
template <int kPlaces>
HWY_INLINE Wide shift_down(Wide values) {
  return hn::BitCast(kWide, hn::ShiftRight<kPlaces>(hn::BitCast(kUnsigned, values)));
}

// Divides by 2^places and rounds down, for any number of places.
HWY_INLINE Wide scale_down(Wide values, Wide places) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  return hn::Shr(values, places);
#else
  return hn::Shr(values, hn::Min(places, wide(31)));
#endif
}

// A sign is all ones for negative, and otherwise zero.
HWY_INLINE Wide with_sign(Wide sign, Wide magnitude) { return (magnitude ^ sign) - sign; }

}  // namespace tensim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
