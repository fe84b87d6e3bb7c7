// The twin of pack_conversion.cpp, on Highway.
#include "models/tensix/pack/row_packer.hpp"

#include <cstring>

#include "models/numeric/highway_targets.hpp"
#include "models/tensix/dest/dest_mapping.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/tensix/pack/row_packer.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include "models/tensix/datum_lanes-inl.hpp"
#include "models/tensix/pack/l1_adders-inl.hpp"

#if TENSIM_TARGET_HAS_TWINS
HWY_BEFORE_NAMESPACE();
namespace tensim::HWY_NAMESPACE {
namespace {

using HalfTag = hn::CappedTag<int16_t, kColumns>;
using Half = hn::Vec<HalfTag>;
constexpr HalfTag kHalves;

HWY_INLINE Wide read_dest(DestReading reading, const DestRow* row, unsigned column) {
  const Wide high = load_wide(&row[0][column]);
  switch (reading) {
    case DestReading::opaque: return high;
    case DestReading::fp16: return from_dest<5>(high);
    case DestReading::bf16: return from_dest<8>(high);
    default: return from_dest<8>(high) | load_wide(&row[kLowHalfDistance][column]);
  }
}

HWY_INLINE Wide to_8_bits(const PackConversion& conversion, Wide value) {
  const Wide largest = wide(conversion.int8_is_unsigned ? 255 : 127);
  const Wide sign = value & wide(conversion.int8_is_unsigned ? 0 : kSign);
  if (conversion.raw) return hn::OrAnd(sign, value, largest);
  const auto sum =
      hn::BitCast(kUnsigned, magnitude_of(value) + wide(1U << conversion.integer_shift >> 1));
  const Wide magnitude =
      hn::Min(hn::BitCast(kWide, hn::ShiftRightSame(sum, conversion.integer_shift)), largest);
  return conversion.int8_is_unsigned ? hn::IfThenZeroElse(value < wide(0), magnitude)
                                     : sign | magnitude;
}

HWY_INLINE Wide convert_early(const RowPacker& packer, Wide value) {
  using enum EarlyConversion::Kind;
  const EarlyConversion& early = packer.early;
  const Wide kept = wide(~0U << (23 - early.mantissa_bits));
  switch (early.kind) {
    case round: {
      if (early.flushes_first) value = flushed(value);
      const Wide half = wide(1U << (22 - early.mantissa_bits));
      const Wide magnitude = hn::Min(magnitude_of(value), wide(early.limit)) + half;
      return flushed(hn::OrAnd(sign_of(value), magnitude, kept));
    }
    case truncate: return value & kept;
    case narrow: return narrow_exponent(value);
    case integer: return to_8_bits(packer.conversion, value);
    default: return value;
  }
}

HWY_INLINE Wide mask_edges(const PackConversion& conversion, uint16_t mask, unsigned column,
                           Wide value) {
  const Wide own_bit = hn::Shl(wide(1), hn::Iota(kWide, static_cast<int32_t>(column)));
  return hn::IfThenElse((wide(mask) & own_bit) == wide(0), wide(conversion.masked_value()), value);
}

HWY_INLINE Wide apply_relu(const PackConversion& conversion, Wide value) {
  const Wide sign = wide(conversion.intermediate == FormatCode::int16 ? 0x8000 : kSign);
  value = hn::IfThenElseZero((value & sign) == wide(0), value);
  if (conversion.relu == Relu::plain) return value;
  const Wide threshold = wide(conversion.widened_relu_threshold());
  if (conversion.relu == Relu::above_threshold) return hn::IfThenElseZero(value > threshold, value);
  const Wide seen = wide(conversion.intermediate == FormatCode::fp32 ? kBf16Bits : ~0U);
  return hn::IfThenElse((value & seen) > threshold, threshold, value);
}

HWY_INLINE Wide to_e4m3(Wide value) {
  const Wide magnitude = (shift_down<20>(value) & wide(0xFF)) - wide(8 << 3);
  return hn::OrAnd(hn::IfThenElseZero(magnitude > wide(7), hn::Min(magnitude, wide(0x7F))),
                   shift_down<24>(value), wide(0x80));
}

HWY_INLINE Wide convert_late(const LateConversion& late, Wide value) {
  using enum LateConversion::Encoding;
  if (late.exponent_threshold != 0)
    value = hn::IfThenZeroElse(exponent_of(value) < wide(late.exponent_threshold), value);
  if (late.narrows) value = narrow_exponent(value);
  if (late.widens) value = value + hn::IfThenZeroElse(is_zero_or_denormal(value), wide(kRebias));
  if (late.flushes) value = flushed(value);
  switch (late.encoding) {
    case unchanged: return value;
    case bf16: return shift_down<16>(value);
    case tf32: return value & wide(kSrcBits);
    case fp16: return to_fp16(value);
    case e5m2: return shift_down<8>(to_fp16(value));
    case e4m3: return to_e4m3(value);
    default: return hn::OrAnd(value & wide(0xFF), shift_down<24>(value), wide(0x80));
  }
}

using RowLanes = std::array<Wide, kColumns / kWideLanes>;

template <unsigned kWidth>
HWY_INLINE uint8_t store_block(const RowLanes& row, uint8_t* bytes) {
  Wide shared = wide(0);
  for (const Wide& value : row) shared = hn::Max(shared, exponent_of(value));
  shared = hn::MaxOfLanes(kWide, shared);
  std::array<uint8_t, kColumns> datums;
  for (unsigned part = 0; part < row.size(); ++part) {
    const Wide exponent = exponent_of(row[part]);
    const Wide significand = hn::OrAnd(hn::IfThenElseZero(exponent > wide(0), wide(0x80 << 7)),
                                       shift_down<9>(row[part]), wide(0x7F << 7));
    const Wide rounded = shift_down<8>(scale_down(significand, shared - exponent) + wide(0x80));
    const Wide magnitude = shift_down<8 - kWidth>(hn::Min(rounded, wide(127)));
    const Wide datum = shift_down<32 - kWidth>(sign_of(row[part])) | magnitude;
    store_wide(hn::IfThenElseZero(magnitude > wide(0), datum),
               (kWidth == 8 ? bytes : datums.data()) + part * kWideLanes);
  }
  if constexpr (kWidth < 8) {
    uint64_t packed = 0;
    for (unsigned i = 0; i < kColumns; ++i) packed |= uint64_t{datums[i]} << i * kWidth;
    std::memcpy(bytes, &packed, kColumns * kWidth / 8);
  }
  return static_cast<uint8_t>(hn::GetLane(shared));
}

template <typename Datum>
HWY_INLINE uint8_t store_datums(const RowLanes& row, uint8_t* bytes) {
  for (unsigned part = 0; part < row.size(); ++part) {
    store_wide(row[part] & wide(Datum(~0U)), reinterpret_cast<Datum*>(bytes) + part * kWideLanes);
  }
  return 0;
}

// Any conversion. Each branch goes the same way for row after row.
uint8_t pack_any_row(const RowPacker& packer, const DestRow* row, uint16_t edge_mask,
                     uint8_t* bytes, DestRow* largest) {
  const PackConversion& conversion = packer.conversion;
  RowLanes values;
  HWY_UNROLL(2)
  for (unsigned column = 0; column < kColumns; column += kWideLanes) {
    Wide value = convert_early(packer, read_dest(packer.early.reading, row, column));
    if (edge_mask != kNoEdges) value = mask_edges(conversion, edge_mask, column, value);
    if (conversion.relu != Relu::off) value = apply_relu(conversion, value);
    if (largest != nullptr) {
      const Wide exponent =
          conversion.intermediate == FormatCode::int16 ? value & wide(0xFF) : exponent_of(value);
      store_wide(hn::Max(exponent, load_wide(&(*largest)[column])), &(*largest)[column]);
    }
    values[column / kWideLanes] = convert_late(packer.late, value);
  }
  switch (packer.row_bytes * 8 / kColumns) {
    case 32: return store_datums<uint32_t>(values, bytes);
    case 16: return store_datums<uint16_t>(values, bytes);
    case 8:
      return packer.shares_exponent ? store_block<8>(values, bytes)
                                    : store_datums<uint8_t>(values, bytes);
    case 4: return store_block<4>(values, bytes);
    default: return store_block<2>(values, bytes);
  }
}

// A 16-bit float that keeps its format needs only 16-bit lanes. Rounding it changes nothing but
// denormals and BF16's NaNs.
template <int kExponentBits, bool kRounds>
uint8_t pack_same_row(const RowPacker& packer, const DestRow* row, uint16_t edge_mask,
                      uint8_t* bytes, DestRow* largest) {
  if (edge_mask != kNoEdges) return pack_any_row(packer, row, edge_mask, bytes, largest);
  constexpr int16_t kField = (1 << kExponentBits) - 1;
  for (unsigned column = 0; column < kColumns; column += hn::MaxLanes(kHalves)) {
    const Half stored = hn::LoadU(kHalves, reinterpret_cast<const int16_t*>(row) + column);
    const Half sign = stored & hn::Set(kHalves, INT16_MIN);
    const Half exponent = stored & hn::Set(kHalves, kField);
    Half mantissa = hn::ShiftRight<kExponentBits>(stored ^ sign);
    if (kRounds && kExponentBits == 8)
      mantissa = hn::IfThenZeroElse(exponent == hn::Set(kHalves, kField), mantissa);
    Half value = hn::Or3(sign, hn::ShiftLeft<15 - kExponentBits>(exponent), mantissa);
    if (kRounds) value = hn::IfThenZeroElse(exponent == hn::Zero(kHalves), value);
    hn::StoreU(value, kHalves, reinterpret_cast<int16_t*>(bytes) + column);
    if (largest == nullptr) continue;
    int16_t* so_far = reinterpret_cast<int16_t*>(largest) + column;
    hn::StoreU(hn::Max(exponent, hn::LoadU(kHalves, so_far)), kHalves, so_far);
  }
  return 0;
}

template <RowPacker::Function* kPackRow>
[[gnu::flatten]] void pack_several(const RowPacker& packer, const DestRow* const* rows,
                                   unsigned count, uint8_t* bytes, uint8_t* exponents) {
  const uint32_t row_bytes = packer.row_bytes;
  for (unsigned i = 0; i < count; ++i, bytes += row_bytes)
    exponents[i] = kPackRow(packer, rows[i], kNoEdges, bytes, nullptr);
}

template <RowPacker::Function* kPackRow>
constexpr RowPacker::Functions kFunctions = {kPackRow, pack_several<kPackRow>};

RowPacker::Functions choose(const PackConversion& conversion) {
  if (conversion.stochastic_early || conversion.stochastic_blocks) return {};
  if (conversion.dest_32b || conversion.intermediate != conversion.out ||
      conversion.round_to_tf32 || conversion.relu != Relu::off ||
      conversion.exponent_threshold != 0) {
    return kFunctions<pack_any_row>;
  }
  if (conversion.out == FormatCode::bf16)
    return conversion.raw ? kFunctions<pack_same_row<8, false>>
                          : kFunctions<pack_same_row<8, true>>;
  if (conversion.out == FormatCode::fp16)
    return conversion.raw ? kFunctions<pack_same_row<5, false>>
                          : kFunctions<pack_same_row<5, true>>;
  return kFunctions<pack_any_row>;
}

}  // namespace
}  // namespace tensim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace tensim {
namespace {

constexpr Twins<RowPacker::Functions(const PackConversion&)> kChooseRowPacker =
    TENSIM_TWINS([](const PackConversion&) { return RowPacker::Functions{}; }, choose);

}  // namespace

RowPacker::RowPacker(const PackConversion& conversion)
    : functions(kChooseRowPacker(conversion)),
      row_bytes(kColumns * traits_of(conversion.out).bits / 8),
      shares_exponent(traits_of(conversion.out).shares_exponent),
      conversion(conversion),
      early(conversion.early()),
      late(conversion.late()) {}

decltype(accumulate_lines_in_l1) accumulate_lines_in_l1 =
    TENSIM_TWINS(accumulate_in_l1, accumulate_lines);

}  // namespace tensim
#endif
