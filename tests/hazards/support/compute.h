// For compute kernels in tt-metal's style.
#pragma once

#include "arguments.h"
#include "compute_kernel_api/eltwise_unary/eltwise_unary.h"

inline constexpr std::uint32_t kIn = tt::CBIndex::c_0, kOut = tt::CBIndex::c_16;
inline constexpr std::uint32_t kScratch = tt::CBIndex::c_24;

// Copies a tile of one circular buffer into the next reserved page of another.
ALWI void copy_through_dest(std::uint32_t from, std::uint32_t tile, std::uint32_t to) {
  tile_regs_acquire();
  copy_tile(from, tile, 0);
  tile_regs_commit();
  tile_regs_wait();
  pack_tile(0, to);
  tile_regs_release();
}

ALWI void append_tile(std::uint32_t from, std::uint32_t tile, std::uint32_t to) {
  cb_reserve_back(to, 1);
  copy_through_dest(from, tile, to);
  cb_push_back(to, 1);
}

ALWI void move_tile(std::uint32_t from, std::uint32_t to) {
  cb_wait_front(from, 1);
  append_tile(from, 0, to);
  cb_pop_front(from, 1);
}
