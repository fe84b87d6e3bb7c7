// Zones around a loop of known length, recorded at the cost of tt-llk's profiler: a check for room,
// both halves of the wall clock, two words to L1, and counters in local RAM.
#include <cstdint>

#include "ckernel_riscv.h"
#include "tensim_kernel.h"

// Not private, so that they stay in memory, as those of a library do.
std::uint32_t* zone_log;
std::uint32_t zone_log_length;
std::uint32_t open_zones;

namespace {

constexpr std::uint32_t kLogCapacity = 1024;
constexpr std::uint32_t kWordsPerZone = 4;

[[gnu::always_inline]] inline void log_time(std::uint32_t tag) {
  const std::uint64_t time = ckernel::read_wall_clock();
  zone_log[zone_log_length++] = tag | (static_cast<std::uint32_t>(time >> 32) & 0xFFF);
  zone_log[zone_log_length++] = static_cast<std::uint32_t>(time);
}

}  // namespace

// The log's address, then the turns of the first zone and the number of zones.
void run_kernel(const std::uint32_t* args) {
  zone_log = reinterpret_cast<std::uint32_t*>(args[0]);
  const std::uint32_t end = args[1] + args[2];
  for (std::uint32_t turns = args[1]; turns < end; ++turns) {
    const bool has_room = kLogCapacity - zone_log_length - open_zones >= kWordsPerZone;
    if (has_room) {
      log_time(0xA123'4000);
      ++open_zones;
    }
    std::uint32_t left = turns;
    asm volatile("0: addi %0, %0, -1; .rept 8; nop; .endr; bnez %0, 0b" : "+r"(left));
    if (has_room) {
      log_time(0xB123'4000);
      --open_zones;
    }
  }
}
