// The twins of unpack_conversion.cpp, for whole rows.
#include "models/common/bits.hpp"
#include "models/numeric/highway_targets.hpp"
#include "models/tensix/unpack/unpack_conversion.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/tensix/unpack/row_unpackers.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include "models/tensix/datum_lanes-inl.hpp"

#if TENSIM_TARGET_HAS_TWINS
HWY_BEFORE_NAMESPACE();
namespace tensim::HWY_NAMESPACE {
namespace {

// ---- Formats in which each datum stands alone ----

HWY_INLINE Wide unchanged(Wide raw) { return raw; }
HWY_INLINE Wide to_src_bits(Wide raw) { return raw & wide(kSrcBits); }
HWY_INLINE Wide from_bf16(Wide raw) { return hn::ShiftLeft<16>(raw); }
HWY_INLINE Wide fp32_to_bf16(Wide raw) { return flushed_keeping_sign(raw & wide(kBf16Bits)); }
HWY_INLINE Wide from_wormhole_fp8(Wide byte) { return from_fp16(hn::ShiftLeft<8>(byte)); }

HWY_INLINE Wide if_largest(Wide byte, uint32_t value) {
  return hn::IfThenElseZero((byte & wide(0x7F)) == wide(0x7F), wide(value));
}

HWY_INLINE Wide from_e5m2(Wide byte) {
  return from_fp16(hn::ShiftLeft<8>(byte) | if_largest(byte, 0xFF));
}

HWY_INLINE Wide from_e4m3(Wide byte) {
  const Wide rebias = hn::IfThenZeroElse((byte & wide(0x78)) == wide(0), wide(8 << 10));
  const Wide magnitude = (hn::ShiftLeft<7>(byte & wide(0x7F)) | if_largest(byte, 0x7F)) + rebias;
  return from_fp16(hn::ShiftLeft<8>(byte & wide(0x80)) | magnitude);
}

template <uint32_t kSignBit>
HWY_INLINE Wide from_int8(Wide byte) {
  const Wide magnitude = byte & wide(0xFF - kSignBit);
  return from_fp16(hn::Or3(hn::ShiftLeft<8>(byte & wide(kSignBit)), magnitude,
                           hn::IfThenElseZero(magnitude > wide(0), wide(16 << 10))));
}

template <typename Raw, Wide (*kConvert)(Wide)>
void unpack_rows(const uint8_t* bytes, const uint8_t* /*exponents*/, unsigned rows, SrcRow* out) {
  for (unsigned row = 0; row < rows; ++row) {
    const Raw* raw = reinterpret_cast<const Raw*>(bytes) + row * kColumns;
    for (unsigned column = 0; column < kColumns; column += kWideLanes) {
      store_wide(kConvert(load_wide(raw + column)), &out[row][column]);
    }
  }
}

// ---- Block formats ----

// Each datum at the top of a byte.
template <unsigned kWidth>
HWY_INLINE Wide load_mantissas(const uint8_t* row, unsigned column) {
  if constexpr (kWidth == 8) return load_wide(row + column);
  const Wide first_bit = hn::Iota(kWide, static_cast<int32_t>(column)) * wide(kWidth);
  Wide word = wide(load_as<uint32_t>(row));
  if constexpr (kWidth == 4)
    word = hn::IfThenElse(first_bit < wide(32), word, wide(load_as<uint32_t>(row + 4)));
  return hn::ShiftLeft<8 - kWidth>(hn::Shr(word, first_bit & wide(31))) &
         wide(0xFF << (8 - kWidth) & 0xFF);
}

// Unless `kSaturated` is zero, it stands in for minus zero and for the largest magnitude.
template <unsigned kWidth, uint32_t kMagnitudeBits, uint32_t kSaturated>
void unpack_blocks(const uint8_t* bytes, const uint8_t* exponents, unsigned rows, SrcRow* out) {
  constexpr uint32_t kExponentOfTopBit = 127 + 6;
  constexpr uint32_t kLargest = 0x7F >> (8 - kWidth) << (8 - kWidth);
  constexpr uint32_t kMinusZero = kSaturated != 0 ? kSaturated : kExponent & kMagnitudeBits;
  for (unsigned row = 0; row < rows; ++row) {
    const Wide scale = wide((exponents[row] - kExponentOfTopBit) << 23);
    for (unsigned column = 0; column < kColumns; column += kWideLanes) {
      const Wide byte = load_mantissas<kWidth>(bytes + row * kColumns * kWidth / 8, column);
      const Wide top = hn::ShiftLeft<24>(byte);
      const Wide mantissa = byte & wide(0x7F);
      Wide magnitude = hn::IfThenElse(
          mantissa == wide(0), hn::BroadcastSignBit(top) & wide(kMinusZero),
          (as_bits(hn::ConvertTo(kFloats, mantissa)) + scale) & wide(kMagnitudeBits));
      if (kSaturated != 0 && exponents[row] == 31)
        magnitude = hn::IfThenElse(mantissa == wide(kLargest), wide(kSaturated), magnitude);
      store_wide(sign_of(top) | magnitude, &out[row][column]);
    }
  }
}

template <unsigned kWidth>
RowUnpacker* block_unpacker(const UnpackConversion& conversion) {
  if (!traits_of(conversion.in).five_bit_exponent) return unpack_blocks<kWidth, kMagnitude, 0>;
  if (conversion.chip == Generation::wormhole) return unpack_blocks<kWidth, kLargestFp16, 0>;
  if constexpr (kWidth == 4) {
    if (conversion.bfp4_at_full_rate)
      return unpack_blocks<4, kLargestFp16, datum::from_fp16(0x7F80)>;
  }
  return unpack_blocks<kWidth, kLargestFp16, kLargestFp16>;
}

RowUnpacker* choose(const UnpackConversion& conversion, bool to_dest) {
  switch (conversion.in) {
    case FormatCode::fp32:
      if (conversion.out == FormatCode::fp16) return unpack_rows<uint32_t, narrow_exponent>;
      if (conversion.out == FormatCode::bf16) return unpack_rows<uint32_t, fp32_to_bf16>;
      [[fallthrough]];
    case FormatCode::tf32:
    case FormatCode::int32:
      return to_dest ? unpack_rows<uint32_t, unchanged> : unpack_rows<uint32_t, to_src_bits>;
    case FormatCode::bf16: return unpack_rows<uint16_t, from_bf16>;
    case FormatCode::fp16: return unpack_rows<uint16_t, from_fp16>;
    case FormatCode::int16: return unpack_rows<uint16_t, from_dest<8>>;
    case FormatCode::fp8:
      if (conversion.chip == Generation::wormhole) return unpack_rows<uint8_t, from_wormhole_fp8>;
      return conversion.fp8_is_e4m3 ? unpack_rows<uint8_t, from_e4m3>
                                    : unpack_rows<uint8_t, from_e5m2>;
    case FormatCode::int8:
      return conversion.int8_is_unsigned ? unpack_rows<uint8_t, from_int8<0>>
                                         : unpack_rows<uint8_t, from_int8<0x80>>;
    case FormatCode::bfp8:
    case FormatCode::bfp8a: return block_unpacker<8>(conversion);
    case FormatCode::bfp4:
    case FormatCode::bfp4a: return block_unpacker<4>(conversion);
    case FormatCode::bfp2:
    case FormatCode::bfp2a: return block_unpacker<2>(conversion);
  }
  return nullptr;
}

}  // namespace
}  // namespace tensim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace tensim {

decltype(choose_row_unpacker) choose_row_unpacker =
    TENSIM_TWINS([](const UnpackConversion&, bool) -> RowUnpacker* { return nullptr; }, choose);

}  // namespace tensim
#endif
