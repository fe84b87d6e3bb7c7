// The reader of every layout operation on ncrisc, and its writer on brisc.
#include "dataflow_api.h"
#include "walks.h"

namespace {

using namespace tensim;
using namespace tensim::layout;

#ifdef LLK_BRISC
constexpr bool kReads = false;
#else
constexpr bool kReads = true;
#endif

// Returns where the pages are.
uint32_t acquire(uint32_t cb, uint32_t pages) {
  kReads ? cb_reserve_back(cb, pages) : cb_wait_front(cb, pages);
  return kReads ? get_write_ptr(cb) : get_read_ptr(cb);
}

// No row of a block, and no piece, is longer than a packet.
FORCE_INLINE void move(uint32_t local, uint64_t remote, uint32_t bytes) {
  const noc::Receivers other_end = noc::one_tile(noc_index, remote);
  if constexpr (kReads) {
    noc::read_packet(noc_index, other_end.places, remote, local, bytes);
  } else {
    noc::write_packet(noc_index, local, other_end, remote, bytes);
  }
}

void release(uint32_t cb, uint32_t pages) {
  kReads ? noc_async_read_barrier() : noc_async_writes_flushed();
  kReads ? cb_push_back(cb, pages) : cb_pop_front(cb, pages);
}

// The NoC does this many times faster than the core's stores would.
void clear(uint32_t address, uint32_t bytes) {
  alignas(L1_ALIGNMENT) static constexpr uint8_t kZeros[2048] = {};
  const uint64_t zeros = get_noc_addr(reinterpret_cast<uintptr_t>(kZeros));
  for (uint32_t done = 0; done < bytes; done += sizeof(kZeros)) {
    move(address + done, zeros, sizeof(kZeros));
  }
  noc_async_read_barrier();
}

// In the circular buffer, a block's rows are as long as its tiles are wide.
void move_rows(const MoverArguments& job, const InterleavedBuffer& buffer, const BlockWalk& block,
               uint32_t local) {
  const uint32_t tile_bytes = get_local_cb_interface(job.circular_buffer).fifo_page_size;
  const uint32_t value_bytes = tile_bytes / (kTileSide * kTileSide);
  const uint32_t pitch = block.tiles() * kTileSide * value_bytes;
  const uint32_t offset = block.first_column() * value_bytes, bytes = block.columns() * value_bytes;
  if (kReads && (block.rows() < kTileSide || bytes < pitch)) clear(local, pitch * kTileSide);
  PageWalk rows(job.order, block.first_row());
  for (uint32_t left = block.rows(); left != 0; --left, rows.advance(), local += pitch) {
    move(local, buffer.get_noc_addr(rows.page(), offset), bytes);
  }
}

void move_blocks(const MoverArguments& job, const InterleavedBuffer& buffer, uint32_t first,
                 uint32_t count) {
  for (BlockWalk block(job.grid, first); count != 0; --count, block.advance()) {
    const uint32_t local = acquire(job.circular_buffer, job.grid.block_tiles);
    if (job.unit == Unit::rows_of_block) {
      move_rows(job, buffer, block, local);
    } else {
      for (uint32_t tile = 0; tile < block.tiles(); ++tile) {
        move(local + tile * buffer.page_size, buffer.get_noc_addr(block.first_tile() + tile),
             buffer.page_size);
      }
    }
    release(job.circular_buffer, job.grid.block_tiles);
  }
}

void move_pieces(const MoverArguments& job, const InterleavedBuffer& buffer, uint32_t first,
                 uint32_t count) {
  const uint32_t piece_bytes = get_local_cb_interface(job.circular_buffer).fifo_page_size;
  const uint32_t pieces_in_page = (buffer.page_size + piece_bytes - 1) / piece_bytes;
  PageWalk pages(job.order, first / pieces_in_page);
  uint32_t offset = first % pieces_in_page * piece_bytes;
  for (uint32_t batch = 0; count != 0; count -= batch) {
    batch = std::min(count, job.grid.block_tiles);
    uint32_t local = acquire(job.circular_buffer, batch);
    for (uint32_t piece = 0; piece < batch; ++piece, local += piece_bytes) {
      move(local, buffer.get_noc_addr(pages.page(), offset),
           std::min(piece_bytes, buffer.page_size - offset));
      offset += piece_bytes;
      if (offset < buffer.page_size) continue;
      offset = 0;
      pages.advance();
    }
    release(job.circular_buffer, batch);
  }
}

}  // namespace

void kernel_main() {
  const auto& job = *reinterpret_cast<const MoverArguments*>(get_common_arg_addr(0));
  const InterleavedBuffer buffer(job.address, job.page_bytes, job.in_dram != 0);
  const auto move_all = job.unit == Unit::pieces ? move_pieces : move_blocks;
  move_all(job, buffer, get_arg_val<uint32_t>(0), get_arg_val<uint32_t>(1));
  if (!kReads) noc_async_write_barrier();
}
