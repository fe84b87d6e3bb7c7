// The host's side of llk/include/tensim_context.h, for job files and the runtime alike.
#pragma once

#include <span>

#include "llk/include/tensim_context.h"
#include "sim/job/images.hpp"

namespace tensim::job {

inline constexpr const char* kContextSymbol = "tensim_context";

// The NoC of a kernel that includes dataflow_api.h. Two on one NoC of a tile each count its answers
// as their own, so their barriers can hang or end too early.
std::optional<uint32_t> noc_of(const ElfFile& elf);

// The pages of an interleaved buffer start at multiples of this, in DRAM and in L1.
constexpr uint32_t page_alignment(Generation chip) {
  return chip == Generation::wormhole ? 32 : 64;
}

// A context with the chip's geometry and banks, and nothing of any program. Each controller of a
// DRAM channel is a bank, and so is each of `l1_banks`. Throws InputError if there are too many.
context::KernelContext chip_context(const ChipDescription& chip,
                                    std::span<const GridPoint> l1_banks);

struct CircularBufferSetting {
  uint32_t address;
  uint32_t page_bytes;
  uint32_t pages;
  const DataFormat& format;
  bool unpack_to_dest;
};

void add_circular_buffer(context::KernelContext& context, unsigned index,
                         const CircularBufferSetting& buffer);

// The control registers that count a circular buffer's pages. They must be zero at the start.
std::array<uint32_t, 2> circular_buffer_counters(Generation chip, unsigned index);

}  // namespace tensim::job
