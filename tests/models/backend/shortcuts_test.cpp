// The units' shortcuts and decoded settings change neither a bit nor a cycle.
#include <boost/container_hash/hash.hpp>
#include <random>

#include "tests/models/backend/backend_bench.hpp"
#include "tests/models/numeric/simd_targets.hpp"

namespace tensim::test {
namespace {

TEST_CASE("the L1 arbiter's shortcuts book the cycles that its definition does") {
  const ChipDescription chip = *built_in_chip(GENERATE("blackhole", "wormhole"));
  require_same_on_every_target([&] {
    std::mt19937 random(1);
    L1Arbiter arbiter(chip);
    std::array<L1Arbiter::Request, 4> streams{};
    std::vector<Cycle> served;
    for (Cycle now = 0; now < 5000; ++now) {
      for (unsigned index = 0; index < streams.size(); ++index) {
        L1Arbiter::Request& request = streams[index];
        const auto client = static_cast<L1Client>(index);
        if (now == 0 || random() % 16 == 0) {
          request = {random() % 64 * (random() % 2 == 0 ? 128 : 8), 4U << random() % 7,
                     16U << random() % 4, random() % 8 == 0 ? 2U : 1U};
        }
        while (now >= arbiter.room_from(client, now) && random() % (2 + now / 500 % 4) == 0) {
          arbiter.book(client, request, now);
          request.address += request.bytes;
          served.push_back(arbiter.served_at(client));
        }
      }
    }
    return served;
  });
}

TEST_CASE("a pattern books the cycles that its request does") {
  using Kind = L1Arbiter::Pattern::Kind;
  const ChipDescription chip = *built_in_chip(GENERATE("blackhole", "wormhole"));
  std::mt19937 random(1);
  L1Arbiter by_request(chip);
  L1Arbiter by_pattern(chip);
  for (Cycle now = 0; now < 5000; ++now) {
    for (unsigned index = 0; index < 4; ++index) {
      const auto client = static_cast<L1Client>(index);
      if (now < by_request.room_from(client, now) || random() % 3 == 0) continue;
      const bool one_port = index == 3;
      const uint32_t line = random() % 64;
      const L1Arbiter::Request request{uint64_t{16} * line, 16U << random() % 4,
                                       one_port ? 16 : 32U << random() % 3,
                                       one_port && random() % 4 == 0 ? 2U : 1U};
      by_request.book(client, request, now);
      const L1Arbiter::Pattern pattern = by_pattern.pattern_of(request);
      if (pattern.kind == Kind::one_port) by_pattern.book_on_one_port(client, pattern, line, now);
      if (pattern.kind == Kind::one_round) by_pattern.book_one_round(client, pattern, line, now);
      if (pattern.kind == Kind::other) by_pattern.book(client, request, now);
      REQUIRE(by_pattern.served_at(client) == by_request.served_at(client));
    }
  }
}

TEST_CASE("a postponed arbiter keeps its bookings") {
  const Cycle later = GENERATE(64, 100, 1001);
  const auto served_after = [](Cycle leap) {
    L1Arbiter arbiter(*built_in_chip("wormhole"));
    arbiter.book(L1Client::unpacker0, {0, 512, 64}, 60);
    arbiter.postpone(leap);
    arbiter.book(L1Client::packer0, {64, 64, 16}, 61 + leap);
    return arbiter.served_at(L1Client::packer0) - leap;
  };
  CHECK(served_after(0) > 65);
  CHECK(served_after(later) == served_after(0));
}

TEST_CASE("a decoded value lasts until a field that it came from changes") {
  BackendBench bench;
  Decoded<uint32_t> decoded;
  unsigned decodings = 0;
  const auto get = [&](uint32_t key = 0) {
    return decoded.get(MatrixConfig(bench.config.state(), 0), key, [&](const MatrixConfig& view) {
      ++decodings;
      return view(cfg::ALU_FORMAT_SPEC_REG0_SrcA) + view(cfg::FIDELITY_BASE_Phase);
    });
  };
  bench.set(cfg::ALU_FORMAT_SPEC_REG0_SrcA, 5);
  CHECK(get() == 5);
  bench.set(cfg::ALU_FORMAT_SPEC_REG0_SrcA, 5);
  bench.set(cfg::ALU_FORMAT_SPEC_REG1_SrcB, 7);  // In the same word.
  CHECK(get() == 5);
  CHECK(decodings == (uses_references() ? 2 : 1));

  bench.config.write_thread(0, cfg::FIDELITY_BASE_Phase.blackhole.word, 2);
  CHECK(get() == 7);
  bench.config.write_thread(0, cfg::CFG_STATE_ID_StateID.blackhole.word, 1);
  CHECK(get() == 2);
  bench.config.write_thread(0, cfg::CFG_STATE_ID_StateID.blackhole.word, 0);
  CHECK(get() == 7);
  bench.config.write(0, cfg::STATE_RESET_EN.blackhole.word, 1);
  CHECK(get() == 2);

  bench.config.log_reads();
  get();
  get();
  CHECK(bench.config.state().reads->shared.all().size() == 2);
  CHECK(bench.config.state().reads->own.all().size() == 2);
}

// Unpacks, moves and packs at random, and changes the configuration under instructions in flight.
class RandomTraffic : BackendBench {
 public:
  RandomTraffic(Generation chip, unsigned seed) : BackendBench(chip), random_(seed) {
    std::vector<uint32_t> words(kOutput / 4);
    for (uint32_t& word : words) word = random_() & 0xBFFFBFFF;
    store(0, words);
    set(cfg::THCON_SEC0_REG0_IsUncompressed, 1);
    config.write_thread(0, cfg::SRCA_SET_SetOvrdWithAddr.on(chip).word,
                        cfg::SRCA_SET_SetOvrdWithAddr.on(chip).mask());
    for_each_context([&](uint32_t words) {
      set(cfg::THCON_SEC0_REG1_Disable_zero_compress, 1, words);
      set(cfg::THCON_SEC0_REG1_Exp_section_size, 4, words);
    });
    configure_packers();
  }

  // The cycle and a digest of the data, after each instruction.
  std::vector<size_t> run() {
    std::vector<size_t> trace;
    for (unsigned step = 0; step < 60; ++step) {
      unpack();
      issue(matrix, op::MOVDBGA2D(0, pick(64), 0, 2, pick(64)));
      if (pick(4) == 0) configure_packers();
      pack();
      trace.push_back(now() + unpacker0.busy_cycles() + packers->busy_cycles());
      trace.push_back(digest());
    }
    return trace;
  }

 private:
  static constexpr uint32_t kOutput = 0x4000;

  uint32_t pick(uint32_t bound) { return random_() % bound; }
  uint32_t seldom(uint32_t bound) { return pick(5) == 0 ? pick(bound) : 0; }
  bool on_wormhole() const { return config.state().chip == Generation::wormhole; }
  FormatCode pick_format() {
    using enum FormatCode;
    return std::array{bf16, bf16, fp16, fp32, bfp8, bfp4, bfp8a, fp8}[pick(8)];
  }

  template <typename Visit>
  void for_each_context(Visit visit) {
    const PackerConfig view(config.state(), 0);
    for (unsigned index = 0; index < 4; ++index) visit(PackContext(view, index).words());
  }

  void unpack() {
    const FormatCode format = pick_format();
    const bool to_dest = format == FormatCode::fp32 || pick(3) == 0;
    set(cfg::THCON_SEC0_REG0_InDataFormat, format);
    set(cfg::THCON_SEC0_REG2_Out_data_format, format);
    set(cfg::THCON_SEC0_REG2_Throttle_mode, pick(3));
    set(cfg::THCON_SEC0_REG2_Unpack_If_Sel, to_dest);
    set(cfg::THCON_SEC0_REG2_Haloize_mode, !to_dest && pick(4) == 0);
    const bool tilizes = format != FormatCode::bfp4 && pick(4) == 0;
    set(cfg::THCON_SEC0_REG2_Tileize_mode, tilizes);
    set(cfg::THCON_SEC0_REG2_Shift_amount_cntx0, tilizes ? pick(16) : 0);
    set(cfg::THCON_SEC0_REG3_Base_address, 64 + pick(64));
    set(cfg::THCON_SEC0_REG2_Unpack_limit_address, 128);
    set(cfg::THCON_SEC0_REG2_Unpack_fifo_size, seldom(64));
    set(cfg::UNP0_ADDR_BASE_REG_1_Base, (16 * pick(64) + seldom(16)) * stride_bytes_of(format));
    const uint32_t first = 16 * pick(4) + seldom(16);
    set_x_range(AdcUser::unpacker0, first, first + 16 * pick(16) + 15 - seldom(16));
    issue(unpacker0, 0x42000000);
  }

  void configure_packers() {
    drain(*packers);  // L1 can add up only some formats.
    const FormatCode out = pick_format();
    const FormatCode middle = out == FormatCode::bfp4 || pick(3) == 0 ? FormatCode::bf16 : out;
    set(cfg::ALU_FORMAT_SPEC_REG2_Dstacc, middle);
    set(cfg::PCK_DEST_RD_CTRL_Read_32b_data, middle == FormatCode::fp32);
    set(cfg::STACC_RELU_ApplyRelu, seldom(2));
    set(cfg::TILE_ROW_SET_MAPPING_0, seldom(~0U));
    set(cfg::PCK_EDGE_OFFSET_SEC0_mask, ~seldom(0x10000));
    for_each_context([&](uint32_t words) {
      set(cfg::THCON_SEC0_REG1_In_data_format, middle, words);
      set(cfg::THCON_SEC0_REG1_Out_data_format, out, words);
      set(cfg::THCON_SEC0_REG1_Pack_L1_Acc, traits_of(out).bits >= 16 ? pick(2) : 0, words);
    });
  }

  void pack() {
    for_each_context([&](uint32_t words) {
      set(cfg::THCON_SEC0_REG1_L1_Dest_addr, kOutput / 16 + pick(128), words);
    });
    set(cfg::PCK_DEST_RD_CTRL_Read_int8, pick(2));
    set(cfg::DEST_TARGET_REG_CFG_PACK_SEC0_Offset, pick(64));
    if (!on_wormhole()) set(cfg::DEST_ACCESS_CFG_remap_addrs, pick(2));
    const bool is_steady = pick(2) == 0;  // The twins need a PACR to be like the last.
    uint32_t word = pick_pacr();
    for (uint32_t left = 1 + pick(8); left-- != 0;) {
      set_x_range(AdcUser::packer, is_steady ? 0 : 2 * seldom(8),
                  on_wormhole() ? 16 * pick(4) + 15 : 15);
      if (!is_steady) word = pick_pacr();
      issue(*packers, word | (left == 0 ? 1 : 0));
      if (pick(4) == 0) change_live_fields();
    }
  }

  uint32_t pick_pacr() {
    if (on_wormhole()) return wormhole_op::PACR(0, 0, std::array{1U, 3U, 15U}[pick(3)], 0, 0, 0, 0);
    const bool is_wide = config.state().get(0, cfg::PCK_DEST_RD_CTRL_Read_32b_data) != 0;
    const uint32_t strided = is_wide ? 0 : pick(2);
    return op::PACR(0, 0, strided, 0, 0, 0, pick(2) * pick(16), 0, 0, 0, 0, 0);
  }

  void change_live_fields() {
    if (!on_wormhole()) set(cfg::DEST_ACCESS_CFG_remap_addrs, pick(2));
    for_each_context([&](uint32_t words) { set(cfg::THCON_SEC0_REG1_Pack_L1_Acc, 0, words); });
  }

  size_t digest() {
    const std::vector<uint64_t> output = load<uint64_t>(kOutput, 0x200);
    size_t hash = boost::hash_range(output.begin(), output.end());
    for (unsigned row = 0; row < 128; ++row) {
      boost::hash_combine(hash, srca.read(0).row(row)[row % 13]);
      boost::hash_combine(hash, dest_datum(row, row % 11));
    }
    return hash;
  }

  std::mt19937 random_;
};

TEST_CASE("random traffic gives the same data in the same cycles on every target") {
  const Generation chip = GENERATE(Generation::blackhole, Generation::wormhole);
  const unsigned seed = GENERATE(range(0, 16));
  CAPTURE(chip, seed);
  require_same_on_every_target([&] { return RandomTraffic(chip, seed).run(); });
}

}  // namespace
}  // namespace tensim::test
