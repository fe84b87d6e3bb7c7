// The vectorised arithmetic equals the scalar reference, in every mode and on every target.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <random>
#include <vector>

#include "models/numeric/matrix_reference.hpp"
#include "tests/models/numeric/matrix_fixtures.hpp"

namespace tensim::test {
namespace {

// Uniform bits would seldom meet a tie, a cancellation or a carry.
struct Population {
  const char* name;
  unsigned exponent_spread;  // On either side of a centre.
  uint32_t cleared;
  uint32_t set;
  unsigned zero_percent;
};
constexpr std::array<Population, 6> kPopulations = {{{"ordinary", 2, 0, 0, 0},
                                                     {"wide", 16, 0, 0, 5},
                                                     {"sparse", 8, 0, 0, 80},
                                                     {"cancelling", 0, 0x3fdffe, 0, 10},
                                                     {"carrying", 0, kTopBit, 0x7fff00, 0},
                                                     {"any", 128, 0, 0, 0}}};

// Exponents centre on one, on either end of their range, or near the ends of what can be decoded.
enum class Centre { middle, bottom, top, least_decoded, greatest_decoded };

class Inputs {
 public:
  Inputs(MatrixMode mode, const Population& population, Centre centre, std::mt19937& random)
      : population_(population), random_(random) {
    const int src_highest = mode.a == SrcStyle::fp16 ? 31 : 255;
    const int dest_highest = has_fp16_dest(mode) ? 31 : 255;
    // Bits that a style ignores are filled too.
    const uint32_t ignored = mode.a == SrcStyle::fp16 ? 0x70000000 : 0;
    const Centre b_centre = random_() % 2 == 0 ? centre : Centre::middle;
    for (unsigned row = 0; row < kBlockRows; ++row) {
      for (unsigned column = 0; column < kColumns; ++column) {
        for (SrcBlock& half : a)
          half[row][column] = datum(centre, src_highest) | (bits() & ignored);
        b[row][column] = datum(b_centre, src_highest) | (bits() & ignored);
        dest.low[row][column] = static_cast<uint16_t>(bits());
        set_dest(dest, row, column, mode, datum(centre, dest_highest));
      }
    }
    if (bits() % 4 == 0) dest.high = {};  // As for an instruction that does not accumulate.
  }

  std::array<SrcBlock, 2> a{};
  SrcBlock b{};
  DestBlock dest{};

 private:
  uint32_t bits() { return static_cast<uint32_t>(random_()); }

  uint32_t datum(Centre centre, int highest) {
    if (bits() % 100 < population_.zero_percent) return bits() & kTopBit;
    const unsigned spread = population_.exponent_spread;
    const int offset = static_cast<int>(bits() % (2 * spread + 1)) - static_cast<int>(spread);
    const int middle = std::array{highest / 2, 1, highest, 77, 157}[static_cast<int>(centre)];
    const auto exponent = static_cast<uint32_t>(std::clamp(middle + offset, 0, highest));
    return (bits() & 0x807fffff & ~population_.cleared) | population_.set | exponent << 23;
  }

  const Population& population_;
  std::mt19937& random_;
};

std::vector<MatrixMode> every_mode() {
  using enum SrcStyle;
  std::vector<MatrixMode> modes;
  for (const auto& [a, b] : {std::pair{bf16, bf16},
                             {bf16, tf32},
                             {tf32, bf16},
                             {tf32, tf32},
                             {fp16, fp16},
                             {int8, int8}}) {
    for (const bool dest_32b : {false, true}) {
      if (a == int8 && !dest_32b) continue;
      for (uint8_t phase = 0; phase < 4; ++phase) {
        for (const bool flush_b : {false, true})
          modes.push_back({a, b, dest_32b, flush_b, phase, phase % 2 == 0});
      }
    }
  }
  return modes;
}

template <typename Reference, typename Twin>
void compare(unsigned seed, Reference reference, Twin twin) {
  std::mt19937 random(seed);
  for (const MatrixMode mode : every_mode()) {
    for (const Population& population : kPopulations) {
      for (const Centre centre : {Centre::middle, Centre::bottom, Centre::top,
                                  Centre::least_decoded, Centre::greatest_decoded}) {
        if (centre > Centre::top && population.exponent_spread != 2) continue;
        INFO(fmt::format("styles {} and {}, dest_32b {}, flush_b {}, phase {}, {} data, centre {}",
                         static_cast<int>(mode.a), static_cast<int>(mode.b), mode.dest_32b,
                         mode.flush_b, mode.phase, population.name, static_cast<int>(centre)));
        const Inputs inputs(mode, population, centre, random);
        DestBlock expected = inputs.dest;
        reference(inputs, mode, expected);
        on_every_target([&] {
          if (uses_references()) return;
          DestBlock actual = inputs.dest;
          twin(inputs, mode, actual);
          REQUIRE(actual.high == expected.high);
          REQUIRE(actual.low == expected.low);
        });
      }
    }
  }
}

TEST_CASE("multiply_accumulate equals its reference") {
  const unsigned rows = GENERATE(1, 4, 8);
  CAPTURE(rows);
  compare(
      rows,
      [&](const Inputs& in, MatrixMode mode, DestBlock& dest) {
        reference::multiply_accumulate(in.a[0], in.a[1], in.b, rows, mode, dest);
      },
      [&](const Inputs& in, MatrixMode mode, DestBlock& dest) {
        decode_and_multiply(in.a[0], in.a[1], in.b, rows, mode, dest);
      });
}

TEST_CASE("element_wise equals its reference") {
  const ElementOp op = GENERATE(ElementOp::add, ElementOp::subtract, ElementOp::multiply);
  const bool accumulates = GENERATE(false, true);
  CAPTURE(op, accumulates);
  compare(
      static_cast<unsigned>(op),
      [&](const Inputs& in, MatrixMode mode, DestBlock& dest) {
        reference::element_wise(op, in.a[0], in.b, mode, accumulates, dest);
      },
      [&](const Inputs& in, MatrixMode mode, DestBlock& dest) {
        element_wise(op, in.a[0], in.b, mode, accumulates, dest);
      });
}

TEST_CASE("max_pool is the same on every target") {
  std::mt19937 random(1);
  for (const MatrixMode mode : every_mode()) {
    const Inputs in(mode, kPopulations[random() % kPopulations.size()], Centre::middle, random);
    require_same_on_every_target([&] {
      DestBlock dest = in.dest;
      max_pool(in.a[0], in.a[1], in.b[0], mode.flush_b, mode, dest);
      return std::pair(dest.high, dest.low);
    });
  }
}

}  // namespace
}  // namespace tensim::test
