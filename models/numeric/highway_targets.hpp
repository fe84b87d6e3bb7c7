// Limits Highway to the targets of simd.hpp. Include it before any of Highway's own headers.
#pragma once

// Vectors are kept in structs, which those of Arm's SVE cannot be; such hosts use NEON.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

#include <hwy/targets.h>
