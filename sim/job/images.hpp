// The ELFs of one tile, and the writes that load them.
#pragma once

#include "models/chip/chip_description.hpp"
#include "sim/job/data/data_format.hpp"
#include "sim/job/elf/elf_file.hpp"
#include "sim/job/region_map.hpp"

namespace tensim::job {

struct CoreImage {
  CoreId core;
  Origin origin;
  std::shared_ptr<const ElfFile> elf;
};

struct Images {
  std::vector<CoreImage> cores;  // In the order of CoreId.

  const CoreImage* find(CoreId core) const;
};

// Where the host reaches what `core` sees at `address`.
uint32_t host_address(CoreId core, uint32_t address);

uint32_t local_ram_bytes(const ChipDescription& chip, CoreId core);

struct MemoryWrite {
  uint32_t address = 0;  // As the host sees it.
  Bytes bytes;
  Origin origin;
};

// These claim L1, and return the writes that fill it. They throw InputError.
std::vector<MemoryWrite> place_images(const Images& images, const ChipDescription& chip,
                                      RegionMap& l1);
// A copy in L1 of what the image has in local RAM, for start-up code that fetches it from there.
MemoryWrite place_local_data(const CoreImage& image, uint32_t address, const Origin& origin,
                             RegionMap& l1);

MemoryWrite write_of_words(uint32_t address, const std::vector<uint32_t>& words,
                           const Origin& origin);

}  // namespace tensim::job
