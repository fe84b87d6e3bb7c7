#include "tests/models/backend/backend_bench.hpp"

namespace tensim::test {
namespace {

constexpr uint32_t kAdd = op::ELWADD(0, 0, 0, 0, 0);
constexpr uint32_t kAccumulate = op::ELWADD(0, 1, 0, 0, 0);

// The unit owns a bank of each Src, filled with one value.
struct MatrixBench : BackendBench {
  MatrixBench(Generation chip, float a, float b) : BackendBench(chip) {
    set(cfg::ALU_FORMAT_SPEC_REG0_SrcA, FormatCode::bf16);
    set(cfg::ALU_FORMAT_SPEC_REG1_SrcB, FormatCode::bf16);
    srca.modify(0).fill(std::bit_cast<uint32_t>(a));
    srcb.modify(0).fill(std::bit_cast<uint32_t>(b));
    srca.give_away(SrcSide::unpacker);
    srcb.give_away(SrcSide::unpacker);
  }
  float result(unsigned row = 0, unsigned column = 0, bool wide = false) const {
    return std::bit_cast<float>(dest_datum(row, column, wide));
  }
  std::vector<unsigned> invalid_rows() const {
    std::vector<unsigned> rows;
    for (unsigned row = 0; row < kDestRows; ++row) {
      if (!dest.is_valid(row)) rows.push_back(row);
    }
    return rows;
  }
};

TEST_CASE("a result reaches DEST five cycles after issue, and no sooner") {
  MatrixBench bench(GENERATE(Generation::blackhole, Generation::wormhole), 1, 2);
  bench.issue(bench.matrix, kAdd);
  bench.idle(3);
  CHECK(bench.result() == 0);
  bench.idle();
  CHECK(bench.result() == 3);
}

TEST_CASE("SETRWC stays in Blackhole's pipeline for five cycles, but holds nothing up") {
  MatrixBench bench(Generation::blackhole, 1, 2);
  bench.issue(bench.matrix, op::SETRWC(0, 0, 0, 0, 0, 4));
  CHECK(bench.issue(bench.matrix, op::SETRWC(0, 0, 0, 0, 0, 4)) == 0);
  bench.idle(3);
  CHECK(bench.matrix.drained(0, bench.now()));
  bench.idle();
  CHECK_FALSE(bench.matrix.drained(0, bench.now()));
}

TEST_CASE("only an instruction on the same DEST rows waits for a result") {
  MatrixBench bench(Generation::wormhole, 1, 2);
  CHECK(bench.issue(bench.matrix, kAccumulate) == 0);
  CHECK(bench.issue(bench.matrix, kAccumulate) == 5);
  CHECK(bench.issue(bench.matrix, kAccumulate + 8) == 0);
  bench.drain(bench.matrix);
  CHECK(bench.result(0) == 6);
  CHECK(bench.result(8) == 3);
}

TEST_CASE("threads take turns, and one that waits for a result holds up the others") {
  // Thread 1 moves on by `row_step`; the others stay on the first rows.
  const auto issued_in_180_cycles = [](uint8_t threads, uint32_t row_step) {
    MatrixBench bench(Generation::blackhole, 1, 2);
    std::vector<uint32_t> counts(threads);
    for (unsigned cycle = 0; cycle < 180; ++cycle, bench.idle()) {
      for (uint8_t thread = 0; thread < threads; ++thread) {
        const uint32_t row = thread == 1 ? row_step * (counts[1] % 16 + 1) : 0;
        const Instruction instruction{.word = kAccumulate + row, .thread = thread};
        if (!bench.matrix.try_issue(instruction, bench.now()).stall()) ++counts[thread];
      }
    }
    return counts;
  };
  CHECK(issued_in_180_cycles(2, 0) == std::vector<uint32_t>(2, 180 / 12));
  CHECK(issued_in_180_cycles(3, 0) == std::vector<uint32_t>(3, 180 / 18));
  CHECK(issued_in_180_cycles(2, 8) == std::vector<uint32_t>(2, 180 / 6));
  CHECK(issued_in_180_cycles(3, 8) == std::vector<uint32_t>(3, 180 / 12));
}

TEST_CASE("the matrix unit waits for the half of DEST that the vector unit holds") {
  MatrixBench bench(Generation::blackhole, 1, 2);
  bench.dest.reserve(DestClient::vector, DestMapping{}.rows(100, 1, false), 7);
  CHECK(bench.issue(bench.matrix, kAdd + 512) == 0);
  CHECK(bench.issue(bench.matrix, kAdd) == 6);
}

TEST_CASE("Wormhole misreads a sum of minus one in the last place") {
  const Generation chip = GENERATE(Generation::blackhole, Generation::wormhole);
  MatrixBench bench(chip, 1, 0);
  bench.set(cfg::ALU_ACC_CTRL_Fp32_enabled, 1);
  DestBlock held{};
  held.high[0][0] = datum::to_dest_bf16(std::bit_cast<uint32_t>(-1.0F));
  held.low[0][0] = 1;
  bench.dest.write(DestMapping{}.rows(0, 1, true), held, 1);
  // Stochastic rounding has nothing to round here, and takes the scalar path.
  bench.set(cfg::ALU_ROUNDING_MODE_Fpu_srnd_en, GENERATE(0, 1));
  bench.run(bench.matrix, kAccumulate);
  CHECK(bench.result(0, 0, true) == (chip == Generation::wormhole ? -16.0F : -0x1p-23F));
}

TEST_CASE("stochastic rounding picks a neighbour, in proportion to its nearness") {
  MatrixBench bench(Generation::blackhole, 1, 0x1p-9F);
  bench.set(cfg::ALU_ROUNDING_MODE_Fpu_srnd_en, 1);
  for (unsigned row = 0; row < 64; row += 8) bench.run(bench.matrix, kAdd + row);
  unsigned rounded_up = 0;
  for (unsigned i = 0; i < 1024; ++i) {
    const float result = bench.result(i / 16, i % 16);
    REQUIRE((result == 1 || result == 1 + 0x1p-7F));
    rounded_up += result > 1 ? 1 : 0;
  }
  CHECK(rounded_up == Approx(256).margin(50));
}

TEST_CASE("Wormhole's ZEROACC counts faces from the start of DEST") {
  MatrixBench bench(Generation::wormhole, 0, 0);
  SECTION("16-bit") {
    bench.run(bench.matrix, wormhole_op::ZEROACC(1, 0, 40));
    REQUIRE(bench.invalid_rows().size() == 16);
    CHECK(bench.invalid_rows().front() == 640);
  }
  SECTION("32-bit") {
    bench.run(bench.matrix, wormhole_op::ZEROACC(5, 0, 1));
    REQUIRE(bench.invalid_rows().size() == 16);
    CHECK(bench.invalid_rows().front() == 32);
    CHECK(bench.invalid_rows().back() == 55);
  }
  SECTION("one 32-bit row, and through an erratum another") {
    bench.set(cfg::ALU_ACC_CTRL_Fp32_enabled, 1);
    bench.run(bench.matrix, wormhole_op::ZEROACC(0, 0, 9));
    bench.run(bench.matrix, wormhole_op::ZEROACC(0, 0, 130));
    CHECK(bench.invalid_rows() == std::vector<unsigned>{17, 130, 258});
  }
  SECTION("past the end") {
    bench.run(bench.matrix, wormhole_op::ZEROACC(1, 0, 64));
    bench.run(bench.matrix, wormhole_op::ZEROACC(5, 0, 32));
    CHECK(bench.invalid_rows().empty());
  }
}

TEST_CASE("SHIFTXA shifts the face of the instruction before it into the first") {
  MatrixBench bench(Generation::wormhole, 1, 2);
  SrcRow& source = bench.srca.modify(0).row(32 + 5);
  std::iota(source.begin(), source.end(), 100);
  bench.run(bench.matrix, wormhole_op::MOVA2D(0, 40, 0, 0, 0));
  const bool left = GENERATE(false, true);
  bench.run(bench.matrix, op::SHIFTXA(0, left ? 3 : 2));
  const SrcRow& shifted = bench.srca.read(0).row(5);
  CHECK(shifted.front() == (left ? 101 : 0));
  CHECK(shifted.back() == (left ? 0 : 114));
}

TEST_CASE("Wormhole's convolutions and average pools add nothing, and release their banks") {
  MatrixBench bench(Generation::wormhole, 1, 2);
  bench.fill_dest(0, {0x4100});
  const uint32_t opcode = GENERATE(0x22, 0x23, 0x25, 0x32, 0x3A);
  bench.run(bench.matrix, opcode << 24 | 1U << 22);
  CHECK(bench.result() == 8);
  CHECK(bench.srca.bank_of(SrcSide::matrix) == 1);
}

TEST_CASE("SHIFTXB rotates a row to the left, or shifts a zero in") {
  MatrixBench bench(GENERATE(Generation::blackhole, Generation::wormhole), 1, 2);
  SrcRow& row = bench.srcb.modify(0).row(9);
  std::iota(row.begin(), row.end(), 100);
  const bool zero = GENERATE(false, true);
  bench.run(bench.matrix, op::SHIFTXB(0, zero, 9));
  CHECK(row.front() == 101);
  CHECK(row.back() == (zero ? 0 : 100));
}

TEST_CASE("DOTPV is an MVMUL that never broadcasts") {
  MatrixBench bench(GENERATE(Generation::blackhole, Generation::wormhole), 1, 2);
  bench.run(bench.matrix, op::DOTPV(0, 0, 1, 0, 0));
  for (unsigned row = 0; row < 9; ++row) CHECK(bench.result(row) == (row < 8 ? 32.0F : 0.0F));
}

TEST_CASE("MOVDBGA2D reads a bank that the unit does not own") {
  MatrixBench bench(GENERATE(Generation::blackhole, Generation::wormhole), 1, 2);
  bench.srca.reset_ownership();
  bench.run(bench.matrix, op::MOVDBGA2D(0, 0, 0, 0, 3));
  CHECK(bench.result(3) == 1);
}

TEST_CASE("moves leave blocked columns alone") {
  MatrixBench bench(Generation::blackhole, 1, 2);
  bench.fill_dest(0, Halves(16, 0x4100));
  bench.matrix.block_move_columns(0b0010);
  SECTION("into DEST") {
    bench.run(bench.matrix, op::MOVA2D(0, 0, 0, 0, 0));
    CHECK(bench.result(0, 0) == 1);
    CHECK(bench.result(0, 1) == 8);
  }
  SECTION("out of DEST") {
    bench.run(bench.matrix, op::MOVD2B(0, 0, 0, 0, 0));
    CHECK(std::bit_cast<float>(bench.srcb.read(0).row(0)[0]) == 8);
    CHECK(std::bit_cast<float>(bench.srcb.read(0).row(0)[1]) == 2);
  }
}

TEST_CASE("bit 11 of DBG_FEATURE_DISABLE sends 16-bit writes to the high halves of 32-bit rows") {
  MatrixBench bench(GENERATE(Generation::blackhole, Generation::wormhole), 1, 2);
  const bool set = GENERATE(false, true);
  bench.config.set_feature_disable(set ? kDest16IsHighHalf : 0);
  bench.run(bench.matrix, op::MOVA2D(0, 0, 0, 0, 8));
  CHECK(bench.result(8, 0, true) == (set ? 1.0F : 0.0F));
}

}  // namespace
}  // namespace tensim::test
