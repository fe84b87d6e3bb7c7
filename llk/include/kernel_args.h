// The entry point and the arguments of a kernel in tt-metal's style, on any core.
#pragma once

#include <cstdint>

#include "tensim_context.h"
#include "tensim_kernel.h"

extern "C" tensim::context::KernelContext tensim_context;

// Older compute kernels define `namespace NAMESPACE { void MAIN { ... } }`, which is kernel_main
// under another name.
#define NAMESPACE tensim_compute
#define MAIN compute_main()
namespace NAMESPACE {
void MAIN asm("_Z11kernel_mainv");
}  // namespace NAMESPACE

#define FORCE_INLINE [[gnu::always_inline]] inline
// tt-metal's compiler is told which pointers lead to L1. Ours need not be.
#define tt_l1_ptr  // NOLINT(readability-identifier-naming)

inline std::uint32_t get_arg_addr(std::uint32_t index) {
  return reinterpret_cast<std::uintptr_t>(&tensim_args[index]);
}

inline std::uint32_t get_common_arg_addr(std::uint32_t index) {
  return reinterpret_cast<std::uintptr_t>(&tensim_context.common_arguments[index]);
}

// T is any type of four bytes.
template <typename T>
T get_arg_val(std::uint32_t index) {
  return __builtin_bit_cast(T, tensim_args[index]);
}

template <typename T>
T get_common_arg_val(std::uint32_t index) {
  return __builtin_bit_cast(T, tensim_context.common_arguments[index]);
}

#ifndef KERNEL_COMPILE_TIME_ARGS
#define KERNEL_COMPILE_TIME_ARGS
#endif

namespace tensim {

template <std::int64_t... kValues>
struct CompileTimeArguments {
  template <std::uint32_t kIndex>
  static constexpr std::uint32_t at() {
    static_assert(kIndex < sizeof...(kValues), "the kernel has too few compile-time arguments");
    constexpr std::uint32_t kWords[] = {static_cast<std::uint32_t>(kValues)..., 0};
    return kWords[kIndex < sizeof...(kValues) ? kIndex : 0];
  }
};

}  // namespace tensim

// NOLINTNEXTLINE(readability-identifier-naming)
#define get_compile_time_arg_val(index) \
  (tensim::CompileTimeArguments<KERNEL_COMPILE_TIME_ARGS>::at<(index)>())
