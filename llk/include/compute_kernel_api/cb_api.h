// A compute kernel's ends of its circular buffers: unpack consumes, and pack produces.
#pragma once

#include "compute_kernel_api/operands.h"

namespace ckernel {

namespace compute {

// For each buffer, the tiles that pack_tile has put in order since the last push.
inline uint16_t packed_tiles[tensim::context::kCircularBuffers];

// The core runs ahead of its thread, so the thread stores the count, once `kUnits` have finished.
template <uint32_t kUnits>
ALWI void publish_count(uint32_t counter_address, uint32_t count) {
  constexpr uint32_t kRegisterIndexMask = 0x3FFFF;
  TT_SETDMAREG(0, count, 0, LO_16(kScratchGpr));
  TTI_SETDMAREG(0, 0, 0, HI_16(kScratchGpr));
  TTI_STALLWAIT(p_stall::STALL_THCON, kUnits);
  TT_STOREREG(kScratchGpr, counter_address / sizeof(uint32_t) & kRegisterIndexMask);
}

}  // namespace compute

inline void cb_wait_front(uint32_t cb, uint32_t pages) {
  if constexpr (compute::kOnUnpack) tensim::cb::wait_for_pages(cb, pages);
}

inline void cb_pop_front(uint32_t cb, uint32_t pages) {
  if constexpr (compute::kOnUnpack) {
    compute::publish_count<p_stall::UNPACK>(tensim::cb::popped_counter(cb),
                                            tensim::cb::advance_front(cb, pages));
  }
}

inline void cb_reserve_back(uint32_t cb, uint32_t pages) {
  if constexpr (compute::kOnPack) tensim::cb::wait_for_room(cb, pages);
}

inline void cb_push_back(uint32_t cb, uint32_t pages) {
  if constexpr (compute::kOnPack) {
    compute::packed_tiles[cb] = 0;
    compute::publish_count<p_stall::PACK>(tensim::cb::pushed_counter(cb),
                                          tensim::cb::advance_back(cb, pages));
  }
}

}  // namespace ckernel
