// Handing sections of DEST from math to pack and back.
#pragma once

#include "compute_kernel_api/common_globals.h"
#include "llk_math_common.h"
#include "llk_pack_common.h"

namespace ckernel {

// Math gets a section whose tiles all read as zero.
ALWI void tile_regs_acquire() {
  if constexpr (compute::kOnMath) _llk_math_wait_for_dest_available_<DST_SYNC_MODE>();
}

ALWI void tile_regs_commit() {
  if constexpr (compute::kOnMath) _llk_math_dest_section_done_<DST_SYNC_MODE, compute::kWideDest>();
}

ALWI void tile_regs_wait() {
  if constexpr (compute::kOnPack) _llk_packer_wait_for_math_done_();
}

ALWI void tile_regs_release() {
  if constexpr (compute::kOnPack) _llk_pack_dest_section_done_<DST_SYNC_MODE, compute::kWideDest>();
}

// The older pair, which encloses both math's work and pack's.
ALWI void acquire_dst() {
  tile_regs_acquire();
  tile_regs_wait();
}

ALWI void release_dst() {
  tile_regs_commit();
  tile_regs_release();
}

}  // namespace ckernel
