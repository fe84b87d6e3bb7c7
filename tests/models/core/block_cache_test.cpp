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
    return (value < 40 ? Program().jump_to(a0) : Program().addi(a0, a1, value)).words()[0];
  };
  Words code(kWords);
  std::ranges::generate(code, any_word);
  const auto cache = std::make_unique<riscv::BlockCache>();

  std::map<uint64_t, Words> words_by_serial;
  uint32_t first = 0;
  for (unsigned turn = 0; turn < 6000; ++turn) {
    // Every other turn comes back to the last block.
    if (turn % 2 == 0) first = random() % (kWords - 64);
    code[first + random() % 40] = any_word();
    const auto [steps, serial, bytes] = cache->decoded(
        reinterpret_cast<const uint8_t*>(&code[first]), 4 * first, Generation::blackhole);

    const Words words(&code[first], &code[first + bytes / 4]);
    bool matches = true;
    for (unsigned index = 0; index < words.size(); ++index) {
      const EarlyStep wanted =
          EarlyStep::of(riscv::decode(words[index], Generation::blackhole), index);
      matches &= steps[index].action == wanted.action && steps[index].immediate == wanted.immediate;
    }
    CAPTURE(turn);
    REQUIRE((matches && !words.empty()));
    REQUIRE(words_by_serial.try_emplace(serial, words).first->second == words);
  }
}

}  // namespace
}  // namespace tensim::test
