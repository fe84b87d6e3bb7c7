#include "sim/job/images.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/isa/memory_map.hpp"
#include "sim/job/reset_addresses.hpp"

namespace tensim::job {
namespace {

bool in_local_ram(uint32_t address) {
  return address >= map::kLocalRam && address - map::kLocalRam < map::kLocalRamAliasStride;
}

bool loads(const ElfFile& elf, uint32_t address) {
  return std::any_of(elf.segments().begin(), elf.segments().end(), [=](const Segment& segment) {
    return address >= segment.address && address - segment.address < segment.bytes.size();
  });
}

MemoryWrite place_segment(const CoreImage& image, const Segment& segment,
                          const ChipDescription& chip, RegionMap& l1) {
  const std::string name = fmt::format("the image of {}", name_of(image.core));
  const uint64_t zeros_start = uint64_t{segment.address} + segment.bytes.size();
  if (in_local_ram(segment.address)) {
    const uint64_t needed = zeros_start + segment.zeros_after - map::kLocalRam;
    const uint32_t present = local_ram_bytes(chip, image.core);
    if (needed > present) {
      image.origin.fail(
          fmt::format("{} needs {} bytes of local RAM, which has {}", name, needed, present));
    }
  } else {
    l1.claim({RegionMap::Use::image, name, image.origin, segment.bytes.size(), segment.address});
    l1.claim(
        {RegionMap::Use::zeroed_by_image, name, image.origin, segment.zeros_after, zeros_start});
  }
  Bytes bytes(segment.bytes.size() + segment.zeros_after);
  std::copy(segment.bytes.begin(), segment.bytes.end(), bytes.begin());
  return {host_address(image.core, segment.address), bytes, image.origin};
}

MemoryWrite jump_to_entry(const CoreImage& brisc, RegionMap& l1) {
  MemoryWrite jump = write_of_words(0, jump_to(brisc.elf->entry()), brisc.origin);
  l1.claim(
      {RegionMap::Use::image, "the jump to brisc's entry", brisc.origin, jump.bytes.size(), 0});
  return jump;
}

}  // namespace

const CoreImage* Images::find(CoreId core) const {
  const auto found = std::find_if(cores.begin(), cores.end(),
                                  [core](const CoreImage& image) { return image.core == core; });
  return found == cores.end() ? nullptr : &*found;
}

uint32_t host_address(CoreId core, uint32_t address) {
  return in_local_ram(address) ? map::kLocalRamAlias[index_of(core)] + address - map::kLocalRam
                               : address;
}

uint32_t local_ram_bytes(const ChipDescription& chip, CoreId core) {
  return is_trisc(core) ? chip.trisc_ram_bytes : chip.brisc_ram_bytes;
}

std::vector<MemoryWrite> place_images(const Images& images, const ChipDescription& chip,
                                      RegionMap& l1) {
  std::vector<MemoryWrite> writes;
  for (const CoreImage& image : images.cores) {
    // Zeroed memory may be shared, so the region map does not bound this.
    uint64_t total = 0;
    for (const Segment& segment : image.elf->segments()) {
      writes.push_back(place_segment(image, segment, chip, l1));
      total += writes.back().bytes.size();
      if (total > uint64_t{chip.l1_bytes} + local_ram_bytes(chip, image.core)) {
        image.origin.fail(fmt::format("the segments of {} overlap, and together exceed its memory",
                                      name_of(image.core)));
      }
    }
    const uint32_t entry = image.elf->entry();
    if (entry % 4 != 0 || entry >= chip.l1_bytes || !loads(*image.elf, entry)) {
      image.origin.fail(fmt::format("the entry of {}, {:#x}, is not one of its instructions in L1",
                                    name_of(image.core), entry));
    }
    if (image.core == CoreId::brisc && !loads(*image.elf, 0)) {
      writes.push_back(jump_to_entry(image, l1));
    }
  }
  return writes;
}

MemoryWrite place_local_data(const CoreImage& image, uint32_t address, const Origin& origin,
                             RegionMap& l1) {
  Bytes bytes;
  for (const Segment& segment : image.elf->segments()) {
    if (!in_local_ram(segment.address) || segment.bytes.empty()) continue;
    const uint32_t offset = segment.address - map::kLocalRam;
    bytes.resize(std::max(bytes.size(), offset + segment.bytes.size()));
    std::ranges::copy(segment.bytes, bytes.begin() + offset);
  }
  l1.claim({RegionMap::Use::local_data, fmt::format("the local data of {}", name_of(image.core)),
            origin, bytes.size(), address});
  return {bytes.empty() ? 0 : address, bytes, origin};
}

MemoryWrite write_of_words(uint32_t address, const std::vector<uint32_t>& words,
                           const Origin& origin) {
  return {address, copy_of(bytes_in(words)), origin};
}

}  // namespace tensim::job
