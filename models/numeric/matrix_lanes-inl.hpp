// Vectors of Src datums, one column to a 32-bit lane. Compiled once for each Highway target.
#if defined(TENSIM_MATRIX_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSIM_MATRIX_LANES_INL
#undef TENSIM_MATRIX_LANES_INL
#else
#define TENSIM_MATRIX_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

#include "models/numeric/matrix_formats.hpp"

HWY_BEFORE_NAMESPACE();
namespace tensim::numeric::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using WideTag = hn::CappedTag<int32_t, kColumns>;
using Wide = hn::Vec<WideTag>;
inline constexpr WideTag kWide;
inline constexpr unsigned kWideLanes = hn::MaxLanes(kWide);

HWY_INLINE Wide wide(int value) { return hn::Set(kWide, value); }

template <typename Lane>
using Grid = std::array<std::array<Lane, kColumns>, kBlockRows>;

HWY_INLINE Wide load_wide(const int32_t* from) { return hn::LoadU(kWide, from); }
HWY_INLINE void store_wide(Wide values, int32_t* to) { hn::StoreU(values, kWide, to); }

template <typename Half>
HWY_INLINE Wide load_wide(const Half* from) {
  return hn::PromoteTo(kWide, hn::LoadU(hn::Rebind<Half, WideTag>(), from));
}

// The values must fit.
template <typename Half>
HWY_INLINE void store_wide(Wide values, Half* to) {
  const hn::Rebind<Half, WideTag> halves;
  hn::StoreU(hn::DemoteTo(halves, values), halves, to);
}

// A sign is all ones for negative, and otherwise zero.
HWY_INLINE Wide with_sign(Wide sign, Wide magnitude) {
  return hn::Sub(hn::Xor(magnitude, sign), sign);
}

// Divides by 2^places and rounds to nearest, ties upwards. Needs one spare bit in `value`.
HWY_INLINE Wide shift_ties_up(Wide value, Wide places) {
  const Wide halves = hn::Shr(hn::Add(value, value), hn::Min(places, wide(31)));
  return hn::ShiftRight<1>(hn::Add(halves, wide(1)));
}

struct SrcLanes {
  Wide sign;
  Wide exponent;
  Wide magnitude;  // With a float's implicit one; zero if flushed.
};

// Built outside a loop, because GCC otherwise chooses the masks again for every vector.
class SrcReader {
 public:
  HWY_INLINE SrcReader(SrcStyle style, bool flush)
      : exponent_mask_(wide(exponent_mask(style))),
        fraction_mask_(wide(fraction_mask(style))),
        implicit_one_(wide(style == SrcStyle::int8 ? 0 : kSrcImplicitOne)),
        flushed_exponent_(wide(flush ? 0 : -1)) {}

  HWY_INLINE SrcLanes load(const uint32_t* from) const {
    const Wide datum = hn::BitCast(kWide, hn::LoadU(hn::RebindToUnsigned<WideTag>(), from));
    const Wide exponent = hn::And(hn::ShiftRight<kDestFractionBits>(datum), exponent_mask_);
    const Wide fraction = hn::And(hn::ShiftRight<kFractionGap>(datum), fraction_mask_);
    return {
        hn::BroadcastSignBit(datum), exponent,
        hn::IfThenZeroElse(hn::Eq(exponent, flushed_exponent_), hn::Or(fraction, implicit_one_))};
  }

 private:
  Wide exponent_mask_;
  Wide fraction_mask_;
  Wide implicit_one_;
  Wide flushed_exponent_;
};

}  // namespace tensim::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
