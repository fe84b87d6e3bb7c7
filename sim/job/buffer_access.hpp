// Moves a job's buffers between the host and the simulated memories.
#pragma once

#include <functional>

#include "sim/engine/simulator.hpp"
#include "sim/job/buffer.hpp"

namespace tensim::job {

// Gives each of its places the initial contents.
void fill_buffer(const Buffer& buffer, Simulator& simulator);

// `place` is one of the buffer's. An interleaved buffer is gathered from all its banks.
Bytes read_buffer(const Buffer& buffer, GridPoint place, Simulator& simulator);
using MemoryReader = std::function<void(GridPoint, uint64_t address, std::span<uint8_t>)>;
Bytes read_buffer(const Buffer& buffer, GridPoint place, const MemoryReader& read);

// Adds the buffer's name, and the place or bank of the first wrong value. Returns its address.
uint64_t locate_mismatch(const Buffer& buffer, GridPoint place, Mismatch& mismatch);

}  // namespace tensim::job
