#include "models/tensix/pack/pack_context.hpp"
#include "tests/models/backend/backend_bench.hpp"

namespace tensim::test {
namespace {

// Packs rows of 16 datums to kBuffer. Wormhole's packer i reads from row 16 * i, and writes
// kBuffer * i further on.
struct PackBench : BackendBench {
  explicit PackBench(Generation chip, FormatCode middle = FormatCode::bf16,
                     std::optional<FormatCode> out = {})
      : BackendBench(chip) {
    set(cfg::ALU_FORMAT_SPEC_REG2_Dstacc, middle);
    set(cfg::PCK_EDGE_OFFSET_SEC0_mask, 0xFFFF);
    for (unsigned index = 0; index < 4; ++index) {
      const PackerConfig view(config.state(), 0);
      const uint32_t words = PackContext(view, index).words();
      set(cfg::THCON_SEC0_REG1_Disable_zero_compress, 1, words);
      set(cfg::THCON_SEC0_REG1_In_data_format, middle, words);
      set(cfg::THCON_SEC0_REG1_Out_data_format, out.value_or(middle), words);
      set(cfg::THCON_SEC0_REG1_Exp_section_size, 1, words);
      set(cfg::THCON_SEC0_REG1_L1_Dest_addr, kBuffer * (index + 1) / 16 - 1, words);
      set(cfg::DEST_TARGET_REG_CFG_PACK_SEC0_Offset, 16 * index, index);
    }
    set_x_range(AdcUser::packer, 0, 15);
  }

  static uint32_t pacr(unsigned mask, bool last = true) {
    return wormhole_op::PACR(0, 0, mask, 0, 0, 0, last);
  }
  // The mask names one interface on Blackhole, and one packer on Wormhole.
  void pack_row() { run(*packers, pacr(1)); }
};

TEST_CASE("each of Wormhole's packers takes its own run, at 16 bytes a cycle") {
  PackBench bench(Generation::wormhole);
  bench.fill_dest(0, ramp(1024));
  bench.set_x_range(AdcUser::packer, 0, 255);
  bench.run(*bench.packers, PackBench::pacr(0b1100));
  CHECK(bench.load(2 * kBuffer, 256) == Halves(256));
  CHECK(bench.load(3 * kBuffer, 256) == ramp(256, kOneBf16 + 512));
  CHECK(bench.load(4 * kBuffer, 256) == ramp(256, kOneBf16 + 768));
  CHECK(bench.packers->busy_cycles() == 32);
  CHECK_THROWS_AS(bench.run(*bench.packers, PackBench::pacr(0b0101)), Fault);
}

TEST_CASE("a Wormhole packer holds a partial line until the tile ends") {
  PackBench bench(Generation::wormhole);
  bench.fill_dest(0, ramp(32));
  bench.store(kBuffer, Halves(24, 0xAAAA));
  bench.set(cfg::PCK0_ADDR_CTRL_XY_REG_0_Xstride, 2);
  bench.set_x_range(AdcUser::packer, 11, 20);
  bench.run(*bench.packers, PackBench::pacr(1, false));
  Halves expected = ramp(8, kOneBf16 + 11);
  expected.resize(24, 0xAAAA);
  CHECK(bench.load(kBuffer, 24) == expected);

  bench.run(*bench.packers, wormhole_op::PACR(0, 0, 1, 0, 0, 1, 0));
  expected = ramp(10, kOneBf16 + 11);
  expected.resize(16, 0);
  expected.resize(24, 0xAAAA);
  CHECK(bench.load(kBuffer, 24) == expected);
}

TEST_CASE("downsampling keeps the datums of its mask") {
  PackBench bench(Generation::wormhole);
  bench.fill_dest(0, ramp(32, 0x4000));
  bench.set(cfg::THCON_SEC0_REG1_Downsample_mask, 0x8003);
  bench.set_x_range(AdcUser::packer, 0, 31);
  bench.pack_row();
  CHECK(bench.load(kBuffer, 7) == Halves{0x4000, 0x4001, 0x400F, 0x4010, 0x4011, 0x401F, 0});
}

TEST_CASE("Wormhole's edge masks follow the row within the tile") {
  PackBench bench(Generation::wormhole);
  bench.fill_dest(0, Halves(48, kOneBf16));
  bench.set(cfg::PCK_EDGE_OFFSET_SEC1_mask, 0x0001);
  bench.set(cfg::PCK_EDGE_MODE_mode, 1);
  bench.set(cfg::TILE_ROW_SET_MAPPING_0, 0b0100);
  bench.set(cfg::PACK_COUNTERS_SEC0_pack_reads_per_xy_plane, 2);
  bench.set_x_range(AdcUser::packer, 0, 47);
  bench.pack_row();
  Halves expected(48, kOneBf16);
  std::fill(expected.begin() + 17, expected.begin() + 32, 0xFF80);
  CHECK(bench.load(kBuffer, 48) == expected);
}

TEST_CASE("Wormhole's packer 0 converts from L1 to L1") {
  PackBench bench(Generation::wormhole, FormatCode::bf16, FormatCode::fp32);
  bench.store(0x8000, Halves{0, 0x3F80, 0xC040});
  bench.set(cfg::THCON_SEC0_REG1_Source_interface_selection, 1);
  bench.set(cfg::PCK0_ADDR_BASE_REG_0_Base, 0x8000);
  bench.set_x_range(AdcUser::packer, 1, 2);
  bench.pack_row();
  CHECK(bench.load<float>(kBuffer, 3) == std::vector<float>{1, -3, 0});
}

TEST_CASE("Wormhole's packers record the sizes of their tiles") {
  PackBench bench(Generation::wormhole);
  PackerSideband& sideband = *bench.packers->sideband();
  const PackerConfig config(bench.config.state(), 0);
  bench.set(cfg::THCON_SEC0_REG1_Add_tile_header_size, 1);
  for (int tile = 0; tile < 2; ++tile) bench.run(*bench.packers, PackBench::pacr(0b0011));
  CHECK(sideband.signals(0, 0, 0, config) == PackerSideband::Signals{0x60002, 0x40002, 0, 0});
  CHECK(sideband.signals(0, 0, 1, config) == PackerSideband::Signals{});
  CHECK(sideband.signals(3, 0, 0, config) == PackerSideband::Signals{3, 0x150000, 0, 0});
  CHECK(sideband.read(0x11C) == 4);

  // Resetting packer 0's total also sets its output offset.
  REQUIRE(sideband.write(0x1C, 0x10008));
  CHECK(sideband.read(0x1C) == 0);
  CHECK(sideband.read(0x11C) == 4);
  bench.set(cfg::THCON_SEC0_REG1_Add_l1_dest_addr_offset, 1);
  bench.fill_dest(0, ramp(16));
  bench.pack_row();
  CHECK(bench.load(kBuffer + 8 * 16, 16) == ramp(16));
}

TEST_CASE("Wormhole's packers count exponents until CLREXPHIST") {
  PackBench bench(Generation::wormhole);
  PackerSideband& sideband = *bench.packers->sideband();
  const PackerConfig config(bench.config.state(), 0);
  bench.config.write_thread(1, cfg::ENABLE_ACC_STATS_Enable.wormhole.word, 1);
  bench.fill_dest(0, {0x4080, 0x4080, 0x3F80});
  bench.pack_row();
  CHECK(sideband.signals(6, 0, 0, config) == PackerSideband::Signals{0x020D, 0, 0, 0});
  CHECK(sideband.signals(7, 0, 0, config) == PackerSideband::Signals{0, 0, 0, 0x01000000});
  CHECK(sideband.signals(9, 0, 0, config)[0] == 129);
  bench.run(bench.matrix, op::CLREXPHIST());
  CHECK(sideband.signals(6, 0, 0, config) == PackerSideband::Signals{});
  CHECK(sideband.signals(9, 0, 0, config)[0] == 0);
}

TEST_CASE("PACR_SETREG writes once, after the slowest packer's data") {
  PackBench bench(Generation::wormhole);
  PackerSideband& sideband = *bench.packers->sideband();
  sideband.write(0x38, 1U << 22 | 9U << 10);
  sideband.write(0x3C, 3U << 9);
  bench.fill_dest(48, ramp(256));
  bench.set_x_range(AdcUser::packer, 0, 250);
  bench.issue(*bench.packers, PackBench::pacr(0b1000, false));
  bench.issue(*bench.packers, wormhole_op::PACR_SETREG(1, 1, 5, 0xF, 2, 1, 0));
  while (bench.registers.writes.empty() && bench.now() < 100) bench.idle();
  CHECK(bench.load(4 * kBuffer, 251) == ramp(251));
  bench.drain(*bench.packers);
  CHECK(bench.registers.writes == decltype(bench.registers.writes){{0xFFB42024, 5 | 15 << 12}});
}

TEST_CASE("the exponent threshold zeroes what is smaller") {
  PackBench bench(GENERATE(Generation::blackhole, Generation::wormhole));
  bench.fill_dest(0, {0x3F7F, 0x3F80, 0xBF00, 0xC000});
  bench.set(cfg::THCON_SEC0_REG1_Exp_threshold_en, 1);
  bench.set(cfg::THCON_SEC0_REG1_Exp_threshold, 127);
  bench.pack_row();
  CHECK(bench.load(kBuffer, 4) == Halves{0, 0x3F80, 0, 0xC000});
}

TEST_CASE("the BFP a formats share a 5-bit exponent") {
  const auto [format, bytes] = GENERATE(table<FormatCode, Bytes>({
      {FormatCode::bfp8a, {0x60, 0xA0, 0x08, 0x40}},
      {FormatCode::bfp4a, {0xA6, 0x40, 0, 0}},
      {FormatCode::bfp2a, {0x41, 0, 0, 0}},
  }));
  PackBench bench(GENERATE(Generation::blackhole, Generation::wormhole), FormatCode::bfp8a, format);
  // 3, -1, 0.25 and 2.
  bench.fill_dest(0, {0x4200, 0xBC00, 0x3400, 0x4000}, [](uint32_t shifted) {
    return datum::to_dest_fp16(datum::from_fp16(shifted >> 16));
  });
  bench.pack_row();
  CHECK(bench.load<uint8_t>(kBuffer, 1) == Bytes{16});
  CHECK(bench.load<uint8_t>(kBuffer + 16, 4) == bytes);
}

TEST_CASE("stochastic rounding of blocks is right on average") {
  PackBench bench(Generation::wormhole, FormatCode::bf16, FormatCode::bfp8);
  // Beside 1.0, a quarter of the last place above one half.
  Halves values(256, 0x3F01);
  for (unsigned row = 0; row < 16; ++row) values[16 * row] = kOneBf16;
  bench.fill_dest(0, values);
  bench.set(cfg::ALU_ROUNDING_MODE_Packer_srnd_en, 1);
  bench.set_x_range(AdcUser::packer, 0, 255);
  bench.pack_row();
  const Bytes packed = bench.load<uint8_t>(kBuffer + 16, 256);
  CHECK(std::ranges::count(packed, 0x40) == 16);
  CHECK(std::ranges::count(packed, 0x20) + std::ranges::count(packed, 0x21) == 240);
  CHECK(std::ranges::count(packed, 0x21) == Approx(60).margin(25));
}

TEST_CASE("stochastic rounding of FP32 to BF16 is right on average") {
  PackBench bench(Generation::wormhole);
  DestBlock block{};
  block.high[0].fill(datum::to_dest_bf16(0x3F800000));
  block.low[0].fill(0xC000);
  for (unsigned row = 0; row < 16; ++row)
    bench.dest.write(DestMapping{}.rows(row, 1, true), block, 1);
  bench.set(cfg::PCK_DEST_RD_CTRL_Read_32b_data, 1);
  bench.set(cfg::ALU_ROUNDING_MODE_Gasket_srnd_en, 1);
  bench.set_x_range(AdcUser::packer, 0, 255);
  bench.pack_row();
  const Halves packed = bench.load(kBuffer, 256);
  CHECK(std::ranges::count(packed, 0x3F80) + std::ranges::count(packed, 0x3F81) == 256);
  CHECK(std::ranges::count(packed, 0x3F81) == Approx(192).margin(25));
}

TEST_CASE("Blackhole's packer reads through the mapping of the cycle of its read") {
  PackBench bench(Generation::blackhole);
  bench.fill_dest(0, ramp(1024));
  bench.set(cfg::DEST_TARGET_REG_CFG_PACK_SEC0_Offset, 8);
  const unsigned delay = GENERATE(1, 2);
  bench.issue(*bench.packers, PackBench::pacr(1));
  bench.idle(delay);
  bench.set(cfg::DEST_ACCESS_CFG_remap_addrs, 1);
  bench.drain(*bench.packers);
  CHECK(bench.load(kBuffer, 16) == ramp(16, kOneBf16 + 16 * (delay < 2 ? 32 : 8)));
}

}  // namespace
}  // namespace tensim::test
