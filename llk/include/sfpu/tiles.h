// Runs a function over tiles of DEST. Each call sets all the vector unit's state that it relies on,
// and leaves that of the matrix unit alone.
//
// A function is a struct template whose argument says whether DEST has 32 bits. Its `prepare` runs
// once for a call. Its `compute` finds the operands in L0 and L1, and leaves the result in L0,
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

// Neighbouring tiles of DEST. One call for them all saves setting up for each.
struct Tiles {
  std::uint32_t first;
  std::uint32_t count = 1;
};

// The address after `start(tiles.first)` of as many tiles from `other`. Addresses wrap round.
inline std::uint32_t address_of(std::uint32_t other, Tiles tiles) {
  LLK_ASSERT(other + tiles.count <= math::section_tiles, "beyond the DEST section");
  return (other - tiles.first) * kTileRegisterRows % (2 * DEST_REGISTER_HALF_SIZE);
}

template <bool kWide>
inline constexpr DestFormat kNumbers = kWide ? DestFormat::bits32 : DestFormat::bfloat16;

// Stores from address `result` what F makes of the tiles and whatever `get_second` puts in L1.
template <template <bool> class F, bool kWide>
void sweep(Tiles tiles, std::uint32_t result, auto get_second) {
  constexpr std::uint32_t kStride = F<kWide>::kUnroll * kVectorStep;
  LLK_ASSERT(kWide || !IS_A_FORMAT(math::source_formats[SrcA]), "Float16 needs 32-bit DEST here");
  Assembler v;
  F<kWide>::prepare(v);
  for (std::uint32_t left = tiles.count * (kTileRegisterRows / kStride); left != 0; --left) {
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
[[gnu::noinline, gnu::flatten]] void apply(Tiles tiles) {
  start(tiles.first);
  sweep<F, kWide>(tiles, 0, [](Assembler& /*v*/, std::uint32_t /*offset*/) {});
}

// The result can replace either operand.
template <template <bool> class F, bool kWide>
[[gnu::noinline, gnu::flatten]] void combine(Tiles tiles, std::uint32_t second,
                                             std::uint32_t result) {
  start(tiles.first);
  sweep<F, kWide>(tiles, address_of(result, tiles),
                  [other = address_of(second, tiles)](Assembler& v, std::uint32_t offset) {
                    v.load(L1, kNumbers<kWide>, other + offset, kStay);
                  });
}

// `scalar` has the bits of a float32 or an int32, whatever the width of DEST.
template <template <bool> class F, bool kWide>
[[gnu::noinline, gnu::flatten]] void combine_with_scalar(Tiles tiles, std::uint32_t scalar) {
  start(tiles.first);
  Assembler v;
  v.set_variable(L0, scalar);
  v.set_constant(kScalar);
  sweep<F, kWide>(tiles, 0,
                  [](Assembler& body, std::uint32_t /*offset*/) { body.move(L1, kScalar); });
}

}  // namespace ckernel::vector_unit
