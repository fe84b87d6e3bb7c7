// Multiplies blocks. DEST sums over a slice of K, and the packer adds the slices up in L1.
#include <algorithm>

#include "../common/plan_argument.h"
#include "compute_kernel_api/matmul.h"
#include "compute_kernel_api/tile_move_copy.h"
#include "plan.h"

namespace tensim::kernels::matmul {
namespace {

using compute::kSectionTiles;

void start_at_phase(uint32_t phase) {
  drain_before_config(p_stall::MATH);
  write_config(field::FIDELITY_BASE_Phase, phase);
}

void start_multiplying(const Plan& plan) {
  if constexpr (compute::kOnMath) {
    math::program_matmul(plan.phases_in_pass, plan.transposes_b != 0, true, false);
    // SrcB is read no wider than SrcA.
    if (is_one_of<DataFormat::Tf32>(compute::register_format(kCbA))) {
      write_config(field::DISABLE_IMPLIED_SRCA_FMT_Base, 1);
      write_config(field::ALU_FORMAT_SPEC_REG0_SrcA, to_underlying(DataFormat::Tf32));
    }
  } else {
    mm_init_short(kCbA, kCbB, plan.transposes_b);
  }
}

// Has `fill(first, count)` put a row's tiles in DEST, in sections of nearly equal size, and packs
// them from `first_page` on.
void make_row(uint32_t columns, uint32_t cb, uint32_t first_page, auto fill) {
  const uint32_t sections = (columns + kSectionTiles - 1) / kSectionTiles;
  const uint32_t width = (columns + sections - 1) / sections;
  for (uint32_t first = 0; first < columns; first += width) {
    const uint32_t count = std::min(width, columns - first);
    acquire_dst();
    fill(first, count);
    for (uint32_t tile = 0; tile < count; ++tile) {
      pack_tile<true>(tile, cb, first_page + first + tile);
    }
    release_dst();
  }
}

// What matmul_block would do for each step along K, less all that the steps have in common. A
// section is one tile high: whatever its shape each tile of B is unpacked for one product, and so
// each tile of A serves the most.
void multiply_section(uint32_t a_index, uint32_t b_index, uint32_t count, uint32_t b_columns,
                      uint32_t depth) {
  using namespace compute;
  if constexpr (kOnUnpack) {
    const uint32_t a_step = page_words(kCbA), b_step = b_columns * page_words(kCbB);
    uint32_t a = front_address(kCbA, a_index), b = front_address(kCbB, b_index);
    for (; depth != 0; --depth, a += a_step, b += b_step)
      unpacker::hold_and_stream<SrcB>({a, 0, 1}, {b, page_words(kCbB), count});
  } else if constexpr (kOnMath) {
    const uint32_t first_row = math::dest_row_of(0);
    for (; depth != 0; --depth) math::multiply_stream(true, first_row, kTileRegisterRows, count);
  }
}

void multiply_slice(const Plan& plan, const Block& block, uint32_t slice, uint32_t sums) {
  const uint32_t depth = plan.slice_at(slice).count, columns = block.columns.count;
  const uint32_t row_pages = plan.columns.longest_part, passes = plan.passes;
  const bool is_last = slice + 1 == plan.slices;
  cb_wait_front(kCbA, plan.a_pages());
  cb_wait_front(kCbB, plan.b_pages());
  if (slice < 2) pack_reconfig_l1_acc(slice);
  for (uint32_t row = 0; row < block.rows.count; ++row) {
    if (slice == 0) cb_reserve_back(sums, is_last ? row_pages : (row + 1) * row_pages);
    make_row(columns, sums, is_last ? 0 : row * row_pages, [&](uint32_t first, uint32_t count) {
      for (uint32_t pass = 0; pass < passes; ++pass) {
        multiply_section(row * depth, first, count, columns, depth);
        if (compute::kOnMath && passes > 1) start_at_phase(pass == 0 ? plan.phases_in_pass : 0);
      }
    });
    if (is_last) cb_push_back(sums, row_pages);
  }
  cb_pop_front(kCbA, plan.a_pages());
  cb_pop_front(kCbB, plan.b_pages());
}

// A block can be a row short.
void fill_up(const Plan& plan, const Block& block, uint32_t cb) {
  if (block.rows.count == plan.rows.longest_part) return;
  cb_reserve_back(cb, plan.columns.longest_part);
  cb_push_back(cb, plan.columns.longest_part);
}

// SrcA truncates float32 sums, but to more bits than the packer looks at to round them.
void convert_partials(const Plan& plan, const Block& block) {
  const uint32_t row_pages = plan.columns.longest_part;
  reconfig_data_format_srca(kCbPartial);
  copy_tile_init(kCbPartial);
  pack_reconfig_data_format(kCbOut);
  pack_reconfig_l1_acc(0);
  for (uint32_t row = 0; row < plan.rows.longest_part; ++row) {
    cb_wait_front(kCbPartial, row_pages);
    cb_reserve_back(kCbOut, row_pages);
    if (row < block.rows.count) {
      make_row(block.columns.count, kCbOut, 0, [](uint32_t first, uint32_t count) {
        copy_block_matmul_partials(kCbPartial, first, 0, count);
      });
    }
    cb_push_back(kCbOut, row_pages);
    cb_pop_front(kCbPartial, row_pages);
  }
  reconfig_data_format_srca(kCbB);
  pack_reconfig_data_format(kCbPartial);
  start_multiplying(plan);
}

}  // namespace
}  // namespace tensim::kernels::matmul

void kernel_main() {
  using namespace tensim::kernels::matmul;
  const Plan& plan = tensim::kernels::plan_argument<Plan>();
  const uint32_t sums = plan.has_partials ? kCbPartial : kCbOut;
  compute_kernel_hw_startup(kCbB, kCbA, sums);
  start_multiplying(plan);
  for (uint32_t step = 0; step < plan.steps.count; ++step) {
    const Block block = plan.block_at(step);
    for (uint32_t slice = 0; slice < plan.slices; ++slice) multiply_slice(plan, block, slice, sums);
    fill_up(plan, block, sums);
    if (plan.has_partials) convert_partials(plan, block);
  }
}
