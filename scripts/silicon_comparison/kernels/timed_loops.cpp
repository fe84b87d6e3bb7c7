// Times loops of instructions by the wall clock. The job's loops.inc lists them, each as
// TIMED_LOOP(bits of cfg0, fewer turns, more turns, assembly, Tensix words that it names as %0...).
#include <cstdint>

#include "ckernel.h"
#include "tensim_kernel.h"

namespace {

using namespace ckernel;

enum Argument : std::uint32_t { kIndex, kCoreCount, kResults, kScratch, kAfterMatmul };

constexpr std::uint32_t kScratchBytesPerCore = 2048;
constexpr std::uint32_t kLineBytes = 16;
constexpr std::uint32_t kChainLines = 64;

const std::uint32_t* arguments;
std::uint32_t runs;
std::uint32_t local_chain;

volatile std::uint32_t* scratch_of(std::uint32_t index) {
  return register_at(arguments[kScratch] + index * kScratchBytesPerCore);
}

// A core's scratch: a ring of pointers a line apart, one that points at itself, and its count of
// runs.
constexpr std::uint32_t kSelfPointer = kChainLines * kLineBytes / 4;
constexpr std::uint32_t kRunCount = kSelfPointer + kLineBytes / 4;

void link_chains() {
  volatile std::uint32_t* scratch = scratch_of(arguments[kIndex]);
  const auto base = reinterpret_cast<std::uint32_t>(scratch);
  for (std::uint32_t line = 0; line < kChainLines; ++line) {
    scratch[line * kLineBytes / 4] = base + (line + 1) % kChainLines * kLineBytes;
  }
  scratch[kSelfPointer] = base + 4 * kSelfPointer;
  local_chain = reinterpret_cast<std::uint32_t>(&local_chain);
}

void meet_other_cores() {
  store_blocking(&scratch_of(arguments[kIndex])[kRunCount], ++runs);
  for (std::uint32_t other = 0; other < arguments[kCoreCount]; ++other) {
    while (scratch_of(other)[kRunCount] < runs) invalidate_data_cache();
  }
}

void set_cfg0([[maybe_unused]] std::uint32_t bits) {
#ifdef ARCH_BLACKHOLE
  constexpr std::uint32_t kAtReset = 16 << 13;
  asm volatile(".insn i SYSTEM, 1, zero, %0, 0x7C0" : : "r"(kAtReset | bits));  // csrw
#endif
}

// In a0 the turns, a1 the core's scratch, a2 the local chain, a3 the clock. Returns the cycles.
using Loop = std::uint32_t (*)(std::uint32_t, volatile void*, void*, std::uint32_t);

[[gnu::noinline]] void measure(Loop loop, std::uint32_t cfg0, std::uint32_t turns) {
  set_cfg0(cfg0);
  link_chains();
  tensix_sync();
  const std::uint32_t slot = runs;
  meet_other_cores();
  const std::uint32_t cycles =
      loop(turns, scratch_of(arguments[kIndex]), &local_chain, tensim::map::kWallClockLow);
  if (arguments[kIndex] == 0) register_at(arguments[kResults])[slot] = cycles;
}

}  // namespace

#define WORD(instruction) "i"(tensim::isa::to_inline_word(chip::encode::instruction))

// probes/loop_bodies.py says what the registers hold.
#define TIMED_LOOP(cfg0, fewer, more, assembly, ...)                                             \
  {                                                                                              \
    struct Code {                                                                                \
      [[gnu::naked, gnu::aligned(16)]] static std::uint32_t run(std::uint32_t, volatile void*,   \
                                                                void*, std::uint32_t) {          \
        asm("li a4, 3; li a5, 0x12345678; addi a6, a1, 1024; li t0, 0; lw a7, (a3); 0:" assembly \
            "; addi a0, a0, -1; bnez a0, 0b; lw a0, (a3); sub a0, a0, a7; ret"                   \
            :                                                                                    \
            : __VA_ARGS__);                                                                      \
      }                                                                                          \
    };                                                                                           \
    measure(Code::run, cfg0, fewer);                                                             \
    measure(Code::run, cfg0, more);                                                              \
  }

void run_kernel(const std::uint32_t* args) {
  arguments = args;
  if (args[kIndex] == 0) TTI_SETDVALID(3);  // Gives matrix instructions their operands.
  if (args[kAfterMatmul] != 0) addr_mod_t{.srcb = {8}, .dest = {8}}.set(ADDR_MOD_0);
#include "loops.inc"
}
