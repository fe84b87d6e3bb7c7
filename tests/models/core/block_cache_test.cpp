#include "models/riscv/block_cache.hpp"

#include <catch2/catch.hpp>
#include <memory>
#include <random>

#include "tests/models/core/program.hpp"

namespace tensim::test {
namespace {

using riscv::EarlyStep;

TEST_CASE("A block is what memory holds now, through rewrites and a cache that overflows") {
  constexpr uint32_t kWords = 1 << 14;
  std::mt19937 random(1);
  const auto any_word = [&] {
    const int value = static_cast<int>(random() % 2048);
    return (value < 40 ? Program().bne(a0, a1, 2) : Program().addi(a0, a1, value)).words()[0];
  };
  Words code(kWords);
  std::ranges::generate(code, any_word);
  const auto cache = std::make_unique<riscv::BlockCache>();

  uint32_t first = 0;
  for (unsigned turn = 0; turn < 6000; ++turn) {
    // Every other turn comes back to the last block. Some of them see memory end within it.
    if (turn % 2 == 0) first = random() % (kWords - 64);
    code[first + random() % 40] = any_word();
    const uint32_t end = random() % 8 == 0 ? first / 4 * 4 + 4 * (1 + random() % 8) : kWords;
    const auto [steps, bytes] =
        cache->decoded({reinterpret_cast<const uint8_t*>(code.data()), size_t{4} * end}, 4 * first,
                       Generation::blackhole);

    bool matches = first / 4 * 16 + bytes <= 4 * end;
    uint32_t index = first;
    for (const EarlyStep* step = steps; matches && step->op != EarlyStep::kNextBlock; ++step) {
      matches = step->pc == 4 * index && step->pc < first / 4 * 16 + bytes;
      const riscv::Decoded held = riscv::decode(code[index++], Generation::blackhole);
      matches = matches && step->op == held.op && step->immediate == held.immediate;
      if (held.kind == riscv::Kind::branch) break;
    }
    CAPTURE(turn);
    REQUIRE((matches && index > first));
  }
}

}  // namespace
}  // namespace tensim::test
