#include "tests/models/backend/backend_bench.hpp"
#include "tests/models/numeric/simd_targets.hpp"

namespace tensim::test {
namespace {

constexpr uint32_t kUnpackA = 0x42000000;
constexpr uint32_t kUnpackB = kUnpackA | 1U << 23;
constexpr uint32_t kRowSearch = 1U << 2;
constexpr uint32_t kNextContext = 1U << 3;
constexpr uint32_t kWithContexts = 1U << 7;
constexpr uint32_t kStepContextCounter = 1U << 13;

// Both unpackers read rows of 16 datums from kBuffer into the start of their registers.
struct UnpackBench : BackendBench {
  explicit UnpackBench(Generation chip = Generation::blackhole, FormatCode in = FormatCode::bf16,
                       std::optional<FormatCode> out = {})
      : BackendBench(chip) {
    for (const uint32_t words : {0U, section_stride()}) {
      set(cfg::THCON_SEC0_REG0_InDataFormat, in, words);
      set(cfg::THCON_SEC0_REG2_Out_data_format, out.value_or(in), words);
      set(cfg::THCON_SEC0_REG0_IsUncompressed, 1, words);
      set(cfg::THCON_SEC0_REG0_XDim, 16, words);
      set(cfg::THCON_SEC0_REG0_YDim, 4, words);
      set(cfg::THCON_SEC0_REG3_Base_address, kBuffer / 16 - 1, words);
    }
    set(cfg::UNP0_ADDR_BASE_REG_1_Base, 64 * stride_bytes_of(out.value_or(in)));
    take(0, 15);
  }

  void take(uint32_t first, uint32_t last) {
    set_x_range(AdcUser::unpacker0, first, last);
    set_x_range(AdcUser::unpacker1, first, last);
  }
  AddressChannel& input() { return misc.counters(0, AdcUser::unpacker0).channel[0]; }
  uint32_t first_datum() { return srca.read(0).row(0)[0]; }
  // The top halves of SrcA's first datums.
  Halves srca_halves(unsigned count) {
    Halves halves;
    for (unsigned i = 0; i < count; ++i) halves.push_back(srca.read(0).row(i / 16)[i % 16] >> 16);
    return halves;
  }
};

TEST_CASE("block formats expand around their shared exponent") {
  const Generation chip = GENERATE(Generation::blackhole, Generation::wormhole);
  struct Case {
    FormatCode in;
    FormatCode out;
    uint8_t exponent;
    uint8_t byte;
    uint32_t expected;
  };
  const Case test = GENERATE(values<Case>({
      {FormatCode::bfp8, FormatCode::bfp8, 127, 0x60, 0x3FC00000},
      {FormatCode::bfp8, FormatCode::bfp8, 127, 0x81, 0xBC800000},
      {FormatCode::bfp8, FormatCode::bfp8, 127, 0x80, 0xFF800000},
      {FormatCode::bfp4, FormatCode::bfp4, 128, 0x03, 0x3FC00000},
      {FormatCode::bfp4, FormatCode::bfp8, 128, 0x03, 0x3FC00000},
      {FormatCode::bfp2, FormatCode::bfp2, 126, 0x03, 0xBF000000},
      {FormatCode::bfp8a, FormatCode::bfp8a, 15, 0x60, datum::from_fp16(0x3E00)},
      {FormatCode::bfp4a, FormatCode::bfp4a, 16, 0x0B, datum::from_fp16(0xBE00)},
      {FormatCode::bfp2a, FormatCode::bfp2a, 14, 0x01, datum::from_fp16(0x3800)},
  }));
  UnpackBench bench(chip, test.in, test.out);
  bench.store(kBuffer, Bytes{test.exponent});
  bench.store(kBuffer + 16, Bytes{test.byte});
  bench.run(bench.unpacker0, kUnpackA);
  CHECK(bench.first_datum() == test.expected);
}

TEST_CASE("only Blackhole saturates BFP8a's minus zero") {
  const Generation chip = GENERATE(Generation::blackhole, Generation::wormhole);
  UnpackBench bench(chip, FormatCode::bfp8a);
  bench.store(kBuffer + 16, Bytes{0x80});
  bench.run(bench.unpacker0, kUnpackA);
  CHECK(datum::to_fp16(bench.first_datum()) == (chip == Generation::wormhole ? 0xFC00 : 0xFFFF));
}

TEST_CASE("conversions that the unpackers lack are refused") {
  SECTION("between exponent widths") {
    UnpackBench bench(Generation::blackhole, FormatCode::bfp8, FormatCode::fp16);
    CHECK_THROWS_AS(bench.run(bench.unpacker0, kUnpackA), Fault);
  }
  SECTION("FP32 into SrcA on Blackhole") {
    UnpackBench bench(Generation::blackhole, FormatCode::fp32);
    CHECK_THROWS_AS(bench.run(bench.unpacker0, kUnpackA), Fault);
  }
}

TEST_CASE("Wormhole lets a kernel unpack FP32 into SrcA") {
  UnpackBench bench(Generation::wormhole, FormatCode::fp32);
  bench.store(kBuffer, std::vector<uint32_t>{0x3FFFFFFF});
  bench.run(bench.unpacker0, kUnpackA);
  CHECK(bench.first_datum() == 0x3FFFE000);
}

TEST_CASE("upsampling puts zeros or gaps after each datum") {
  const bool interleave = GENERATE(false, true);
  UnpackBench bench;
  bench.srca.modify(0).fill(0x12340000);
  bench.store(kBuffer, Halves{1, 2});
  bench.set(cfg::THCON_SEC0_REG2_Upsample_rate, 2);
  bench.set(cfg::THCON_SEC0_REG2_Upsample_and_interleave, interleave);
  bench.take(0, 1);
  bench.run(bench.unpacker0, kUnpackA);
  const uint16_t gap = interleave ? 0x1234 : 0;
  CHECK(bench.srca_halves(9) == Halves{1, gap, gap, gap, 2, gap, gap, gap, 0x1234});
}

TEST_CASE("the column shift drops the first columns of every row") {
  UnpackBench bench;
  bench.store(kBuffer, ramp(32, 100));
  bench.set(cfg::THCON_SEC0_REG2_Shift_amount_cntx0, 14);
  bench.take(0, 31);
  bench.run(bench.unpacker0, kUnpackA);
  Halves expected(32);
  expected[0] = 114;
  expected[1] = 115;
  expected[16] = 130;
  expected[17] = 131;
  CHECK(bench.srca_halves(32) == expected);
}

TEST_CASE("compressed rows expand their runs of zeros") {
  UnpackBench bench(GENERATE(Generation::blackhole, Generation::wormhole));
  bench.srca.modify(0).fill(0x12340000);
  bench.set(cfg::THCON_SEC0_REG0_IsUncompressed, 0);
  // Row 1 is stored datums 31 to 33, so it spans two groups: 7 and 2 zeros, 8 and 11 zeros, 9.
  constexpr uint32_t kGroups = kBuffer + 16;
  bench.store(kBuffer, Halves{0, 31, 34, 35, 36});
  bench.store(kGroups + 62, Halves{7});
  bench.store(kGroups + 64 + 15, Bytes{0x20});
  bench.store(kGroups + 80, Halves{8, 9, 10});
  bench.store(kGroups + 80 + 64, Bytes{0x0B, 0x01});
  bench.input().y.set(1);

  SECTION("a whole row") {
    bench.run(bench.unpacker0, kUnpackA);
    CHECK(bench.srca_halves(17) == Halves{7, 0, 0, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 9, 0x1234});
  }
  SECTION("part of a row") {
    bench.take(2, 4);
    bench.run(bench.unpacker0, kUnpackA);
    CHECK(bench.srca_halves(4) == Halves{0, 8, 0, 0x1234});
  }
  SECTION("a search from row Y to row X") {
    bench.input().x.set(2);
    bench.run(bench.unpacker0, kUnpackA | kRowSearch);
    const Halves found = bench.srca_halves(19);
    CHECK(Halves(found.begin() + 15, found.end()) == Halves{9, 10, 0, 0x1234});
  }
}

TEST_CASE("a row search takes whole blobs") {
  UnpackBench bench;
  bench.store(kBuffer, ramp(96, 100));
  bench.set(cfg::THCON_SEC0_REG0_XDim, 96);
  bench.set(cfg::THCON_SEC0_REG0_BlobsPerXYPlane, 3);
  bench.set(cfg::THCON_SEC0_REG0_BlobsYStartLow, 0x420);
  const unsigned last_blob = GENERATE(1, 2);
  bench.input().y.set(1);
  bench.input().x.set(last_blob);
  bench.run(bench.unpacker0, kUnpackA | kRowSearch);
  Halves expected = ramp(32 * last_blob, 132);
  expected.resize(80);
  CHECK(bench.srca_halves(80) == expected);
}

TEST_CASE("the context counter goes round the contexts in use") {
  UnpackBench bench(GENERATE(Generation::blackhole, Generation::wormhole));
  const uint32_t section = bench.section_stride();
  bench.set(cfg::THCON_SEC0_REG2_Context_count, 1, section);
  bench.set(cfg::THCON_SEC0_REG2_Disable_zero_compress_cntx0, 1, section);
  bench.set(cfg::THCON_SEC0_REG2_Disable_zero_compress_cntx1, 1, section);
  bench.set(cfg::THCON_SEC0_REG3_Base_cntx1_address, 2 * kBuffer / 16 - 1, section);
  bench.store(kBuffer, Halves{10});
  bench.store(2 * kBuffer, Halves{11});
  const auto next = [&] {
    bench.run(bench.unpacker1, kUnpackB | kWithContexts | kNextContext);
    return bench.srcb.read(0).row(0)[0] >> 16;
  };
  CHECK(Halves{uint16_t(next()), uint16_t(next()), uint16_t(next())} == Halves{10, 11, 10});
  bench.run(bench.unpacker1, kUnpackB | kStepContextCounter);
  CHECK(next() == 10);
}

TEST_CASE("Wormhole's unpackers read at their throttle, and halve it when they contend") {
  const unsigned throttle = GENERATE(0, 1, 2);
  const bool both = GENERATE(false, true);
  UnpackBench bench(Generation::wormhole);
  bench.set(cfg::THCON_SEC0_REG2_Throttle_mode, throttle);
  bench.set(cfg::THCON_SEC1_REG2_Throttle_mode, throttle);
  bench.take(0, 255);
  bench.set_x_range(AdcUser::unpacker1, 0, 1023);
  if (both) bench.issue(bench.unpacker1, kUnpackB);
  bench.run(bench.unpacker0, kUnpackA);
  CHECK(bench.unpacker0.busy_cycles() == 512 / (16U << throttle) * (both && throttle > 0 ? 2 : 1));
}

TEST_CASE("Blackhole's unpacker takes time to restart after a wait for its bank") {
  const auto [chip, cycles] = GENERATE(
      table<Generation, unsigned>({{Generation::blackhole, 8}, {Generation::wormhole, 1}}));
  UnpackBench bench(chip);
  bench.store(kBuffer, Halves{0x3F80});
  bench.srca.give_away(SrcSide::unpacker);
  bench.issue(bench.unpacker0, kUnpackA);
  bench.idle(40);
  bench.srca.give_away(SrcSide::matrix);
  bench.idle(cycles - 1);
  CHECK(bench.first_datum() == 0);
  bench.idle();
  CHECK(bench.first_datum() == 0x3F800000);
}

TEST_CASE("It also restarts if it loses its bank in the middle of an UNPACR") {
  on_every_target([] {
    UnpackBench bench;
    bench.take(0, 255);
    bench.issue(bench.unpacker0, kUnpackA);
    while (bench.unpacker0.busy_cycles() == 0) bench.idle();
    bench.srca.give_away(SrcSide::unpacker);
    bench.idle(20);
    bench.srca.give_away(SrcSide::matrix);
    bench.idle(7);
    CHECK(bench.unpacker0.busy_cycles() == 1);
    bench.idle(4);
    CHECK(bench.unpacker0.busy_cycles() == 4);
  });
}

TEST_CASE("Wormhole's UNPACR_NOP clears one bank or both, and hands over") {
  UnpackBench bench(Generation::wormhole);
  const bool both = GENERATE(false, true);
  bench.run(bench.unpacker0, wormhole_op::UNPACR_NOP(0, both ? 0xD : 0x5));
  CHECK(bench.srca.read(0).row(63)[15] == datum::kSrcBits);
  CHECK(bench.srca.read(1).row(63)[15] == (both ? datum::kSrcBits : 0));
  CHECK(bench.srca.owned_by(SrcSide::matrix, SrcSide::matrix));
  bench.run(bench.unpacker0, wormhole_op::UNPACR_NOP(0, 7));
  CHECK_FALSE(bench.srca.owned_by(SrcSide::matrix, SrcSide::matrix));
}

}  // namespace
}  // namespace tensim::test
