// Tilizes or untilizes blocks, or transposes data tiles.
#include "compute_kernel_api/tilize.h"
#include "compute_kernel_api/transpose_wh.h"
#include "compute_kernel_api/untilize.h"
#include "walks.h"

namespace {

using namespace tensim::layout;

void with_pages(uint32_t pages, auto work) {
  cb_wait_front(kInputBuffer, pages);
  cb_reserve_back(kOutputBuffer, pages);
  work();
  cb_pop_front(kInputBuffer, pages);
  cb_push_back(kOutputBuffer, pages);
}

void tilize_blocks(const BlockGrid& grid, uint32_t first, uint32_t count) {
  uint32_t tiles = 0;
  for (BlockWalk block(grid, first); count != 0; --count, block.advance()) {
    if (tiles != block.tiles()) tilize_init(kInputBuffer, block.tiles(), kOutputBuffer);
    tiles = block.tiles();
    with_pages(grid.block_tiles, [&] { tilize_block(kInputBuffer, tiles, kOutputBuffer); });
  }
  tilize_uninit(kInputBuffer, kOutputBuffer);
}

void untilize_blocks(const BlockGrid& grid, uint32_t first, uint32_t count) {
  untilize_init(kInputBuffer);
  for (BlockWalk block(grid, first); count != 0; --count, block.advance()) {
    with_pages(grid.block_tiles,
               [&] { untilize_block(kInputBuffer, block.tiles(), kOutputBuffer); });
  }
  untilize_uninit(kInputBuffer);
}

void transpose_batch(uint32_t tiles) {
  for (uint32_t first = 0; first < tiles; first += compute::kSectionTiles) {
    const uint32_t section = std::min(compute::kSectionTiles, tiles - first);
    acquire_dst();
    for (uint32_t tile = 0; tile < section; ++tile) {
      transpose_wh_tile(kInputBuffer, first + tile, tile);
    }
    pack_tile_block(0, kOutputBuffer, section);
    release_dst();
  }
}

void transpose_tiles(uint32_t largest_batch, uint32_t count) {
  transpose_wh_init_short(kInputBuffer);
  for (uint32_t batch = 0; count != 0; count -= batch) {
    batch = std::min(count, largest_batch);
    with_pages(batch, [batch] { transpose_batch(batch); });
  }
}

}  // namespace

void kernel_main() {
  const auto job = *reinterpret_cast<const ComputeArguments*>(get_common_arg_addr(0));
  const auto first = get_arg_val<uint32_t>(0), count = get_arg_val<uint32_t>(1);
  compute_kernel_hw_startup(kInputBuffer, kOutputBuffer);
  switch (job.work) {
    case Work::tilize: return tilize_blocks(job.grid, first, count);
    case Work::untilize: return untilize_blocks(job.grid, first, count);
    case Work::transpose: return transpose_tiles(job.grid.block_tiles, count);
  }
}
