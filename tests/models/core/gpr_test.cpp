// The scalar unit's arithmetic, and its moves to and from the tile's registers.
#include <catch2/catch.hpp>

#include "tests/models/core/bench.hpp"

namespace tensim::test {
namespace {

TEST_CASE("GPR arithmetic is unsigned, and takes a GPR or six bits as its right operand") {
  // GPR 3 becomes GPR 1 combined with GPR 2, or with the number 5.
  const auto [instruction, result] = GENERATE(table<uint32_t, uint32_t>({
      {tt::ADDDMAREG(0, 3, 2, 1), 0x8002003A},
      {tt::SUBDMAREG(0, 3, 2, 1), 0x7FFFFFF2},
      {tt::SUBDMAREG(1, 3, 5, 1), 0x80010011},
      {tt::MULDMAREG(0, 3, 2, 1), 0x16 * 0x24},
      {tt::BITWOPDMAREG(0, 0, 3, 2, 1), 0x00010004},
      {tt::BITWOPDMAREG(0, 1, 3, 2, 1), 0x80010036},
      {tt::BITWOPDMAREG(1, 2, 3, 5, 1), 0x80010013},
      {tt::SHIFTDMAREG(0, 0, 3, 2, 1), 0x00100160},
      {tt::SHIFTDMAREG(1, 1, 3, 5, 1), 0x04000800},
      {tt::CMPDMAREG(0, 0, 3, 2, 1), 1},
      {tt::CMPDMAREG(0, 1, 3, 2, 1), 0},
      {tt::CMPDMAREG(0, 2, 3, 2, 1), 0},
      {tt::CMPDMAREG(0, 2, 3, 1, 1), 1},
  }));
  Program program = Program().set_gpr(1, 0x80010016).set_gpr(2, 0x00010024).set_gpr(3, 99);
  program.tensix({instruction}).report_gprs({3});
  CHECK(reports_of(GENERATE(kBlackhole, kWormhole), program) == Words{result});
}

TEST_CASE("LOADREG reads back what STOREREG wrote, and not below the tile's registers") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  constexpr uint32_t kStreamWord = (map::kStreamRegisters - map::kLocalRam) / 4 + 20;
  Program program = Program().set_gpr(1, 0x1234);
  program.tensix({tt::STOREREG(1, kStreamWord), tt::LOADREG(2, kStreamWord), tt::FLUSHDMA(1)});
  CHECK(reports_of(chip, program.report_gprs({2})) == Words{0x1234});
  CHECK_THAT(fault_of(chip, Program().tensix({tt::LOADREG(2, 0)})), Catch::Contains("undefined"));
}

}  // namespace
}  // namespace tensim::test
