// Puts each line's result in its place. Common arguments: the address, and whether it is in DRAM.
#include "../common/pages.h"
#include "../common/plan_argument.h"
#include "plan.h"
#include "tensor_shape.h"

namespace tensim::kernels::reduction {
namespace {

using namespace ckernel;

void send_to_leader(const Plan& plan) {
  const uint32_t bytes = page_bytes_of(kCbWide), from = get_read_ptr(kCbWide);
  const uint64_t leader = get_noc_addr(plan.leader_x, plan.leader_y, 0);
  cb_wait_front(kCbWide, 1);
  noc_async_write(from, leader + from + (plan.helper_number - 1) * bytes, bytes);
  noc_async_write_barrier();
  cb_pop_front(kCbWide, 1);
  noc_semaphore_inc(leader + get_semaphore(plan.semaphore), 1);
  noc_async_atomic_barrier();
}

void await_helpers(const Plan& plan) {
  cb_reserve_back(kCbWide, plan.helpers);
  noc_semaphore_wait(register_at(get_semaphore(plan.semaphore)), plan.helpers);
  cb_push_back(kCbWide, plan.helpers);
}

// Parts of one tile of the output, whose values have a whole number of bytes each.
struct OutputTile {
  uint64_t address;
  uint32_t value_bytes;

  uint32_t offset_of(uint32_t row, uint32_t column) const {
    const uint32_t face = row / FACE_R_DIM * 2 + column / FACE_C_DIM;
    return (face * kFaceDatums + row % FACE_R_DIM * FACE_C_DIM + column % FACE_C_DIM) * value_bytes;
  }

  void copy(uint32_t tile, uint32_t row, uint32_t column, uint32_t values) const {
    const uint32_t offset = offset_of(row, column);
    noc::write(noc_index, tile + offset, address + offset, values * value_bytes);
  }

  void clear(uint32_t row, uint32_t column, uint32_t values) const {
    uint32_t offset = offset_of(row, column);
    for (const uint32_t end = offset + values * value_bytes; offset < end;) {
      const uint32_t skew = offset % L1_ALIGNMENT;
      const uint32_t bytes = std::min(end - offset, MEM_ZEROS_SIZE - skew);
      noc::write(noc_index, MEM_ZEROS_BASE + skew, address + offset, bytes);
      offset += bytes;
    }
  }

  void clear_row_from(uint32_t row, uint32_t column) const {
    for (; column < TILE_C_DIM; column += FACE_C_DIM - column % FACE_C_DIM) {
      clear(row, column, FACE_C_DIM - column % FACE_C_DIM);
    }
  }

  void clear_rows_from(uint32_t row) const {
    for (; row < TILE_R_DIM; row += FACE_R_DIM - row % FACE_R_DIM) {
      const uint32_t values = (FACE_R_DIM - row % FACE_R_DIM) * FACE_C_DIM;
      clear(row, 0, values);
      clear(row, FACE_C_DIM, values);
    }
  }
};

// Whoever writes the last piece before some padding writes that too.
void write_piece(const Plan& plan, const InterleavedBuffer& output, uint32_t piece, uint32_t from) {
  const uint32_t height = plan.output_height, width = plan.output_width;
  const uint32_t tile_rows = (height + TILE_R_DIM - 1) / TILE_R_DIM;
  const uint32_t tile_columns = (width + TILE_C_DIM - 1) / TILE_C_DIM;
  const bool is_row = plan.piece == Piece::row;
  const uint32_t pieces_in_row = is_row ? tile_columns : width;
  const uint32_t x = piece % pieces_in_row * (is_row ? TILE_C_DIM : 1);
  const uint32_t y = piece / pieces_in_row % height, matrix = piece / pieces_in_row / height;
  const uint32_t page = (matrix * tile_rows + y / TILE_R_DIM) * tile_columns + x / TILE_C_DIM;
  const OutputTile tile{output.get_noc_addr(page), output.page_size / kTileDatums};
  const uint32_t row = y % TILE_R_DIM, column = x % TILE_C_DIM;

  if (is_row) {
    tile.copy(from, row, 0, FACE_C_DIM);
    tile.copy(from, row, FACE_C_DIM, FACE_C_DIM);
  } else {
    tile.copy(from, row, column, 1);
    if (x + 1 == width) tile.clear_row_from(row, column + 1);
  }
  if (y + 1 == height && column == 0) tile.clear_rows_from(row + 1);
}

}  // namespace
}  // namespace tensim::kernels::reduction

void kernel_main() {
  using namespace tensim::kernels;
  using namespace reduction;
  const Plan& plan = plan_argument<Plan>();
  const Lines& lines = plan.lines;
  if (plan.helper_number != 0) return send_to_leader(plan);
  if (plan.helpers != 0) await_helpers(plan);
  const tensim::InterleavedBuffer output = common_buffer(0, page_bytes_of(kCbOut));
  if (plan.piece == Piece::tile) {
    return write_pages(kCbOut, output, lines.count, pages_from(lines.first));
  }
  for (uint32_t line = 0; line < lines.count; ++line) {
    cb_wait_front(kCbOut, 1);
    write_piece(plan, output, lines.first + line, get_read_ptr(kCbOut));
    noc_async_writes_flushed();
    cb_pop_front(kCbOut, 1);
  }
  noc_async_write_barrier();
}
