// Makes each core start at its ELF's entry, which the two chips arrange in different ways.
#pragma once

#include "sim/job/images.hpp"

namespace tensim::job {

// Blackhole has registers for this.
std::vector<MemoryWrite> reset_register_writes(const Images& images);

// Wormhole keeps the addresses in the Tensix configuration, which the host cannot reach. This
// program for brisc stores them there and then idles. It is empty if only brisc has a kernel.
std::vector<uint32_t> reset_address_program(const Images& images);

// Core B has no reset address, and always starts at 0.
std::vector<uint32_t> jump_to(uint32_t entry);

}  // namespace tensim::job
