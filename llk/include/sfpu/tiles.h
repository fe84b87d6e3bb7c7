// Runs a function over tiles of DEST. Each call sets all the vector unit's state that it relies on,
// and leaves that of the matrix unit alone.
//
// A function is a struct template whose argument says whether DEST has 32 bits. Its `prepare` runs
// once for a tile. Its `compute` finds the operands in L0 and L1, and leaves the result in L0,
// already rounded if DEST has 16 bits, and all lanes enabled.
#pragma once

#include <cstdint>

#include "llk_math_eltwise_unary_sfpu.h"
#include "sfpu/assembler.h"

namespace ckernel::vector_unit {

inline constexpr std::uint32_t kStay = math::mode_operand(math::kVectorStay);
inline constexpr std::uint32_t kVectorStep = 2;

// Every function finds +infinity here. Those of two operands must not use kScalar.
inline constexpr Register kInfinity = C0, kScalar = C2;
inline constexpr std::uint32_t kInfinityBits = 0x7F80'0000;

struct Function {
  // Vectors in each pass of the loop. Wormhole's math core caches only 128 instructions.
  static constexpr std::uint32_t kUnroll = 1;
  static void prepare(Assembler& /*v*/) {}
};

struct ShortFunction : Function {
  static constexpr std::uint32_t kUnroll = 4;
};

inline void set_constant(Assembler& v, Register constant, std::uint32_t bits) {
  v.set_bits(L0, bits);
  v.set_constant(constant);
}

// Until `finish`, addresses count from the start of this tile.
[[gnu::noinline, gnu::flatten]] inline void start(std::uint32_t tile) {
  Assembler v;
  v.all_lanes();
  _llk_math_eltwise_unary_sfpu_init_();
  _llk_math_eltwise_unary_sfpu_start_<SyncHalf>(tile);
  set_constant(v, kMinusOne, bits_of(-1));
  set_constant(v, kInfinity, kInfinityBits);
}

inline void finish() { _llk_math_eltwise_unary_sfpu_done_(); }

// The address of `other` after `start(tile)`. Addresses wrap round.
inline std::uint32_t address_of(std::uint32_t other, std::uint32_t tile) {
  return (math::dest_row_of(other) - math::dest_row_of(tile)) % (2 * DEST_REGISTER_HALF_SIZE);
}

template <bool kWide>
inline constexpr DestFormat kNumbers = kWide ? DestFormat::bits32 : DestFormat::bfloat16;

// Stores at address `result` what F makes of the tile at 0 and whatever `get_second` puts in L1.
template <template <bool> class F, bool kWide>
void sweep(std::uint32_t result, auto get_second) {
  constexpr std::uint32_t kStride = F<kWide>::kUnroll * kVectorStep;
  LLK_ASSERT(kWide || !IS_A_FORMAT(math::source_formats[SrcA]), "Float16 needs 32-bit DEST here");
  Assembler v;
  F<kWide>::prepare(v);
  _Pragma("GCC unroll 1") for (std::uint32_t left = kTileRegisterRows / kStride; left != 0;
                               --left) {
    TT_UNROLL
    for (std::uint32_t offset = 0; offset < kStride; offset += kVectorStep) {
      Assembler body;
      body.load(L0, kNumbers<kWide>, offset, kStay);
      get_second(body, offset);
      F<kWide>::compute(body);
      body.store(L0, kNumbers<kWide>, result + offset, kStay);
    }
    TTI_INCRWC(0, kStride, 0, 0);
  }
  finish();
}

template <template <bool> class F, bool kWide>
[[gnu::noinline, gnu::flatten]] void apply(std::uint32_t tile) {
  start(tile);
  sweep<F, kWide>(0, [](Assembler& /*v*/, std::uint32_t /*offset*/) {});
}

// Any of the three tiles can be the same.
template <template <bool> class F, bool kWide>
[[gnu::noinline, gnu::flatten]] void combine(std::uint32_t first, std::uint32_t second,
                                             std::uint32_t result) {
  start(first);
  sweep<F, kWide>(address_of(result, first),
                  [other = address_of(second, first)](Assembler& v, std::uint32_t offset) {
                    v.load(L1, kNumbers<kWide>, other + offset, kStay);
                  });
}

// `scalar` has the bits of a float32 or an int32, whatever the width of DEST.
template <template <bool> class F, bool kWide>
[[gnu::noinline, gnu::flatten]] void combine_with_scalar(std::uint32_t tile, std::uint32_t scalar) {
  start(tile);
  Assembler v;
  v.set_variable(L0, scalar);
  v.set_constant(kScalar);
  sweep<F, kWide>(0, [](Assembler& body, std::uint32_t /*offset*/) { body.move(L1, kScalar); });
}

}  // namespace ckernel::vector_unit
