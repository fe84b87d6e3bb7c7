// Start-up code of every core, and the few library functions that the compiler may call.
#include <cstdint>
#include <cstring>

#include "ckernel_riscv.h"
#include "tensim_kernel.h"

extern "C" {

[[gnu::section(".shared_with_host")]] std::uint32_t tensim_args[tensim::kArgumentCount];
[[gnu::section(".shared_with_host")]] volatile std::uint32_t tensim_done;
[[gnu::section(".shared_with_host")]] volatile tensim::ZoneLog tensim_zones;

// From kernel.ld.
using Constructor = void (*)();
extern const Constructor tensim_constructors_start[], tensim_constructors_end[];
extern std::uint32_t tensim_bss_start[], tensim_bss_end[];

[[noreturn, gnu::used]] void tensim_main() {
  for (auto* word = tensim_bss_start; word != tensim_bss_end; ++word) *word = 0;
  for (const auto* call = tensim_constructors_start; call != tensim_constructors_end; ++call) {
    (*call)();
  }
  run_kernel(tensim_args);
#ifdef LLK_TRISC
  ckernel::tensix_sync();
#endif
  asm volatile("" ::: "memory");
  tensim_done = 1;
  for (;;) asm volatile("");
}

[[gnu::naked, gnu::section(".entry")]] void _start() {
  asm("lui sp, %hi(tensim_stack_top)\n\t"
      "addi sp, sp, %lo(tensim_stack_top)\n\t"
      "j tensim_main");
}

void* memmove(void* to, const void* from, size_t bytes) {
  auto* target = static_cast<std::uint8_t*>(to);
  const auto* source = static_cast<const std::uint8_t*>(from);
  if (target < source) {
    for (size_t i = 0; i < bytes; ++i) target[i] = source[i];
  } else {
    while (bytes-- > 0) target[bytes] = source[bytes];
  }
  return to;
}

void* memcpy(void* to, const void* from, size_t bytes) { return memmove(to, from, bytes); }

void* memset(void* to, int value, size_t bytes) {
  auto* target = static_cast<std::uint8_t*>(to);
  for (size_t i = 0; i < bytes; ++i) target[i] = static_cast<std::uint8_t>(value);
  return to;
}

int memcmp(const void* left, const void* right, size_t bytes) {
  const auto* first = static_cast<const std::uint8_t*>(left);
  const auto* second = static_cast<const std::uint8_t*>(right);
  for (size_t i = 0; i < bytes; ++i) {
    if (first[i] != second[i]) return first[i] - second[i];
  }
  return 0;
}

}  // extern "C"
