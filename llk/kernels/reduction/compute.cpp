// Reduces each line to one tile.
#include "fold.h"
//
#include "../common/plan_argument.h"
#include "compute_kernel_api/eltwise_unary/typecast.h"
#include "sfpu/arithmetic.h"

namespace tensim::kernels::reduction {
namespace {

Folder folder_for(Fold fold) {
  constexpr uint32_t kLeastInteger = 0x8000'0000;
  switch (fold) {
    case Fold::sum: return folder_of<vector_unit::Add>(0);
    case Fold::max: return folder_of<vector_unit::Max>(kMinusInfinity);
    case Fold::integer_sum: return folder_of<vector_unit::AddIntegers>(0);
    default: return folder_of<vector_unit::MaxOfIntegers>(kLeastInteger);
  }
}

// The writer takes a row or a value from the place that it will have in the output, and so finds it
// repeated all over the tile.
void finish_line(const Plan& plan, const Folder& folder) {
  const Lines& lines = plan.lines;
  fold_within(folder, lines, 0);
  if (plan.piece == Piece::tile) {
    if (lines.reduces_width && !lines.reduces_height) transpose_wh_dest(0);
    fill_tile_padding(0, lines.reduces_height ? 1 : TILE_R_DIM,
                      lines.reduces_width ? 1 : TILE_C_DIM, 0);
  }
  if (plan.fold == Fold::sum) {
    typecast_tile(0, to_underlying(DataFormat::Float32), compute::l1_format(kCbOut));
  }
}

}  // namespace
}  // namespace tensim::kernels::reduction

void kernel_main() {
  using namespace tensim::kernels::reduction;
  const Plan& plan = tensim::kernels::plan_argument<Plan>();
  const Lines& lines = plan.lines;
  const Folder folder = folder_for(plan.fold);
  const bool leads = plan.helper_number == 0;
  const uint32_t own_tiles = lines.tiles, target = leads ? kCbOut : kCbWide;
  compute_kernel_hw_startup(kCbIn, target);
  copy_tile_init(kCbIn);
  pack_reconfig_truncating(target);
  for (uint32_t line = 0; line < lines.count; ++line) {
    const uint32_t start = lines.start_of(line);
    acquire_dst();
    // A core that has helpers has only one line.
    fold_line(folder, 0, own_tiles + (leads ? plan.helpers : 0), [&](uint32_t n, uint32_t slot) {
      if (n == own_tiles) start_copying_from(kCbWide);
      take_tile(n < own_tiles ? kCbIn : kCbWide, slot);
      if (n < own_tiles && folder.identity != 0)
        hide_padding(lines, start, n, slot, folder.identity);
    });
    if (leads) finish_line(plan, folder);
    push_tile(0, target);
    release_dst();
  }
}
