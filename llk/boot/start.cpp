// Start-up code of every core, and the few library functions that the compiler may call.
#include <cstdint>
#include <cstring>

#include "ckernel_config.h"
#include "tensim_context.h"
#include "tensim_kernel.h"

namespace {

[[maybe_unused]] void prepare_tensix_thread() {
  if constexpr (ckernel::chip::kFusesInstructions) {
    // Fused instructions must not be loaded into the replay buffer, so turn fusion off in CSR cfg0.
    constexpr std::uint32_t kDisableFusion = 1 << 18;
    asm volatile(".insn i SYSTEM, 2, zero, %0, 0x7C0" : : "r"(kDisableFusion));  // csrs
  }
  // Blackhole needs the configuration bank chosen once after reset.
  ckernel::write_config(ckernel::field::CFG_STATE_ID_StateID, 0);
}

}  // namespace

[[gnu::weak]] void run_kernel(const std::uint32_t* /*args*/) { kernel_main(); }

extern "C" {

[[gnu::section(".shared_with_host")]] std::uint32_t tensim_args[tensim::kArgumentCount];
[[gnu::section(".shared_with_host")]] volatile std::uint32_t tensim_done;
[[gnu::section(".shared_with_host")]] volatile tensim::ZoneLog tensim_zones;
#ifdef TENSIM_RECORD_FINISH
// The wall clock's low word, for the runtime's profiler.
[[gnu::section(".shared_with_host")]] volatile std::uint32_t tensim_finished_at;
#endif
// The linker drops this from a kernel that does not use it.
[[gnu::section(".context")]] tensim::context::KernelContext tensim_context;

// From kernel.ld.
using Constructor = void (*)();
extern const Constructor tensim_constructors_start[], tensim_constructors_end[];
extern std::uint32_t tensim_bss_start[], tensim_bss_end[];

[[noreturn, gnu::used]] void tensim_main() {
#ifdef LLK_TRISC
  prepare_tensix_thread();
#endif
  for (auto* word = tensim_bss_start; word != tensim_bss_end; ++word) *word = 0;
  for (const auto* call = tensim_constructors_start; call != tensim_constructors_end; ++call) {
    (*call)();
  }
  run_kernel(tensim_args);
#ifdef LLK_TRISC
  ckernel::tensix_sync();
#endif
  asm volatile("" ::: "memory");
#ifdef TENSIM_RECORD_FINISH
  tensim_finished_at = ckernel::reg_read(tensim::map::kWallClockLow);
#endif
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
