// Addresses within a Tensix tile. Freestanding: kernels include it too.
#pragma once

#include <stdint.h>

namespace tensim::map {

inline constexpr uint32_t kLocalRam = 0xFFB00000;
inline constexpr uint32_t kTdmaRegisters = 0xFFB11000;
inline constexpr uint32_t kControlRegisters = 0xFFB12000;
inline constexpr uint32_t kInterruptController = 0xFFB13000;
// Every core's local RAM as others see it, in the order B, NC, T0, T1, T2.
inline constexpr uint32_t kLocalRamAliases = 0xFFB14000;
inline constexpr uint32_t kLocalRamAliasStride = 0x2000;
inline constexpr uint32_t kNocRegisters = 0xFFB20000;
inline constexpr uint32_t kStreamRegisters = 0xFFB40000;
inline constexpr uint32_t kMopConfig = 0xFFB80000;
inline constexpr uint32_t kDestWindow = 0xFFBD8000;
inline constexpr uint32_t kGprs = 0xFFE00000;
inline constexpr uint32_t kInstructionPush = 0xFFE40000;
inline constexpr uint32_t kPcBuffer = 0xFFE80000;
inline constexpr uint32_t kTensixSync = kPcBuffer + 4;
inline constexpr uint32_t kMopSync = kPcBuffer + 8;
inline constexpr uint32_t kSemaphores = kPcBuffer + 0x20;
// Core B has a push address and a PC buffer for each thread.
inline constexpr uint32_t kThreadStride = 0x10000;
// One per peer, in the order B, T0, T1, T2.
inline constexpr uint32_t kMailboxes = 0xFFEC0000;
inline constexpr uint32_t kMailboxStride = 0x1000;
inline constexpr uint32_t kConfig = 0xFFEF0000;

inline constexpr uint32_t kFeatureDisable = 0xFFB12068;
inline constexpr uint32_t kSoftReset = 0xFFB121B0;
inline constexpr uint32_t kWallClockLow = 0xFFB121F0;
inline constexpr uint32_t kWallClockHighLive = 0xFFB121F4;
inline constexpr uint32_t kWallClockHighLatched = 0xFFB121F8;
inline constexpr uint32_t kKeepAcrossReset = 0xFFB12224;
inline constexpr uint32_t kTriscResetPc = 0xFFB12228;  // three words
inline constexpr uint32_t kTriscResetPcOverride = 0xFFB12234;
inline constexpr uint32_t kNcriscResetPc = 0xFFB12238;
inline constexpr uint32_t kNcriscResetPcOverride = 0xFFB1223C;

// Each of these is indexed in the order B, T0, T1, T2, NC.
inline constexpr uint32_t kSoftResetBit[] = {1U << 11, 1U << 12, 1U << 13, 1U << 14, 1U << 18};
inline constexpr uint32_t kKeepLocalRamBit[] = {1U << 6, 1U << 0, 1U << 2, 1U << 4, 1U << 8};
inline constexpr uint32_t kDefaultResetPc[] = {0, 0x6000, 0xA000, 0xE000, 0x12000};
inline constexpr uint32_t kLocalRamAlias[] = {0xFFB14000, 0xFFB18000, 0xFFB1A000, 0xFFB1C000,
                                              0xFFB16000};

}  // namespace tensim::map
