// With its data cache on, brisc polls a word that ncrisc sets. It keeps reading its own copy.
#include "../support/arguments.h"

using namespace ckernel;

void run_kernel(const std::uint32_t* /*args*/) {
#if defined(LLK_BRISC)
  constexpr std::uint32_t kCacheOff = 1 << 3;
  asm volatile(".insn i SYSTEM, 3, zero, %0, 0x7C0" : : "r"(kCacheOff));  // csrc cfg0
  while (reg_read(flag) == 0) {                                           // REPORTED
    if (!with_bug) invalidate_data_cache();
  }
  reg_write(output, reg_read(input));
#elif defined(LLK_NCRISC)
  constexpr std::uint64_t kWorkCycles = 300;
  for (const std::uint64_t start = read_wall_clock(); read_wall_clock() - start < kWorkCycles;) {
  }
  reg_write(flag, 1);
#endif
}
