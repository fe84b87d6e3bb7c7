// What a kernel shares with `tensim run`, which finds these symbols by name in each core's ELF.
#pragma once

#include <cstdint>

#if defined(LLK_TRISC_UNPACK) || defined(LLK_TRISC_MATH) || defined(LLK_TRISC_PACK)
#define LLK_TRISC
#endif

namespace tensim {

inline constexpr std::uint32_t kArgumentCount = 256;
inline constexpr std::uint32_t kZoneCapacity = 128;

struct ZoneRecord {
  const char* name;
  std::uint32_t start;
  std::uint32_t end;
};

struct ZoneLog {
  std::uint32_t closed;  // Counts on past the capacity, so that the host can report the loss.
  ZoneRecord records[kZoneCapacity];
};

}  // namespace tensim

extern "C" {
extern std::uint32_t tensim_args[tensim::kArgumentCount];
extern volatile std::uint32_t tensim_done;
extern volatile tensim::ZoneLog tensim_zones;
}

// The kernel defines one of these two, once for each core that the job launches.
void run_kernel(const std::uint32_t* args);
void kernel_main();
