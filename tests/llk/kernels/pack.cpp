// The pack thread of every sweep.
#include "llk_pack.h"
#include "sweep.h"

namespace {

// kUntilizeSection writes matrices that are two sections wide.
void choose_block(const Arguments& job, auto body) {
  choose<1U, 3U, 4U, 16U>(job.section_tiles, body);
}

void init_method(const Arguments& job) {
  const std::uint32_t format = job.result_format;
  if (job.tilize) {
    _llk_pack_init_<false, false, true>(format);
  } else if (job.pack_method == kZeros) {
    _llk_pack_init_<false, true>(format);
  } else if (job.pack_method == kUntilizeEachTile) {
    _llk_pack_init_<true>(format);
  } else if (job.pack_method == kUntilizeSection) {
    choose_block(
        job, [&]<auto kBlock> {
          _llk_pack_untilize_init_<kBlock, 2 * kBlock>(job.pack_format, format);
        });
  } else {
    _llk_pack_init_(job.pack_format, format, FACE_R_DIM, job.shape().total_col_dim(), job.faces(),
                    false, false, job.pack_method == kWholeSection ? job.section_tiles : 1);
  }
}

void pack_section(const Arguments& job, std::uint32_t section) {
  const std::uint32_t tile_size = job.tile_size(job.result_format);
  const std::uint32_t section_size = job.section_tiles * tile_size;
  const std::uint32_t base = L1_ADDRESS(job.result);
  if (job.pack_method == kUntilizeSection) {
    const std::uint32_t across = section % 2;
    const std::uint32_t offset =
        (section - across) * section_size + across * section_size / TILE_R_DIM;
    choose_block(
        job, [&]<auto kBlock> {
          _llk_pack_untilize_<kBlock, 2 * kBlock>(base + offset, job.result_format);
        });
    return;
  }
  const std::uint32_t calls = job.pack_method == kWholeSection ? 1 : job.section_tiles;
  for (std::uint32_t slot = 0; slot < calls; ++slot) {
    choose<false, true>(job.pack_method == kUntilizeEachTile, [&]<bool kUntilize> {
      _llk_pack_<kAnySync, false, kUntilize>(slot,
                                             base + section * section_size + slot * tile_size);
    });
  }
}

}  // namespace

void run_thread(const Arguments& job) {
  choose_dest(job, []<DstSync kSync, bool kWide> { _llk_pack_dest_init_<kSync, kWide>(); });
  choose_width(job, [&]<bool kWide> {
    _llk_pack_hw_configure_<kWide>(job.pack_format, job.result_format, 0, FACE_R_DIM,
                                   job.shape().total_col_dim(), job.faces(), false, false,
                                   job.relu);
  });
  init_method(job);
  if (job.reduce_mask) {
    choose<REDUCE_ROW, REDUCE_COL, REDUCE_SCALAR>(
        job.dimension, []<ReduceDim kDim> { _llk_pack_reduce_mask_config_<false, kDim>(); });
  }
  for (std::uint32_t section = 0; section < job.sections; ++section) {
    _llk_packer_wait_for_math_done_();
    if (job.accumulate_in_l1) _llk_pack_reconfig_l1_acc_(section != 0);
    pack_section(job, job.accumulate_in_l1 ? 0 : section);
    choose_dest(job,
                []<DstSync kSync, bool kWide> { _llk_pack_dest_section_done_<kSync, kWide>(); });
  }
}
