// Changing the formats that the unpackers and the matrix unit expect. The forms that also take the
// old buffer do nothing if its format is the same.
#pragma once

#include "compute_kernel_api/operands.h"
#include "llk_math_common.h"
#include "llk_unpack_common.h"

namespace ckernel {

namespace compute {

template <Srcs kSource>
[[gnu::noinline]] void expect_format_of(uint32_t cb) {
  if constexpr (kOnUnpack) {
    unpacker::set_formats<kSource>(kWideDest, l1_format(cb), register_format(cb));
  } else if constexpr (kOnMath && kSource == SrcA) {
    _llk_math_reconfig_data_format_srca_<kWideDest>(register_format(cb));
  } else if constexpr (kOnMath) {
    _llk_math_reconfig_data_format_srcb_<kWideDest>(register_format(cb));
  }
}

inline bool unpacked_alike(uint32_t cb, uint32_t other) {
  return kOnPack ||
         (l1_format(cb) == l1_format(other) && bypasses_sources(cb) == bypasses_sources(other));
}

}  // namespace compute

// All of these handle 8-bit integers whatever `to_from_int8` says.
template <bool to_from_int8 = false>
ALWI void reconfig_data_format_srca(uint32_t new_cb) {
  compute::expect_format_of<SrcA>(new_cb);
}

template <bool to_from_int8 = false>
ALWI void reconfig_data_format_srcb(uint32_t new_cb) {
  compute::expect_format_of<SrcB>(new_cb);
}

template <bool to_from_int8 = false>
ALWI void reconfig_data_format_srca(uint32_t old_cb, uint32_t new_cb) {
  if (!compute::unpacked_alike(old_cb, new_cb)) reconfig_data_format_srca(new_cb);
}

template <bool to_from_int8 = false>
ALWI void reconfig_data_format_srcb(uint32_t old_cb, uint32_t new_cb) {
  if (!compute::unpacked_alike(old_cb, new_cb)) reconfig_data_format_srcb(new_cb);
}

template <bool to_from_int8 = false>
ALWI void reconfig_data_format(uint32_t new_srca_cb, uint32_t new_srcb_cb) {
  reconfig_data_format_srca(new_srca_cb);
  reconfig_data_format_srcb(new_srcb_cb);
}

template <bool to_from_int8 = false>
ALWI void reconfig_data_format(uint32_t old_srca_cb, uint32_t new_srca_cb, uint32_t old_srcb_cb,
                               uint32_t new_srcb_cb) {
  reconfig_data_format_srca(old_srca_cb, new_srca_cb);
  reconfig_data_format_srcb(old_srcb_cb, new_srcb_cb);
}

}  // namespace ckernel
