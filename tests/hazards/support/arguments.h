// The arguments of every test. One build serves the bug and its fix: `with_bug` chooses.
#pragma once

#include <cstdint>

#include "ckernel_riscv.h"
#include "tensim_kernel.h"

inline const bool with_bug = tensim_args[0] != 0;
inline const std::uint32_t tile_count = tensim_args[1];

// Addresses in L1.
inline const std::uint32_t input = tensim_args[2];
inline const std::uint32_t output = tensim_args[3];
inline const std::uint32_t extra = tensim_args[4];  // A third buffer, for tests that need one.
inline const std::uint32_t flag = tensim_args[5];   // A word that starts as zero.

// Under two_launches.cpp.
inline bool is_first_kernel() { return ckernel::reg_read(flag) == 0; }
