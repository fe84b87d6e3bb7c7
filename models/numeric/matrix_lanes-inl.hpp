// Vectors of Src datums, taken apart. Compiled once for each Highway target.
#if defined(TENSIM_MATRIX_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSIM_MATRIX_LANES_INL
#undef TENSIM_MATRIX_LANES_INL
#else
#define TENSIM_MATRIX_LANES_INL
#endif

#include "models/numeric/lanes-inl.hpp"
#include "models/numeric/matrix_formats.hpp"

#if TENSIM_TARGET_HAS_TWINS
HWY_BEFORE_NAMESPACE();
namespace tensim::HWY_NAMESPACE {

using namespace numeric;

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
    const Wide datum = load_wide(from);
    const Wide exponent = hn::ShiftRight<kDestFractionBits>(datum) & exponent_mask_;
    const Wide fraction = hn::ShiftRight<kFractionGap>(datum) & fraction_mask_;
    return {hn::BroadcastSignBit(datum), exponent,
            hn::IfThenZeroElse(exponent == flushed_exponent_, fraction | implicit_one_)};
  }

 private:
  Wide exponent_mask_;
  Wide fraction_mask_;
  Wide implicit_one_;
  Wide flushed_exponent_;
};

// Slice::of, in each lane.
HWY_INLINE Wide slice_of(Wide magnitude, Slice slice) {
  return hn::ShiftLeftSame(
      hn::ShiftRightSame(magnitude, slice.lowest_bit) & wide(low_bits(slice.width)), slice.padding);
}

}  // namespace tensim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
