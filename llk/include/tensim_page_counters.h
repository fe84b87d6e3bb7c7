// Where a circular buffer's pages are counted: as in tt-metal, in two registers of the idle NoC
// overlay stream with the buffer's index. The host includes this too.
#pragma once

#include <cstdint>

#include "models/isa/generation.hpp"
#include "models/isa/memory_map.hpp"

namespace tensim::context {

constexpr std::uint32_t stream_register(std::uint32_t stream, std::uint32_t index) {
  return map::kStreamRegisters + stream * 0x1000 + index * 4;
}

// STREAM_REMOTE_DEST_BUF_SIZE
constexpr std::uint32_t pushed_pages_register(Generation chip, std::uint32_t buffer) {
  return stream_register(buffer, chip == Generation::wormhole ? 4 : 10);
}

// STREAM_REMOTE_DEST_BUF_START
constexpr std::uint32_t popped_pages_register(Generation chip, std::uint32_t buffer) {
  return stream_register(buffer, chip == Generation::wormhole ? 3 : 8);
}

}  // namespace tensim::context
