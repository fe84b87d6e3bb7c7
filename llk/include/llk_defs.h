// The choices that the library's templates take.
#pragma once

#include <cstdint>

#include "ckernel_defs.h"
#include "tensor_shape.h"

namespace ckernel {

enum Srcs { SrcA, SrcB };
enum DataCopyType { A2D, B2D };
enum EltwiseBinaryType { ELWMUL = 0, ELWADD = 2, ELWSUB = 3 };
enum class EltwiseBinaryReuseDestType { NONE, DEST_TO_SRCA, DEST_TO_SRCB };
// What is repeated across the tile. The values are those of p_elwise.
enum BroadcastType { NONE, COL, ROW, SCALAR };
enum PoolType { SUM, AVG, MAX };
// REDUCE_ROW reduces each row to one value.
enum ReduceDim { REDUCE_ROW, REDUCE_COL, REDUCE_SCALAR };
enum ReluType { NO_RELU, ZERO_RELU, MIN_THRESHOLD_RELU, MAX_THRESHOLD_RELU };
enum class MathFidelity : std::uint8_t { LoFi = 0, HiFi2 = 2, HiFi3 = 3, HiFi4 = 4 };
// Math and pack hand each other either the two halves of DEST in turn, or all of it.
enum DstSync { SyncHalf, SyncFull };
// The faces that the vector unit works on: the upper two, the left two, or all.
enum VectorMode { R = 1, C = 2, RC = 4 };
enum DstTileShape { Tile32x32 };

inline constexpr bool UnpackToDestEn = true, UnpackToDestDis = false;

constexpr std::uint32_t fidelity_phases(MathFidelity fidelity) {
  return fidelity == MathFidelity::LoFi ? 1 : to_underlying(fidelity);
}

// The first row of DEST's upper half, for 16-bit rows and (as an alias of 256) for 32-bit ones.
inline constexpr std::uint32_t DEST_REGISTER_HALF_SIZE = 512;

// The tiles that fit in a section: what math and pack hand over at a time.
template <DstSync kSync, bool kWideDest, DstTileShape = Tile32x32>
constexpr std::uint32_t get_dest_max_tiles() {
  return DEST_REGISTER_HALF_SIZE / kTileRegisterRows * (kSync == SyncFull ? 2 : 1) /
         (kWideDest ? 2 : 1);
}

// The last DEST tile that a block product writes.
constexpr std::uint32_t get_dest_max_matmul_tiles(std::uint32_t first_tile,
                                                  std::uint32_t columns = 1,
                                                  std::uint32_t rows = 1) {
  return first_tile + rows * columns - 1;
}

}  // namespace ckernel
