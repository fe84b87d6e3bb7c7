#include "models/tensix/dest/dest_layout.hpp"

#include "models/numeric/highway_targets.hpp"
#include "models/tensix/data_format.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/tensix/dest/dest_layout.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include "models/tensix/datum_lanes-inl.hpp"

#if TENSIM_TARGET_HAS_TWINS
HWY_BEFORE_NAMESPACE();
namespace tensim::HWY_NAMESPACE {
namespace {

template <int kExponentBits>
HWY_INLINE void lay_out_as(const SrcRow* rows, unsigned count, bool flushes, DestRow* high,
                           DestRow* low) {
  const Wide flushed_exponent = wide(flushes ? 0 : -1);
  for (unsigned row = 0; row < count; ++row) {
    for (unsigned column = 0; column < kColumns; column += kWideLanes) {
      Wide value = load_wide(&rows[row][column]);
      value = hn::IfThenZeroElse((value & wide(kExponent)) == flushed_exponent, value);
      store_wide(to_dest<kExponentBits>(value), &high[row][column]);
      if (low != nullptr) store_wide(value & wide(0xFFFF), &low[row][column]);
    }
  }
}

// BF16's high halves need only 16-bit lanes.
HWY_INLINE void lay_out_bf16(const SrcRow* rows, unsigned count, bool flushes, DestRow* high) {
  const hn::CappedTag<uint16_t, kColumns> halves;
  constexpr unsigned kLanes = hn::MaxLanes(halves);
  const auto flushed_exponent = hn::Set(halves, flushes ? 0 : 0xFFFF);
  const auto* from = reinterpret_cast<const uint16_t*>(rows);
  for (size_t at = 0; at < size_t{count} * kColumns; at += kLanes) {
    const auto value = hn::ConcatOdd(halves, hn::LoadU(halves, from + 2 * at + kLanes),
                                     hn::LoadU(halves, from + 2 * at));
    const auto exponent = hn::ShiftRight<8>(value + value);
    const auto stored = hn::Or3(value & hn::Set(halves, 0x8000),
                                hn::ShiftRight<1>(hn::ShiftLeft<9>(value)), exponent);
    hn::StoreU(hn::IfThenZeroElse(exponent == flushed_exponent, stored), halves,
               reinterpret_cast<uint16_t*>(high) + at);
  }
}

void lay_out(const SrcRow* rows, unsigned count, DestLayout layout, DestRow* high, DestRow* low) {
  if (layout.five_bit_exponent) return lay_out_as<5>(rows, count, layout.flushes, high, low);
  if (low == nullptr) return lay_out_bf16(rows, count, layout.flushes, high);
  lay_out_as<8>(rows, count, layout.flushes, high, low);
}

}  // namespace
}  // namespace tensim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace tensim {
namespace {

void reference_lay_out(const SrcRow* rows, unsigned count, DestLayout layout, DestRow* high,
                       DestRow* low) {
  for (unsigned row = 0; row < count; ++row) {
    for (unsigned column = 0; column < kColumns; ++column) {
      const uint32_t value = layout.flushes ? datum::flushed(rows[row][column]) : rows[row][column];
      high[row][column] =
          layout.five_bit_exponent ? datum::to_dest_fp16(value) : datum::to_dest_bf16(value);
      if (low != nullptr) low[row][column] = value & 0xFFFF;
    }
  }
}

}  // namespace

decltype(lay_out_for_dest) lay_out_for_dest = TENSIM_TWINS(reference_lay_out, lay_out);

}  // namespace tensim
#endif
