// The vectorised conversions equal their references, for every pairing of formats.
#include <random>

#include "models/common/fault.hpp"
#include "models/tensix/dest/dest_layout.hpp"
#include "models/tensix/pack/l1_accumulate.hpp"
#include "models/tensix/pack/row_packer.hpp"
#include "models/tensix/unpack/unpack_conversion.hpp"
#include "tests/models/backend/backend_bench.hpp"
#include "tests/models/numeric/simd_targets.hpp"

namespace tensim::test {
namespace {

// Uniform bytes would seldom make a zero, a tie, a carry or an end of the exponent's range.
template <typename Array>
Array edgy(std::mt19937& random) {
  constexpr std::array<uint8_t, 8> kEdges = {0, 0, 0xFF, 0x7F, 0x80, 0x1F, 0x70, 0x01};
  std::array<uint8_t, sizeof(Array)> bytes;
  for (uint8_t& byte : bytes) {
    const auto draw = static_cast<uint32_t>(random());
    byte = bit(draw, 0) ? draw >> 8 : kEdges[draw >> 8 & 7];
  }
  return std::bit_cast<Array>(bytes);
}

template <typename Validate>
bool exists(Validate validate) {
  try {
    validate();
    return true;
  } catch (const Fault&) {
    return false;
  }
}

SrcBlock unpacked(const UnpackConversion& conversion, bool to_dest, const uint8_t* bytes,
                  const uint8_t* exponents) {
  SrcBlock rows;
  if (RowUnpacker* unpack = choose_row_unpacker(conversion, to_dest)) {
    unpack(bytes, exponents, kBlockRows, rows.data());
    return rows;
  }
  REQUIRE(uses_references());
  const unsigned width = traits_of(conversion.in).bits;
  for (unsigned row = 0; row < kBlockRows; ++row) {
    extract_datums(bytes + row * kColumns * width / 8, 0, width, kColumns, rows[row]);
    conversion.apply(rows[row], exponents[row]);
    for (uint32_t& value : rows[row]) value &= to_dest ? ~0U : datum::kSrcBits;
  }
  return rows;
}

TEST_CASE("unpacking whole rows equals the reference") {
  std::mt19937 random(1);
  for (unsigned pairing = 0; pairing < 256; ++pairing) {
    for (unsigned flags = 0; flags < 32; ++flags) {
      const UnpackConversion conversion{FormatCode(pairing / 16),
                                        FormatCode(pairing % 16),
                                        Generation(flags % 2),
                                        bit(flags, 1),
                                        bit(flags, 2),
                                        bit(flags, 3)};
      const bool to_dest = bit(flags, 4);
      if (!exists([&] { conversion.validate(to_dest); })) continue;
      CAPTURE(pairing, flags);
      const auto bytes = edgy<std::array<uint8_t, sizeof(SrcBlock)>>(random);
      const auto exponents = edgy<std::array<uint8_t, kBlockRows>>(random);
      require_same_on_every_target(
          [&] { return unpacked(conversion, to_dest, bytes.data(), exponents.data()); });
    }
  }
}

TEST_CASE("laying rows out for DEST equals the reference") {
  std::mt19937 random(2);
  for (unsigned trial = 0; trial < 32; ++trial) {
    const auto rows = edgy<SrcBlock>(random);
    require_same_on_every_target([&] {
      DestBlock block{};
      lay_out_for_dest(rows.data(), 1 + trial / 4, {bit(trial, 0), bit(trial, 1)},
                       block.high.data(), block.low.data());
      return std::pair(block.high, block.low);
    });
  }
}

// The row's bytes, its shared exponent, and the largest exponent after ReLU.
Bytes packed(const PackConversion& conversion, const DestRow* stored, uint16_t edge_mask) {
  const RowPacker pack(conversion);
  Bytes bytes(pack.row_bytes);
  DestRow largest{};
  uint8_t shared = 0;
  if (pack) {
    shared = pack(stored, edge_mask, bytes.data(), &largest);
  } else {
    Noise unused;
    PackRow row = conversion.from_dest(stored, edge_mask, unused);
    const unsigned shift = conversion.intermediate == FormatCode::int16 ? 0 : 23;
    for (unsigned i = 0; i < kColumns; ++i) largest[i] = bits(row[i], shift, 8);
    conversion.finish(row);
    const unsigned width = traits_of(conversion.out).bits;
    if (pack.shares_exponent) shared = share_exponent(row, kColumns, width, nullptr);
    for (unsigned i = 0; i < kColumns * width; ++i) {
      bytes[i / 8] |= bits(row[i / width], i % width, 1) << i % 8;
    }
  }
  bytes.push_back(shared);
  bytes.insert(bytes.end(), largest.begin(), largest.end());
  return bytes;
}

TEST_CASE("packing whole rows equals the reference") {
  std::mt19937 random(3);
  const auto sometimes = [&](uint32_t bound) { return random() % 3 == 0 ? random() % bound : 0; };
  for (unsigned pairing = 0; pairing < 512; ++pairing) {
    PackConversion conversion{bit(pairing, 8), FormatCode(pairing / 16 % 16),
                              FormatCode(pairing % 16)};
    if (!exists([&] { conversion.validate(); })) continue;
    for (unsigned trial = 0; trial < (conversion.intermediate == conversion.out ? 200 : 40);
         ++trial) {
      conversion.raw = random() % 2 != 0;
      conversion.round_to_tf32 = sometimes(2) != 0;
      conversion.int8_is_unsigned = conversion.fp8_is_e4m3 = random() % 2 != 0;
      conversion.integer_shift = random() % 32;
      conversion.mask_to_minus_infinity = random() % 2 != 0;
      conversion.relu = Relu(sometimes(traits_of(conversion.intermediate).integer ? 2 : 4));
      conversion.relu_threshold = random() % 0x8000;
      conversion.exponent_threshold = sometimes(256);
      const auto edge_mask = static_cast<uint16_t>(~sometimes(0x10000));
      auto stored = edgy<std::array<DestRow, kLowHalfDistance + 1>>(random);
      // A block keeps only datums whose exponents lie near its largest.
      if (trial % 2 == 0) {
        const uint32_t high_bits = random() & 0xF8;
        for (uint16_t& value : stored[0]) value = (value & 0xFF07) | high_bits;
      }
      CAPTURE(pairing, trial);
      require_same_on_every_target([&] { return packed(conversion, stored.data(), edge_mask); });
    }
  }
}

TEST_CASE("L1's vectorised adders equal the reference") {
  const FormatCode format =
      GENERATE(FormatCode::fp32, FormatCode::bf16, FormatCode::fp16, FormatCode::int32);
  using Lines = std::array<uint8_t, 5 * kLineBytes>;
  std::mt19937 random(4);
  for (unsigned trial = 0; trial < 1000; ++trial) {
    const auto held = edgy<Lines>(random);
    auto addends = edgy<Lines>(random);
    // Like magnitudes, which cancel and carry.
    for (size_t i = 0; trial % 2 == 0 && i < held.size(); ++i) {
      addends[i] = held[i] ^ (addends[i] & 0x81);
    }
    require_same_on_every_target([&] {
      Lines sums = addends;
      accumulate_lines_in_l1(format, held, sums);
      return sums;
    });
  }
}

}  // namespace
}  // namespace tensim::test
