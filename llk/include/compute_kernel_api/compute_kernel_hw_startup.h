// The first call of a compute kernel.
#pragma once

#include "compute_kernel_api/pack.h"
#include "llk_math_common.h"
#include "llk_unpack_common.h"

namespace ckernel {

// Sets up every unit, whatever ran before, for the formats of these buffers. It may be called again
// while no section of DEST is held.
[[gnu::noinline]] inline void compute_kernel_hw_startup(uint32_t srca_cb, uint32_t srcb_cb,
                                                        uint32_t out_cb) {
  using namespace compute;
  if constexpr (kOnUnpack) {
    _llk_unpack_hw_configure_<kWideDest>(l1_format(srca_cb), l1_format(srcb_cb),
                                         register_format(srca_cb), register_format(srcb_cb));
  } else if constexpr (kOnMath) {
    _llk_math_hw_configure_<kWideDest>(register_format(srca_cb), register_format(srcb_cb));
    _llk_math_pack_sync_init_<DST_SYNC_MODE, kWideDest>();
  } else {
    dest_holds_float16 = IS_A_FORMAT(l1_format(srca_cb));
    packer::reset(NO_RELU);
    pack_reconfig_data_format(out_cb);
    pack_whole_tiles();
    _llk_pack_dest_init_<DST_SYNC_MODE, kWideDest>();
  }
}

// With Reverse the first operand goes through SrcB, as in a matrix product.
enum class SrcOrder { Regular, Reverse };

template <SrcOrder order>
void compute_kernel_hw_startup(uint32_t a_cb, uint32_t b_cb, uint32_t out_cb) {
  constexpr bool kSwapped = order == SrcOrder::Reverse;
  compute_kernel_hw_startup(kSwapped ? b_cb : a_cb, kSwapped ? a_cb : b_cb, out_cb);
}

ALWI void compute_kernel_hw_startup(uint32_t in_cb, uint32_t out_cb) {
  compute_kernel_hw_startup(in_cb, in_cb, out_cb);
}

}  // namespace ckernel
