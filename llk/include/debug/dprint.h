// Printing from a kernel, as tt-metal spells it, at no cost in simulated time. docs/debugging.md
// describes it.
#pragma once

#include "debug/print_items.h"
#include "debug/print_slices.h"

// tensim compiles a kernel both with and without this. Other builds print nothing.
#if defined(TENSIM_PRINTS) && !defined(TENSIM_NO_PRINT)
#define TENSIM_IF_PRINTING
#else
#define TENSIM_IF_PRINTING while (false)
#endif

#define DPRINT TENSIM_IF_PRINTING tensim::print::Stream()
#define DEVICE_PRINT(...) TENSIM_IF_PRINTING tensim::print::emit_formatted(__VA_ARGS__)

// Each keeps its statement only on one core.
#ifdef LLK_TRISC_UNPACK
#define DPRINT_UNPACK(...) __VA_ARGS__
#else
#define DPRINT_UNPACK(...)
#endif
#ifdef LLK_TRISC_MATH
#define DPRINT_MATH(...) __VA_ARGS__
#else
#define DPRINT_MATH(...)
#endif
#ifdef LLK_TRISC_PACK
#define DPRINT_PACK(...) __VA_ARGS__
#else
#define DPRINT_PACK(...)
#endif
#ifdef LLK_BRISC
#define DPRINT_DATA0(...) __VA_ARGS__
#else
#define DPRINT_DATA0(...)
#endif
#ifdef LLK_NCRISC
#define DPRINT_DATA1(...) __VA_ARGS__
#else
#define DPRINT_DATA1(...)
#endif

#define DEVICE_PRINT_UNPACK(...) DPRINT_UNPACK(DEVICE_PRINT(__VA_ARGS__))
#define DEVICE_PRINT_MATH(...) DPRINT_MATH(DEVICE_PRINT(__VA_ARGS__))
#define DEVICE_PRINT_PACK(...) DPRINT_PACK(DEVICE_PRINT(__VA_ARGS__))
#define DEVICE_PRINT_DATA0(...) DPRINT_DATA0(DEVICE_PRINT(__VA_ARGS__))
#define DEVICE_PRINT_DATA1(...) DPRINT_DATA1(DEVICE_PRINT(__VA_ARGS__))

using ENDL = tensim::print::Constant<tensim::print::Item::character, '\n'>;
using BIN = tensim::print::Constant<tensim::print::Item::base, 2>;
using OCT = tensim::print::Constant<tensim::print::Item::base, 8>;
using DEC = tensim::print::Constant<tensim::print::Item::base, 10>;
using HEX = tensim::print::Constant<tensim::print::Item::base, 16>;
using FIXED = tensim::print::Constant<tensim::print::Item::fixed, 1>;
using DEFAULTFLOAT = tensim::print::Constant<tensim::print::Item::fixed, 0>;
using SETW = tensim::print::Single<tensim::print::Item::width>;
using SETPRECISION = tensim::print::Single<tensim::print::Item::precision>;
// From its bits.
using BF16 = tensim::print::Single<tensim::print::Item::bfloat16, std::uint16_t>;
using bf16_t = BF16;
using F32 = float;
using U32 = std::uint32_t;

// On the math thread, prints a tile of the half of DEST that is in use.
TENSIM_PRINT_INLINE void dprint_tensix_dest_reg([[maybe_unused]] std::uint32_t tile = 0) {
  DPRINT_MATH(DPRINT << "DEST tile " << tile << ENDL() << DestSlice(tile));
}
