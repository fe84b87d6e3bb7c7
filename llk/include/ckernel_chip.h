// Chooses the chip. blackhole/ and wormhole/ have the same headers, which define the same names.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define LLK_QUOTE(path) #path
#if defined(ARCH_WORMHOLE)
#define LLK_CHIP_HEADER(name) LLK_QUOTE(wormhole/name)
#else
#define LLK_CHIP_HEADER(name) LLK_QUOTE(blackhole/name)
#endif
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

#include LLK_CHIP_HEADER(chip.h)
