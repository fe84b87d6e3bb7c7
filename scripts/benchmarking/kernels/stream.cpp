// Reads pages from DRAM, four at a time, and adds up a word of each.
#include "noc.h"

enum Argument { kA, kB, kOutput, kPasses, kCore, kDramX, kDramY };

void run_kernel(const std::uint32_t* args) {
  constexpr std::uint32_t kPageBytes = 2048, kPages = 16, kAtOnce = 4;
  const auto* landed = reinterpret_cast<const volatile std::uint32_t*>(args[kB]);
  std::uint32_t sum = 0;
  for (std::uint32_t pass = 0; pass < args[kPasses]; ++pass) {
    for (std::uint32_t slot = 0; slot < kAtOnce; ++slot) {
      const std::uint32_t page = args[kA] + (pass * 5 + slot) % kPages * kPageBytes;
      noc_async_read(get_noc_addr(args[kDramX], args[kDramY], page), args[kB] + slot * kPageBytes,
                     kPageBytes);
    }
#ifdef ARCH_WORMHOLE  // It has no data cache, and ttsim refuses the barrier's fence there.
    while (ckernel::reg_read(tensim::noc::kResponsesAwaited) != 0) continue;
#else
    noc_async_full_barrier();
#endif
    for (std::uint32_t slot = 0; slot < kAtOnce; ++slot)
      sum = sum * 33 + landed[(slot * kPageBytes + pass * 4 % kPageBytes) / 4];
  }
  *reinterpret_cast<volatile std::uint32_t*>(args[kOutput]) = sum;
}
