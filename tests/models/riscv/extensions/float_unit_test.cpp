#include "models/riscv/extensions/float_unit.hpp"

#include <catch2/catch.hpp>

namespace tensim::riscv {
namespace {

using Kind = ExtensionOperands::Kind;
using Sources = std::array<uint8_t, 3>;

constexpr uint32_t kBf16Truncating = 0x4000'0000;
constexpr uint32_t kBf16Nearest = 0xc000'0000;

// The sources are ft1 (or a1), ft2 and ft3, and the result is in ft0 or a0.
struct Case {
  uint32_t word;
  const char* text;
  std::array<uint32_t, 3> sources;
  uint32_t result;
};

void check(std::initializer_list<Case> cases, uint32_t cfg0 = 0) {
  for (const Case& test : cases) {
    CAPTURE(test.text, test.sources);
    FloatUnit unit;
    IntegerRegisters x{};
    const ExtensionOperands operands = FloatUnit::decode(test.word).value();
    (operands.sources[0] == 11 ? x[11] : unit.f[1]) = test.sources[0];
    unit.f[2] = test.sources[1];
    unit.f[3] = test.sources[2];
    unit.execute(test.word, x, cfg0);
    CHECK((operands.destination == 10 ? x[10] : unit.f[0]) == test.result);
    CHECK(FloatUnit::disassemble(test.word) == test.text);
  }
}

TEST_CASE("Single-precision arithmetic") {
  constexpr std::array<uint32_t, 3> k231 = {0x4000'0000, 0x4040'0000, 0x3f80'0000};  // 2, 3, 1
  check({
      {0x1820f043, "fmadd.s ft0,ft1,ft2,ft3", k231, 0x40e0'0000},
      {0x1820f047, "fmsub.s ft0,ft1,ft2,ft3", k231, 0x40a0'0000},
      {0x1820f04b, "fnmsub.s ft0,ft1,ft2,ft3", k231, 0xc0a0'0000},
      {0x1820f04f, "fnmadd.s ft0,ft1,ft2,ft3", k231, 0xc0e0'0000},
      {0x0020f053, "fadd.s ft0,ft1,ft2", k231, 0x40a0'0000},
      {0x0820f053, "fsub.s ft0,ft1,ft2", k231, 0xbf80'0000},
      {0x1020f053, "fmul.s ft0,ft1,ft2", k231, 0x40c0'0000},
      {0x1020f053, "fmul.s ft0,ft1,ft2", {0x8000'0000, 0x3f80'0000}, 0x8000'0000},
      {0x0020f053, "fadd.s ft0,ft1,ft2", {0x0040'0000, 0x0040'0000}, 0},
  });
}

TEST_CASE("Comparisons, signs and classes see denormals, zeros and NaNs as IEEE 754 does") {
  check({
      {0xa0209553, "flt.s a0,ft1,ft2", {0, 1}, 1},
      {0xa0209553, "flt.s a0,ft1,ft2", {0x8000'0000, 0}, 0},
      {0xa0208553, "fle.s a0,ft1,ft2", {0, 0x8000'0000}, 1},
      {0xa020a553, "feq.s a0,ft1,ft2", {0x7fc0'0000, 0x7fc0'0000}, 0},
      {0x28208053, "fmin.s ft0,ft1,ft2", {0, 0x8000'0000}, 0x8000'0000},
      {0x28209053, "fmax.s ft0,ft1,ft2", {0x7f80'0001, 0xbf80'0000}, 0xbf80'0000},
      {0x28209053, "fmax.s ft0,ft1,ft2", {0x7f80'0001, 0xffff'ffff}, 0x7fc0'0000},
      {0x20208053, "fsgnj.s ft0,ft1,ft2", {1, 0x8000'0000}, 0x8000'0001},
      {0x20209053, "fsgnjn.s ft0,ft1,ft2", {1, 2}, 0x8000'0001},
      {0x2020a053, "fsgnjx.s ft0,ft1,ft2", {0x8000'0001, 0x8000'0000}, 1},
      {0xe0009553, "fclass.s a0,ft1", {0xff80'0000}, 1 << 0},
      {0xe0009553, "fclass.s a0,ft1", {1}, 1 << 5},
      {0xe0009553, "fclass.s a0,ft1", {0x7f80'0001}, 1 << 8},
  });
}

TEST_CASE("Conversions saturate, and round to nearest even whatever the instruction asks") {
  check({
      {0xc0009553, "fcvt.w.s a0,ft1,rtz", {0x3fc0'0000}, 2},  // 1.5
      {0xc000b553, "fcvt.w.s a0,ft1,rup", {0x4020'0000}, 2},  // 2.5
      {0xc000f553, "fcvt.w.s a0,ft1", {0xff80'0000}, 0x8000'0000},
      {0xc000f553, "fcvt.w.s a0,ft1", {0xffc0'0000}, 0x7fff'ffff},
      {0xc010f553, "fcvt.wu.s a0,ft1", {0xbf80'0000}, 0},
      {0xd005f053, "fcvt.s.w ft0,a1", {0xffff'ffff}, 0xbf80'0000},
      {0xd015f053, "fcvt.s.wu ft0,a1", {0xffff'ffff}, 0x4f80'0000},
  });
}

TEST_CASE("Half precision is NaN-boxed FP16") {
  check({
      {0x0420f053, "fadd.h ft0,ft1,ft2", {0xffff'3c00, 0xffff'4000}, 0xffff'4200},
      {0x0420f053, "fadd.h ft0,ft1,ft2", {0x0000'3c00, 0xffff'4000}, 0xffff'7e00},
      {0x1420f053,
       "fmul.h ft0,ft1,ft2",
       {0xffff'0200, 0xffff'7000},
       0xffff'0000},  // Denormal input.
      {0x1420f053,
       "fmul.h ft0,ft1,ft2",
       {0xffff'8400, 0xffff'3800},
       0xffff'8000},                                                 // Denormal result.
      {0x4400f053, "fcvt.h.s ft0,ft1", {0x477f'f000}, 0xffff'7c00},  // 65520
      {0x4400f053, "fcvt.h.s ft0,ft1", {0x3380'0000}, 0xffff'0001},  // 2^-24
      {0x40208053, "fcvt.s.h ft0,ft1,rne", {0xffff'0001}, 0x3380'0000},
      {0xe4008553, "fmv.x.h a0,ft1", {0x1234'8001}, 0xffff'8001},
      {0xf4058053, "fmv.h.x ft0,a1", {0x1234'0001}, 0xffff'0001},
  });
}

TEST_CASE("cfg0 switches half precision to BF16 and chooses its rounding") {
  // 1 + 0.75 units in the last place.
  const auto sum_is = [](uint32_t result) {
    return Case{0x0420f053, "fadd.h ft0,ft1,ft2", {0xffff'3f80, 0xffff'3bc0}, result};
  };
  check({sum_is(0xffff'3f80)}, kBf16Truncating);
  check({sum_is(0xffff'3f81)}, kBf16Nearest);
  check({{0x4400f053, "fcvt.h.s ft0,ft1", {0x7f7f'ffff}, 0xffff'7f7f},
         {0xc000f553, "fcvt.w.s a0,ft1", {0x3fc0'0000}, 2}},
        kBf16Truncating);
}

TEST_CASE("The float decoder names the registers that the scoreboard tracks") {
  const ExtensionOperands madd = FloatUnit::decode(0xf820f043).value();
  CHECK(madd.sources == Sources{33, 34, 63});
  CHECK(madd.destination == 32);
  CHECK(madd.kind == Kind::arithmetic);

  const ExtensionOperands load = FloatUnit::decode(0xffe11087).value();
  CHECK(load.sources == Sources{2, 0, 0});
  CHECK(load.destination == 33);
  CHECK(load.kind == Kind::load);

  constexpr uint32_t kStore = 0xfca42e27;
  const ExtensionOperands store = FloatUnit::decode(kStore).value();
  CHECK(store.sources == Sources{8, 42, 0});
  CHECK(store.destination == 0);
  CHECK(store.kind == Kind::store);
  CHECK(FloatUnit::disassemble(kStore) == "fsw fa0,-36(s0)");
}

TEST_CASE("The float decoder refuses what the cores lack") {
  CHECK_FALSE(FloatUnit::decode(0x1820f053));  // fdiv.s
  CHECK_FALSE(FloatUnit::decode(0x5c00f053));  // fsqrt.h
  CHECK_FALSE(FloatUnit::decode(0x0220f053));  // fadd.d
  CHECK_FALSE(FloatUnit::decode(0x00013007));  // fld
  CHECK_FALSE(FloatUnit::decode(0x02050087));  // vle8.v
  CHECK_FALSE(FloatUnit::decode(0x0020d053));  // fadd.s with a reserved rounding mode
}

}  // namespace
}  // namespace tensim::riscv
