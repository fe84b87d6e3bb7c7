// The twins of l1_accumulate.cpp. Compiled once for each Highway target.
#if defined(TENSIM_L1_ADDERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSIM_L1_ADDERS_INL
#undef TENSIM_L1_ADDERS_INL
#else
#define TENSIM_L1_ADDERS_INL
#endif

#include "models/tensix/datum_lanes-inl.hpp"
#include "models/tensix/pack/l1_accumulate.hpp"

#if TENSIM_TARGET_HAS_TWINS
HWY_BEFORE_NAMESPACE();
namespace tensim::HWY_NAMESPACE {

// Each adder may set `unusual` in lanes that it leaves to the reference.
HWY_INLINE Wide add_fp32(Wide held, Wide packed, WideMask& unusual) {
  const Wide sum =
      as_bits(as_floats(flushed_keeping_sign(held)) + as_floats(flushed_keeping_sign(packed)));
  unusual = magnitude_of(sum) > wide(kExponent);
  return flushed_keeping_sign(sum);
}

template <int kDropped>
HWY_INLINE Wide shift_rounding_to_even(Wide value) {
  return shift_down<kDropped>(value + wide((1 << (kDropped - 1)) - 1) +
                              (shift_down<kDropped>(value) & wide(1)));
}

HWY_INLINE Wide add_bf16(Wide held, Wide packed, WideMask& unusual) {
  return shift_rounding_to_even<16>(
      add_fp32(hn::ShiftLeft<16>(held), hn::ShiftLeft<16>(packed), unusual));
}

HWY_INLINE Wide fp16_as_float(Wide half) {
  const Wide value = from_fp16(half);
  return value + hn::IfThenZeroElse(is_zero_or_denormal(value), wide(kRebias));
}

HWY_INLINE Wide add_fp16(Wide held, Wide packed, WideMask& unusual) {
  const Wide saturated = wide(0x7FFF);
  const Wide sum = add_fp32(fp16_as_float(held), fp16_as_float(packed), unusual);
  const Wide rebiased = magnitude_of(sum) - wide(kRebias);
  const Wide if_zero = hn::IfThenElseZero((held & saturated) > wide((30 << 10) - 1), saturated);
  const Wide if_tiny = hn::IfThenElse(magnitude_of(sum) == wide(0), if_zero, saturated);
  const Wide otherwise = hn::IfThenZeroElse(
      is_zero_or_denormal(rebiased), hn::Min(shift_rounding_to_even<13>(rebiased), saturated));
  return shift_down<16>(sign_of(sum)) | hn::IfThenElse(rebiased < wide(0), if_tiny, otherwise);
}

HWY_INLINE Wide add_int32(Wide held, Wide packed, WideMask& /*unusual*/) {
  const Wide addend = with_sign(hn::BroadcastSignBit(packed), magnitude_of(packed));
  const Wide value = with_sign(hn::BroadcastSignBit(held), magnitude_of(held));
  const Wide highest = wide(INT32_MAX) - hn::Max(addend, wide(0));
  const Wide lowest = wide(-INT32_MAX) - hn::Min(addend, wide(0));
  const Wide sum = hn::Min(hn::Max(value, lowest), highest) + addend;
  return sign_of(sum) | hn::Abs(sum);
}

// Returns how many bytes it has added up.
template <typename Datum, Wide (*kAdd)(Wide, Wide, WideMask&)>
HWY_INLINE size_t add_vectors(std::span<const uint8_t> held, std::span<uint8_t> packed) {
  constexpr size_t kStep = kWideLanes * sizeof(Datum);
  size_t at = 0;
  for (; at + kStep <= packed.size(); at += kStep) {
    auto* sums = reinterpret_cast<Datum*>(&packed[at]);
    WideMask unusual = hn::MaskFromVec(wide(0));
    const Wide sum =
        kAdd(load_wide(reinterpret_cast<const Datum*>(&held[at])), load_wide(sums), unusual);
    if (!hn::AllFalse(kWide, unusual)) break;
    store_wide(sum, sums);
  }
  return at;
}

inline void accumulate_lines(FormatCode format, std::span<const uint8_t> held,
                             std::span<uint8_t> packed) {
  size_t done = 0;
  switch (format) {
    case FormatCode::fp32: done = add_vectors<uint32_t, add_fp32>(held, packed); break;
    case FormatCode::bf16: done = add_vectors<uint16_t, add_bf16>(held, packed); break;
    case FormatCode::fp16: done = add_vectors<uint16_t, add_fp16>(held, packed); break;
    case FormatCode::int32: done = add_vectors<uint32_t, add_int32>(held, packed); break;
    default: break;
  }
  if (done != packed.size()) accumulate_in_l1(format, held.subspan(done), packed.subspan(done));
}

}  // namespace tensim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
