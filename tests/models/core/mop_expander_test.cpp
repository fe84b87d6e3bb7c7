// The expander, which goes a word at a time, against the two templates written as loops.
#include "models/tensix/frontend/mop_expander.hpp"

#include <catch2/catch.hpp>

#include "tests/models/core/program.hpp"

namespace tensim::test {
namespace {

using MopConfig = std::array<uint32_t, 9>;
constexpr uint32_t kEmpty = tt::NOP();

Words expand(const MopConfig& config, uint32_t mop, uint32_t mask_high = 0) {
  MopExpander expander;
  expander.config = config;
  expander.set_mask_high({tt::MOP_CFG(mask_high)});
  Words words;
  for (expander.start({mop}); expander.expanding();) words.push_back(expander.next());
  return words;
}

Words two_loops(const MopConfig& config) {
  const auto [outer, inner, start, end0, end1, loop0, loop1, very_last, last] = config;
  const uint32_t turns = outer == 1 && inner == 0 && start == kEmpty ? 129 : outer;
  Words words;
  for (uint32_t turn = 1; turn <= turns; ++turn) {
    if (start != kEmpty) words.push_back(start);
    for (uint32_t i = 0; i < inner; ++i) {
      words.push_back(loop0);
      if (loop1 != kEmpty) words.push_back(loop1);
    }
    if (inner != 0) words.back() = turn == turns ? very_last : last;
    if (end0 != kEmpty) words.push_back(end0);
    if (end0 != kEmpty && end1 != kEmpty) words.push_back(end1);
  }
  return words;
}

TEST_CASE("A MOP of two loops leaves out the right words, whichever are NOPs") {
  for (uint32_t outer = 0; outer < 4; ++outer) {
    for (uint32_t inner = 0; inner < 5; ++inner) {
      for (uint32_t nops = 0; nops < 128; ++nops) {
        MopConfig config{outer, inner};
        for (unsigned slot = 2; slot < config.size(); ++slot)
          config[slot] = bit(nops, slot - 2) ? kEmpty : slot;
        CAPTURE(outer, inner, nops);
        REQUIRE(expand(config, tt::MOP(1, 0, 0)) == two_loops(config));
      }
    }
  }
}

TEST_CASE("A masked MOP picks each turn's words by a bit, and skips none after 32 turns") {
  constexpr uint32_t kMask = 0x8003'8005;
  constexpr uint32_t kTurns = 35;
  const uint32_t flags = GENERATE(0, 1, 2, 3);
  Words expected;
  for (uint32_t turn = 0; turn < kTurns; ++turn) {
    const bool skips = turn < 32 && bit(kMask, turn);
    expected.push_back(skips ? 7 : 3);
    if (!skips && bit(flags, 1)) expected.insert(expected.end(), {4, 5, 6});
    if (bit(flags, 0)) expected.push_back(skips ? 8 : 2);
  }
  CHECK(expand({0, flags, 2, 3, 4, 5, 6, 7, 8}, tt::MOP(0, kTurns - 1, kMask & 0xFFFF),
               kMask >> 16) == expected);
}

}  // namespace
}  // namespace tensim::test
