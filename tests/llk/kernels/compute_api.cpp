// Runs one operation of tt-metal's compute interface over all the tiles of buffers A and B.
#include "api/compute/bcast.h"
#include "api/compute/eltwise_unary/eltwise_unary.h"
#include "api/compute/matmul.h"
#include "api/compute/reduce.h"
#include "compute_kernel_api/tilize.h"
#include "compute_kernel_api/transpose.h"
#include "compute_kernel_api/untilize.h"

namespace {

constexpr uint32_t kA = tt::c_0, kB = tt::c_1, kOut = tt::c_16, kScratch = tt::c_24;
constexpr uint32_t kTiles = 12;  // In each buffer but the scratch, which has one.
constexpr uint32_t kRows = 2, kColumns = kTiles / kRows;

// test_compute_api.py reads these names.
enum Operation : uint32_t {
  kCopy,
  kCopyBoth,
  kPackBackwards,
  kAccumulateInL1,
  kRelu,
  kTruncate,
  kBinary,
  kAccumulateInDest,
  kBroadcast,
  kChosenRow,
  kUnaryBroadcast,
  kReuseDest,
  kMatmulTiles,
  kMatmulBlock,
  kReduce,
  kTranspose,
  kTransposeInDest,
  kTilize,
  kPackUntilize,
  kUntilizeSums,
  kUntilize,
  kRoundTrip,
};

// Gives each of `count` results a section of its own.
void make_tiles(uint32_t count, auto compute_tile, uint32_t cb = kOut) {
  for (uint32_t tile = 0; tile < count; ++tile) {
    tile_regs_acquire();
    compute_tile(tile);
    tile_regs_commit();
    cb_reserve_back(cb, 1);
    tile_regs_wait();
    pack_tile(0, cb);
    tile_regs_release();
    cb_push_back(cb, 1);
  }
}

[[gnu::noinline]] void make_tiles_with(void (*operation)(uint32_t), uint32_t count = kTiles) {
  make_tiles(count, operation);
}

void copy_a(uint32_t tile) { copy_tile(kA, tile, 0); }

// Half of the results come from each buffer, through the scratch buffer's format.
void copy_both() {
  unary_op_init_common(kA, kOut);
  for (uint32_t tile = 0; tile < kTiles; ++tile) {
    const uint32_t source = tile % 2 == 0 ? kA : kB;
    reconfig_data_format_srca(source);
    copy_init(source);
    pack_reconfig_data_format(kOut, kScratch);
    make_tiles(
        1, [=](uint32_t) { copy_tile(source, tile, 0); }, kScratch);
    copy_tile_to_dst_init_short_with_dt(source, kScratch);
    pack_reconfig_data_format(kOut);
    cb_wait_front(kScratch, 1);
    make_tiles_with([](uint32_t) { copy_tile(kScratch, 0, 0); }, 1);
    cb_pop_front(kScratch, 1);
  }
}

void pack_out_of_order(bool accumulate) {
  init_sfpu(kA, kOut);
  cb_reserve_back(kOut, kTiles);
  for (uint32_t pass = 0; pass <= uint32_t{accumulate}; ++pass) {
    pack_reconfig_l1_acc(pass);
    for (uint32_t tile = 0; tile < kTiles; ++tile) {
      acquire_dst();
      copy_tile(kA, tile, 1);
      pack_tile<true>(1, kOut, pass == 0 ? kTiles - 1 - tile : tile);
      release_dst();
    }
  }
  cb_push_back(kOut, kTiles);
}

#define RUN(init, operation) \
  init(kA, kB);              \
  make_tiles_with([](uint32_t tile) { operation(kA, kB, tile, tile, 0); }, count)

void binary() {
  constexpr uint32_t count = kTiles / 3;
  binary_op_init_common(kA, kB, kOut);
  RUN(add_tiles_init, add_tiles);
  RUN(sub_init, sub_tiles);
  RUN(mul_tiles_init, mul_tiles);
}

void broadcast() {
  constexpr uint32_t count = 1;
  init_bcast<ELWADD, ROW>(kA, kB, kOut);
  make_tiles_with([](uint32_t) { add_tiles_bcast<ROW>(kA, kB, 0, 0, 0); }, 1);
  RUN(add_bcast_rows_init_short, add_tiles_bcast_rows);
  RUN(add_bcast_cols_init_short, add_tiles_bcast_cols);
  RUN(add_bcast_scalar_init_short, add_tiles_bcast_scalar);
  RUN(sub_bcast_cols_init_short, sub_tiles_bcast<COL>);
  RUN(sub_bcast_rows_init_short, sub_tiles_bcast_rows);
  RUN(sub_bcast_cols_init_short, sub_tiles_bcast_cols);
  RUN(sub_tiles_bcast_scalar_init_short, sub_tiles_bcast_scalar);
  RUN(mul_bcast_scalar_init_short, mul_tiles_bcast<SCALAR>);
  RUN(mul_bcast_rows_init_short, mul_tiles_bcast_rows);
  RUN(mul_bcast_cols_init_short, mul_tiles_bcast_cols);
  RUN(mul_tiles_bcast_scalar_init_short, mul_tiles_bcast_scalar);
}

template <BroadcastType kBroadcast>
void broadcast_copies() {
  unary_bcast_init<kBroadcast>(kA, kOut);
  make_tiles_with([](uint32_t tile) { unary_bcast<kBroadcast>(kA, tile, 0); }, kTiles / 4);
  unary_bcast_uninit<kBroadcast>(kA);
}

// B - A * B
void reuse_dest(uint32_t tile) {
  using enum EltwiseBinaryReuseDestType;
  copy_tile_init(kA);
  copy_a(tile);
  binary_dest_reuse_tiles_init<ELWMUL, DEST_TO_SRCA>(kB);
  binary_dest_reuse_tiles<ELWMUL, DEST_TO_SRCA>(kB, tile, 0);
  binary_dest_reuse_tiles_init<ELWSUB, DEST_TO_SRCB>(kB);
  binary_dest_reuse_tiles<ELWSUB, DEST_TO_SRCB>(kB, tile, 0);
}

// A is 4 x 3 tiles and B is 3 x 4. The result is the top of their product.
void matmul_by_tiles(uint32_t transpose) {
  mm_init(kA, kB, kOut, transpose);
  make_tiles(kTiles, [transpose](uint32_t tile) {
    if (tile == 1) matmul_init(kA, kB, transpose);
    if (tile == 2) matmul_block_init(kA, kB, transpose);
    if (tile == 3) {
      reconfig_data_format(kB, kA, kA, kB);
      reconfig_data_format_srcb(kA);
      mm_init_short_with_dt(kA, kB, kA, transpose);
    }
    for (uint32_t k = 0; k < 3; ++k) matmul_tiles(kA, kB, tile / 4 * 3 + k, k * 4 + tile % 4, 0);
  });
}

// The same, a row at a time, with a copy in between that the short init has to undo.
void matmul_by_blocks(uint32_t transpose) {
  mm_block_init(kA, kB, kOut, transpose, 4, 1, 3);
  cb_reserve_back(kOut, kTiles);
  for (uint32_t row = 0; row < 3; ++row) {
    acquire_dst();
    for (uint32_t k = 0; k < 3; ++k)
      matmul_block(kA, kB, row * 3 + k, k * 4, 0, transpose, 4, 1, 3);
    matmul_pack_tile(0, kOut, 4);
    release_dst();
    copy_tile_to_dst_init_short_with_dt(kB, kA);
    acquire_dst();
    copy_a(0);
    release_dst();
    mm_block_init_short_with_dt(kA, kB, kA, transpose, 4, 1, 3);
  }
  cb_push_back(kOut, kTiles);
}

// Makes one tile of the first two of A. The scaler is B's first.
template <PoolType kType, ReduceDim kDim>
void reduce() {
  reduce_init<kType, kDim>(kA, kB, kOut);
  make_tiles_with(
      [](uint32_t) {
        for (uint32_t tile = 0; tile < 2; ++tile) reduce_tile<kType, kDim>(kA, kB, tile, 0, 0);
      },
      1);
  reduce_uninit();
}

template <PoolType... kTypes>
void reduce_then_copy() {
  compute_kernel_hw_startup(kA, kB, kOut);
  ((reduce<kTypes, REDUCE_ROW>(), reduce<kTypes, REDUCE_COL>(), reduce<kTypes, REDUCE_SCALAR>()),
   ...);
  copy_tile_init(kA);
  make_tiles_with(copy_a, kTiles - 3 * sizeof...(kTypes));
}

void tilize() {
  compute_kernel_hw_startup(kA, kOut);
  tilize_init(kA, kColumns, kOut);
  cb_reserve_back(kOut, kTiles);
  for (uint32_t first = 0; first < kTiles; first += kColumns) {
    tilize_block(kA, kColumns, kOut, first, first);
  }
  cb_push_back(kOut, kTiles);
  tilize_uninit(kA, kOut);
}

// A holds the left block of each row, and B the right one.
void pack_untilize() {
  constexpr uint32_t kBlock = kColumns / 2;
  compute_kernel_hw_startup(kA, kOut);
  pack_untilize_init<kBlock, kColumns>(kA, kOut);
  cb_reserve_back(kOut, kTiles);
  pack_untilize_block<kBlock, kColumns>(kA, kRows, kOut, 0);
  pack_untilize_block<kBlock, kColumns>(kB, kRows, kOut, 1);
  cb_push_back(kOut, kTiles);
  pack_untilize_uninit(kOut);
}

// The result is two tiles wide.
void untilize_sums() {
  binary_op_init_common(kA, kB, kOut);
  add_tiles_init(kA, kB);
  pack_untilize_dest_init<2>(kOut);
  for (uint32_t first = 0; first < kTiles; first += 4) {
    cb_reserve_back(kOut, 4);
    acquire_dst();
    for (uint32_t tile = 0; tile < 4; ++tile) add_tiles(kA, kB, first + tile, first + tile, tile);
    pack_untilize_dest<2>(kOut, 2);
    release_dst();
    cb_push_back(kOut, 4);
  }
}

void untilize() {
  compute_kernel_hw_startup(kA, kOut);
  untilize_init(kA);
  cb_reserve_back(kOut, kTiles);
  untilize_block(kA, kTiles, kOut);
  cb_push_back(kOut, kTiles);
  untilize_uninit(kA);
}

// Tilizes, transposes and untilizes each tile, which once raced on the order of DEST's rows.
void round_trip() {
  compute_kernel_hw_startup(kA, kScratch);
  for (uint32_t tile = 0; tile < kTiles; ++tile) {
    tilize_init_short_with_dt(kScratch, kA, 1, kScratch);
    cb_reserve_back(kScratch, 1);
    tilize_block(kA, 1, kScratch, tile);
    cb_push_back(kScratch, 1);
    tilize_uninit_with_dt(kA, kScratch, kScratch);
    cb_wait_front(kScratch, 1);
    transpose_init(kScratch);
    pack_untilize_dst_init_short<1>(kOut);
    cb_reserve_back(kOut, 1);
    acquire_dst();
    transpose_tile(kScratch, 0, 0);
    pack_untilize_dst<1>(kOut);
    release_dst();
    cb_push_back(kOut, 1);
    cb_pop_front(kScratch, 1);
    pack_untilize_uninit(kOut);
  }
}

void run(Operation operation, uint32_t option) {
  switch (operation) {
    case kCopy:
    case kRelu:
    case kTruncate:
      init_sfpu(kA, kOut);
      if (operation == kRelu) pack_relu_config(ZERO_RELU);
      if (operation == kTruncate) pack_reconfig_truncating(kOut);
      return make_tiles_with(copy_a);
    case kCopyBoth: return copy_both();
    case kPackBackwards:
    case kAccumulateInL1: return pack_out_of_order(operation == kAccumulateInL1);
    case kBinary: return binary();
    case kAccumulateInDest:
      binary_op_init_common(kA, kB, kOut);
      add_tiles_init(kA, kB, true);
      return make_tiles_with([](uint32_t tile) {
        add_tiles(kA, kB, tile, tile, 0);
        add_tiles(kA, kB, tile, 0, 0);
      });
    case kBroadcast: return broadcast();
    case kChosenRow:
      init_bcast<ELWADD, ROW>(kA, kB, kOut);
      return make_tiles_with(
          [](uint32_t tile) { add_tiles_bcast_rows(kA, kB, tile, 0, 0, 31 - 2 * tile); });
    case kUnaryBroadcast:
      broadcast_copies<NONE>();
      broadcast_copies<COL>();
      broadcast_copies<ROW>();
      return broadcast_copies<SCALAR>();
    case kReuseDest: binary_op_init_common(kA, kB, kOut); return make_tiles_with(reuse_dest);
    case kMatmulTiles: return matmul_by_tiles(option);
    case kMatmulBlock: return matmul_by_blocks(option);
    case kReduce: return reduce_then_copy<SUM, MAX>();
    case kTranspose:
      transpose_wh_init(kA, kOut);
      return make_tiles_with([](uint32_t tile) { transpose_wh_tile(kA, tile, 0); });
    case kTransposeInDest:
      init_sfpu(kA, kOut);
      transpose_wh_dest_init_short();
      return make_tiles_with([](uint32_t tile) {
        copy_a(tile);
        transpose_wh_dest(0);
      });
    case kTilize: return tilize();
    case kPackUntilize: return pack_untilize();
    case kUntilizeSums: return untilize_sums();
    case kUntilize: return untilize();
    case kRoundTrip: return round_trip();
  }
}

}  // namespace

void kernel_main() {
  cb_wait_front(kA, kTiles);
  cb_wait_front(kB, kTiles);
  run(get_arg_val<Operation>(0), get_arg_val<uint32_t>(1));
  cb_pop_front(kA, kTiles);
  cb_pop_front(kB, kTiles);
}
