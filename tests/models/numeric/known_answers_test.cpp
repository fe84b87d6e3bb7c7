// Results worked out from the rules, which both the reference and its twin must give.
#include <array>
#include <catch2/catch.hpp>
#include <initializer_list>

#include "models/numeric/matrix_reference.hpp"
#include "tests/models/numeric/matrix_fixtures.hpp"

namespace tensim::test {
namespace {

MatrixMode in_phase(MatrixMode mode, uint8_t phase) {
  mode.phase = phase;
  return mode;
}

MatrixMode unflushed(MatrixMode mode) {
  mode.flush_b = false;
  return mode;
}

// Returns the reference's top left result, having checked that the twin agrees.
template <typename Reference, typename Twin>
uint32_t agreed_result(MatrixMode mode, uint32_t old, Reference reference, Twin twin) {
  DestBlock before{};
  set_dest(before, 0, 0, mode, old);
  DestBlock expected = before;
  reference(expected);
  on_every_target([&] {
    DestBlock actual = before;
    twin(actual);
    CHECK(actual == expected);
  });
  return get_dest(expected, 0, 0, mode);
}

struct Factors {
  unsigned k;
  uint32_t a;
  uint32_t b;
};

uint32_t dot(MatrixMode mode, std::initializer_list<Factors> products, uint32_t old = 0) {
  std::array<SrcBlock, 2> a{};
  SrcBlock b{};
  for (const Factors& factors : products) {
    a[factors.k / kBlockRows][factors.k % kBlockRows][0] = factors.a;
    b[0][factors.k] = factors.b;
  }
  return agreed_result(
      mode, old,
      [&](DestBlock& dest) { reference::multiply_accumulate(a[0], a[1], b, 1, mode, dest); },
      [&](DestBlock& dest) { decode_and_multiply(a[0], a[1], b, 1, mode, dest); });
}

template <ElementOp kOp>
uint32_t combine(MatrixMode mode, uint32_t a_datum, uint32_t b_datum, uint32_t old = 0) {
  const SrcBlock a{{{a_datum}}};
  const SrcBlock b{{{b_datum}}};
  return agreed_result(
      mode, old, [&](DestBlock& dest) { reference::element_wise(kOp, a, b, mode, true, dest); },
      [&](DestBlock& dest) { element_wise(kOp, a, b, mode, true, dest); });
}
uint32_t add(MatrixMode mode, uint32_t a, uint32_t b, uint32_t old = 0) {
  return combine<ElementOp::add>(mode, a, b, old);
}
uint32_t subtract(MatrixMode mode, uint32_t a, uint32_t b, uint32_t old = 0) {
  return combine<ElementOp::subtract>(mode, a, b, old);
}
uint32_t multiply(MatrixMode mode, uint32_t a, uint32_t b, uint32_t old = 0) {
  return combine<ElementOp::multiply>(mode, a, b, old);
}

TEST_CASE("MVMUL adds B @ A to the rows asked for and touches nothing else") {
  const unsigned rows = GENERATE(1, 4, 8);
  const auto a_at = [](unsigned k, unsigned j) {
    return static_cast<float>((k * k + 3 * j) % 7) - 3;
  };
  const auto b_at = [](unsigned i, unsigned k) { return static_cast<float>((2 * i + k) % 5) - 2; };
  std::array<SrcBlock, 2> a{};
  SrcBlock b{};
  DestBlock before{};
  DestBlock expected{};
  for (unsigned i = 0; i < kBlockRows; ++i) {
    for (unsigned j = 0; j < kColumns; ++j) {
      a[0][i][j] = f32(a_at(i, j));
      a[1][i][j] = f32(a_at(kBlockRows + i, j));
      b[i][j] = f32(b_at(i, j));
      float sum = 100;
      for (unsigned k = 0; i < rows && k < kColumns; ++k) sum += b_at(i, k) * a_at(k, j);
      set_dest(before, i, j, kBf16, f32(100));
      set_dest(expected, i, j, kBf16, f32(sum));
      before.low[i][j] = expected.low[i][j] = 0xffff;
    }
  }
  on_every_target([&] {
    DestBlock actual = before;
    decode_and_multiply(a[0], a[1], b, rows, kBf16, actual);
    CHECK(actual == expected);
  });
}

TEST_CASE("Each fidelity phase multiplies its own slices") {
  const float a_low = 0x1p-5F + 0x1p-9F;
  const float b_low = 0x1p-7F + 0x1p-10F;
  const uint32_t a = f32(1 + a_low + 0x1p-10F);  // No phase sees SrcA's last bit.
  const uint32_t b = f32(-1 - b_low);
  const std::array expected = {-1.0F, -a_low, -b_low, -a_low * b_low};
  for (uint8_t phase = 0; phase < 4; ++phase) {
    CHECK(dot(in_phase(kTf32Wide, phase), {{11, a, b}}) == f32(expected[phase]));
    CHECK(multiply(in_phase(kTf32Wide, phase), a, b) == f32(expected[phase]));
  }
  CHECK(dot(in_phase(kBf16Wide, 3), {{0, a, b}}) == f32(-0x1p-12F));
}

TEST_CASE("A product is rounded against the largest in its half, ties away from zero") {
  const uint32_t one = f32(1);
  CHECK(dot(kBf16Wide, {{0, one, one}, {7, f32(0x1p-11F), one}}) == f32(1 + 0x1p-10F));
  CHECK(dot(kBf16Wide, {{0, one, one}, {7, f32(-0x1p-11F), one}}) == f32(1 - 0x1p-10F));
  CHECK(dot(kBf16Wide, {{0, one, one}, {7, f32(0x1p-12F), one}}) == one);
  CHECK(dot(kBf16Wide, {{0, one, one}, {8, f32(0x1p-12F), one}}) == f32(1 + 0x1p-12F));
}

TEST_CASE("A sum is aligned with ties upwards, and DEST with ties away from zero") {
  CHECK(multiply(kFp16, f16(0x1p-11F), f16(1), f16(1)) == f16(1 + 0x1p-10F));
  CHECK(multiply(kFp16, f16(-0x1p-11F), f16(1), f16(1)) == f16(1));
  CHECK(multiply(kFp16, f16(1), f16(1), f16(-0x1p-11F)) == f16(1 - 0x1p-10F));
}

TEST_CASE("A sum bound for a 16-bit DEST is rounded twice") {
  // These come to 8 - 2^-10, just short of half of DEST's last place.
  CHECK(dot(kFp16,
            {{0, f16(31.0F / 16), f16(127.0F / 64)},
             {1, f16(31.0F / 16), f16(1)},
             {2, f16(1), f16(1)},
             {3, f16(28.0F / 32), f16(89.0F / 64)}},
            f16(16384)) == f16(16400));
}

TEST_CASE("The result is rounded with ties away from zero") {
  CHECK(add(kBf16, f32(1), f32(0x1p-8F)) == f32(1 + 0x1p-7F));
  CHECK(subtract(kBf16, f32(-1), f32(0x1p-8F)) == f32(-1 - 0x1p-7F));
  CHECK(add(kBf16, f32(2 - 0x1p-7F), f32(0x1p-8F)) == f32(2));
  CHECK(add(kBf16Wide, f32(1), 0, f32(1 + 0x1p-23F)) == f32(2 + 0x1p-22F));
}

TEST_CASE("Results out of range saturate or become +0") {
  CHECK(multiply(kBf16, f32(-0x1p100F), f32(0x1p28F)) == (kTopBit | 255U << 23));
  CHECK(multiply(kBf16, f32(0x1p100F), f32(0x1p27F)) == f32(0x1p127F));
  CHECK(multiply(kBf16, 255U << 23, f32(0.5F)) == f32(0x1p127F));
  CHECK(multiply(kFp16, f16(256), f16(256)) == f16(65536));
  CHECK(multiply(kFp16, f16(256), f16(512)) == f16(131008));
  CHECK(multiply(kFp16Wide, f16(256), f16(512)) == f32(131072));
  CHECK(multiply(kBf16, f32(-0x1p-100F), f32(0x1p-26F)) == f32(-0x1p-126F));
  CHECK(multiply(kBf16, f32(-0x1p-100F), f32(0x1p-27F)) == 0);
  CHECK(subtract(kBf16, f32(-3), f32(-1), f32(2)) == 0);
}

TEST_CASE("The phase scales ELWADD but leaves it every bit") {
  const float a = 1 + 0x1p-10F;
  CHECK(add(in_phase(kTf32Wide, 1), f32(a), f32(1)) == f32((a + 1) / 32));
  CHECK(add(in_phase(kTf32Wide, 2), f32(a), f32(1)) == f32((a + 1) / 128));
  CHECK(add(in_phase(kFp16Wide, 3), f16(a), f16(1)) == f32((a + 1) / 4096));
}

TEST_CASE("An unflushed SrcB datum with a zero exponent has an implicit one") {
  const uint32_t tiny = 1U << 22;
  CHECK(multiply(kBf16, f32(0x1p127F), tiny) == 0);
  CHECK(multiply(unflushed(kBf16), f32(0x1p127F), tiny) == f32(1.5F));
  CHECK(add(unflushed(kBf16), f32(0x1p-126F), tiny) == f32(0x1.cp-126F));
  CHECK(add(unflushed(kBf16), f32(0x1p-126F), 0) == f32(0x1p-126F));
  CHECK(dot(unflushed(kBf16), {{0, f32(0x1p127F), tiny}}) == 0);
}

TEST_CASE("Integers are exact after four phases, and saturate") {
  uint32_t total = i32(7);
  for (uint8_t phase = 0; phase < 4; ++phase) {
    // The top two bits of SrcA's magnitude reach no multiplier.
    total =
        dot(in_phase(kInt8, phase), {{2, i8(-255), i8(1023)}, {9, i8(768 + 37), i8(21)}}, total);
  }
  CHECK(total == i32(7 - 255 * 1023 + 37 * 21));
  CHECK(subtract(kInt8, i8(1023), i8(-1000), i32(-23)) == i32(2000));
  CHECK(add(kInt8, i8(5), i8(5), i32(INT32_MAX - 9)) == i32(INT32_MAX));
  CHECK(add(kInt8, i8(-5), i8(-5), i32(9 - INT32_MAX)) == i32(-INT32_MAX));

  const uint32_t bare_sixteen = 16U << 13;
  CHECK(dot(kInt8, {{0, i8(32), bare_sixteen}}) == 0);
  CHECK(dot(unflushed(kInt8), {{0, i8(32), bare_sixteen}}) == i32(512));
}

}  // namespace
}  // namespace tensim::test
