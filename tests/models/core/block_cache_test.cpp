#include "models/riscv/block_cache.hpp"

#include <catch2/catch.hpp>
#include <map>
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

  std::map<uint64_t, Words> words_by_serial;
  uint32_t first = 0;
  for (unsigned turn = 0; turn < 6000; ++turn) {
    // Every other turn comes back to the last block. Some of them see memory end within it.
    if (turn % 2 == 0) first = random() % (kWords - 64);
    code[first + random() % 40] = any_word();
    const uint32_t end = random() % 8 == 0 ? first / 4 * 4 + 4 * (1 + random() % 8) : kWords;
    const auto [steps, bytes, serial] =
        cache->decoded({reinterpret_cast<const uint8_t*>(code.data()), size_t{4} * end}, 4 * first,
                       Generation::blackhole);

    bool matches = first / 4 * 16 + bytes <= 4 * end;
    Words words;
    for (uint32_t index = first; matches && 4 * index < first / 4 * 16 + bytes; ++index) {
      const riscv::Decoded held = riscv::decode(code[index], Generation::blackhole);
      const EarlyStep wanted = EarlyStep::of(held, 4 * index, index - first);
      const EarlyStep& step = steps[index - first];
      matches = step.action == wanted.action && step.immediate == wanted.immediate;
      words.push_back(code[index]);
      if (held.kind == riscv::Kind::branch) break;
    }
    CAPTURE(turn);
    REQUIRE((matches && !words.empty()));
    REQUIRE(words_by_serial.try_emplace(serial, words).first->second == words);
  }
}

}  // namespace
}  // namespace tensim::test
