// Which chip's Tensix. Freestanding: kernels include it too.
#pragma once

#include <stdint.h>

namespace tensim {

enum class Generation : uint8_t { blackhole, wormhole };

// A kernel is built for one chip.
#if defined(ARCH_WORMHOLE)
inline constexpr Generation kKernelGeneration = Generation::wormhole;
#else
inline constexpr Generation kKernelGeneration = Generation::blackhole;
#endif

}  // namespace tensim
