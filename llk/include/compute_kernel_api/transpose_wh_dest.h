// Transposes a tile that is in DEST already, without changing a bit.
#pragma once

#include "compute_kernel_api/common.h"
#include "llk_math_transpose_dest.h"

namespace ckernel {

// Any operation's init has done what this needs, and so the operation stays usable.
template <bool is_32bit = false>
ALWI void transpose_wh_dest_init_short() {
  if constexpr (compute::kOnMath) math::begin_operation(math::copies_exactly);
}

template <bool is_32bit = false>
[[gnu::noinline]] void transpose_wh_dest(uint32_t dst_index) {
  if constexpr (compute::kOnUnpack) {
    _llk_unpack_set_srcb_dummy_valid_();
  } else if constexpr (compute::kOnMath) {
    _llk_math_transpose_dest_<compute::kWideDest>(dst_index);
  }
}

}  // namespace ckernel
