// Which thread this is, and the settings that a compute kernel is compiled with. All three threads
// run the same source, and each function does that thread's share.
#pragma once

#include <cstdint>

#include "ckernel.h"
#include "kernel_args.h"

#ifndef DST_ACCUM_MODE
#define DST_ACCUM_MODE 0
#endif
#ifndef DST_SYNC_FULL
#define DST_SYNC_FULL 0
#endif
#ifndef MATH_FIDELITY
#define MATH_FIDELITY HiFi4
#endif
#ifndef APPROX
#define APPROX 0
#endif

#define ALWI inline __attribute__((always_inline))

#ifdef LLK_TRISC_UNPACK
#define TRISC_UNPACK 1
#define UNPACK(...) __VA_ARGS__
#else
#define UNPACK(...)
#endif

#ifdef LLK_TRISC_MATH
#define TRISC_MATH 1
#define MATH(...) __VA_ARGS__
#else
#define MATH(...)
#endif

#ifdef LLK_TRISC_PACK
#define TRISC_PACK 1
#define PACK(...) __VA_ARGS__
#else
#define PACK(...)
#endif

using std::int32_t;
using std::uint16_t;
using std::uint32_t;
using std::uint8_t;

namespace ckernel {

using enum MathFidelity;

inline constexpr DstSync DST_SYNC_MODE = DST_SYNC_FULL ? SyncFull : SyncHalf;

namespace compute {

inline constexpr bool kOnUnpack = 0 UNPACK(+1), kOnMath = 0 MATH(+1), kOnPack = 0 PACK(+1);

inline constexpr bool kWideDest = DST_ACCUM_MODE;
inline constexpr uint32_t kSectionTiles = get_dest_max_tiles<DST_SYNC_MODE, kWideDest>();
inline constexpr auto kFidelity = static_cast<MathFidelity>(MATH_FIDELITY);
static_assert(kFidelity == LoFi || (kFidelity >= HiFi2 && kFidelity <= HiFi4),
              "MATH_FIDELITY is LoFi (0), HiFi2, HiFi3 or HiFi4");

}  // namespace compute
}  // namespace ckernel
