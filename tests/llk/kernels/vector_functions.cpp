// Applies a different function of the vector unit to each pair of tiles from buffers A and B.
#include "compute_kernel_api/eltwise_binary_sfpu.h"
#include "compute_kernel_api/eltwise_unary/eltwise_unary.h"
#include "compute_kernel_api/eltwise_unary/sfpu_split_includes.h"

namespace {

constexpr uint32_t kTiles = 12;
// Tiles of DEST. Those of a function of two lie before and after its first operand.
constexpr uint32_t kB = 0, kA = 1, kResult = 3;
constexpr uint32_t kFloat32 = to_underlying(DataFormat::Float32);

// In the order of test_vector_functions.py. Returns where the result is.
uint32_t call(uint32_t function, uint32_t scalar) {
  switch (function) {
    case 0: return exp_tile(kA), kA;
    case 1: return gelu_tile(kA), kA;
    case 2: return recip_tile(kA), kA;
    case 3: return sqrt_tile(kA), kA;
    case 4: return relu_tile(kA), kA;
    case 5: return trunc_tile(kA), kA;
    case 6: return floor_tile(kA), kA;
    case 7: return abs_tile(kA), kA;
    case 8: return negative_tile(kA), kA;
    case 9: return square_tile(kA), kA;
    case 10: return fill_tile(kA, 1.5F), kA;
    case 11: return fill_tile_padding(kA, 18, 5, scalar), kA;

    case 12: return add_binary_tile(kA, kB, kResult), kResult;
    case 13: return sub_binary_tile(kA, kB, kResult), kResult;
    case 14: return mul_binary_tile(kA, kB, kB), kB;
    case 15: return div_binary_tile(kA, kB, kB), kB;
    case 16: return binary_max_tile(kA, kB, kResult), kResult;
    case 17: return add_unary_tile(kA, scalar), kA;
    case 18: return sub_unary_tile(kA, scalar), kA;
    case 19: return div_unary_tile(kA, scalar), kA;
    case 20: return unary_max_tile(kA, scalar), kA;
    case 21: return broadcast_row_tile(kA), kA;
    case 22: return broadcast_column_tile(kA), kA;
    case 23: return typecast_tile<kFloat32, to_underlying(DataFormat::Float16_b)>(kA), kA;

    case 24: return add_int_tile(kA, kB, kResult), kResult;
    case 25: return sub_int_tile(kA, kB, kResult), kResult;
    case 26: return mul_int_tile(kA, kB, kB), kB;
    case 27: return binary_max_int32_tile(kA, kB, kResult), kResult;
    case 28: return add_unary_tile_int32(kA, scalar), kA;
    case 29: return sub_unary_tile_int32(kA, scalar), kA;
    case 30: return mul_unary_tile_int32(kA, scalar), kA;
    case 31: return unary_max_int32_tile(kA, scalar), kA;
    case 32: return relu_tile_int32(kA), kA;
    case 33: return typecast_tile<to_underlying(DataFormat::Int32), kFloat32>(kA), kA;
    case 34: return fill_tile_padding(kA, 32, 31, scalar), kA;
    default: return fill_tile_padding(kA, 1, 32, scalar), kA;
  }
}

}  // namespace

void kernel_main() {
  init_sfpu(tt::c_0, tt::c_16);
  cb_wait_front(tt::c_0, kTiles);
  cb_wait_front(tt::c_1, kTiles);
  cb_reserve_back(tt::c_16, kTiles);
  for (uint32_t tile = 0; tile < kTiles; ++tile) {
    acquire_dst();
    copy_tile(tt::c_0, tile, kA);
    copy_tile(tt::c_1, tile, kB);
    pack_tile(call(get_arg_val<uint32_t>(0) + tile, get_arg_val<uint32_t>(1)), tt::c_16);
    release_dst();
  }
  cb_push_back(tt::c_16, kTiles);
  cb_pop_front(tt::c_0, kTiles);
  cb_pop_front(tt::c_1, kTiles);
}
