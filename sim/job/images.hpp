// The ELF of each core: built or read, placed in memory, and asked for source lines.
#pragma once

#include <array>
#include <set>

#include "models/chip/chip_description.hpp"
#include "sim/job/elf/elf_file.hpp"
#include "sim/job/job.hpp"
#include "sim/job/l1_map.hpp"

namespace tensim::job {

struct CoreImage {
  CoreId core;
  Origin origin;
  std::shared_ptr<const ElfFile> elf;
};

struct Images {
  std::vector<CoreImage> cores;             // In the order of CoreId.
  std::set<std::filesystem::path> sources;  // Every file that went into them.
  std::string compiler_warnings;

  const CoreImage* find(CoreId core) const;
};

// Throws InputError.
Images load_images(const Job& job, Generation chip, const std::filesystem::path& library_root);

// Where the host reaches what `core` sees at `address`.
uint32_t host_address(CoreId core, uint32_t address);

struct MemoryWrite {
  uint32_t address = 0;  // As the host sees it.
  Bytes bytes;
  Origin origin;
};

// Claims L1 for the images, and returns the writes that load them. Throws InputError.
std::vector<MemoryWrite> place_images(const Images& images, const ChipDescription& chip, L1Map& l1);

MemoryWrite write_of_words(uint32_t address, const std::vector<uint32_t>& words,
                           const Origin& origin);

SourceLines source_of(const Images& images, const Site& site,
                      const std::filesystem::path& library_root);

}  // namespace tensim::job
