#include <random>

#include "tests/models/numeric/simd_targets.hpp"
#include "tests/models/sfpu/vector_bench.hpp"

namespace tensim::test {
namespace {

// Any operands, for the instructions that can run in any state without a fault.
uint32_t random_instruction(std::mt19937& random) {
  using enum isa::Opcode;
  constexpr std::array kOnRegisters = {
      SFPMAD,  SFPADDI,   SFPMULI,   SFPLUTFP32, SFPAND,   SFPXOR,    SFPIADD,
      SFPSHFT, SFPABS,    SFPLZ,     SFPEXEXP,   SFPEXMAN, SFPDIVP2,  SFPSETEXP,
      SFPCAST, SFPSETMAN, SFPSETSGN, SFPSETCC,   SFPENCC,  SFPTRANSP, SFP_STOCH_RND};
  const uint32_t operands = random() & 0xFFFFFF;
  const auto with = [](isa::Opcode opcode) { return static_cast<uint32_t>(opcode) << 24; };
  if (random() % 3 == 0)
    return with(random() % 3 == 0 ? SFPSTORE : SFPLOAD) | (operands & 0x7F001F);
  return with(kOnRegisters[random() % kOnRegisters.size()]) | (operands & ~0x80U);
}

TEST_CASE("Random vector programs give the same result on every target") {
  const Generation chip = GENERATE(Generation::blackhole, Generation::wormhole);
  require_same_on_every_target([&] {
    std::mt19937 random(1);
    VectorBench bench(chip);
    std::vector<uint32_t> trace;
    for (unsigned step = 0; step < 3000; ++step) {
      for (unsigned column = 0; column < kColumns; ++column) {
        bench.set_datum(step % 64, column, random());
      }
      bench.run({random_instruction(random)});
      uint32_t digest = 0;
      for (unsigned lreg = 0; lreg < sfpu::kGeneralRegisters; ++lreg) {
        for (const uint32_t value : bench.unit().lreg(lreg)) digest = 31 * digest + value;
      }
      trace.push_back(digest);
    }
    return trace;
  });
}

}  // namespace
}  // namespace tensim::test
