// Shuffles a table in L1 with a random generator, and keeps a histogram in local RAM.
#include <cstdint>

enum Argument { kA, kB, kOutput, kPasses, kCore };

void run_kernel(const std::uint32_t* args) {
  constexpr std::uint32_t kWords = 256, kBins = 32;
  static std::uint32_t bins[kBins];
  auto* table = reinterpret_cast<volatile std::uint32_t*>(args[kOutput]) + args[kCore] * kWords;
  std::uint32_t state = args[kCore] + 1;
  for (std::uint32_t turns = args[kPasses]; turns > 0; --turns) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    const std::uint32_t old = table[state % kWords];
    if ((old ^ state) % 4 == 0) ++bins[old % kBins];
    table[state % kWords] = old * 31 + state;
  }
  for (std::uint32_t bin = 0; bin < kBins; ++bin) table[bin] = table[bin] ^ bins[bin];
}
