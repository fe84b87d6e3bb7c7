// For data movement kernels. `input` and `output` are in the tile's own L1.
#pragma once

#include "arguments.h"
#include "dataflow_api.h"

inline constexpr std::uint32_t kIn = tt::CBIndex::c_0, kOut = tt::CBIndex::c_16;
inline constexpr std::uint32_t kTileBytes = 2048;

inline volatile std::uint32_t* semaphore_word(std::uint32_t id) {
  return ckernel::register_at(get_semaphore(id));
}

// In a job on three tiles, the first sends to all.
inline constexpr std::uint32_t kSenderX = 1, kRow = 2, kTilesOfRow = 3;
inline bool is_sender() { return my_x[0] == kSenderX; }
inline std::uint64_t on_all_tiles(std::uint32_t address) {
  return get_noc_multicast_addr(kSenderX, kRow, kSenderX + kTilesOfRow - 1, kRow, address);
}

inline void send_tile_to_all(std::uint32_t tile) {
  noc_async_write_multicast_loopback_src(
      input + tile * kTileBytes, on_all_tiles(output + tile * kTileBytes), kTileBytes, kTilesOfRow);
}
