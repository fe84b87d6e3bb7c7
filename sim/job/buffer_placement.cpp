#include "sim/job/buffer_placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/job/kernel_context.hpp"
#include "sim/job/word_scope.hpp"

namespace tensim::job {
namespace {

using Region = RegionMap::Region;

constexpr uint32_t kFirstL1Address = 0x20000;  // llk/boot/kernel.ld keeps images below this.
constexpr uint32_t kAlignment = 16;            // Unpackers and packers address L1 in these.
// The two ends of a read from DRAM must be a multiple of this apart.
constexpr uint32_t kDramAlignment = 64;
constexpr uint64_t kAddressableBytes = uint64_t{1} << 32;  // An address is a word.

// Short rows take far more room than their values do.
constexpr uint64_t kMaxInterleavedBytes = uint64_t{1} << 29;

// A memory that holds a region, `offset` bytes further on than the region says.
struct Holder {
  RegionMap* map;
  uint64_t offset = 0;

  Region shifted(Region region) const {
    region.start += offset;
    return region;
  }
};

std::vector<Holder> l1_of(const std::vector<GridPoint>& places, Plan& plan) {
  std::vector<Holder> holders(places.size());
  std::ranges::transform(places, holders.begin(),
                         [&plan](GridPoint place) { return Holder{&plan.at(place).l1}; });
  return holders;
}

void claim_in_all(const Region& region, const std::vector<Holder>& holders) {
  for (const Holder& holder : holders) holder.map->claim(holder.shifted(region));
}

// The lowest start, from the region's own up, that is free in all of them.
uint64_t first_fit_in_all(Region region, const std::vector<Holder>& holders, uint32_t alignment) {
  for (uint64_t tried = ~region.start; std::exchange(tried, region.start) != region.start;) {
    for (const Holder& holder : holders) {
      region.start = holder.map->first_fit(holder.shifted(region), alignment) - holder.offset;
    }
  }
  return region.start;
}

std::vector<Bank> banks_of(const BufferSpec& spec, const ChipDescription& chip,
                           const std::vector<GridPoint>& kernel_tiles) {
  std::vector<Bank> banks;
  if (spec.interleaved == Memory::l1) {
    for (const GridPoint place : l1_banks_among(kernel_tiles)) banks.push_back({place});
    return banks;
  }
  const context::KernelContext context = spec.origin.blame([&] { return chip_context(chip, {}); });
  for (unsigned i = 0; i < context.dram_bank_count; ++i) {
    const context::Bank& bank = context.dram_banks[i];
    banks.push_back(
        {{bank.x, bank.y}, i % chip.dram_channels.size(), uint32_t{bank.offset_mebibytes} << 20});
  }
  return banks;
}

// Whether it fits beside the others shows only when it is placed.
Buffer load_interleaved(const BufferSpec& spec, const ChipDescription& chip,
                        const std::vector<GridPoint>& kernel_tiles, size_t values_so_far) {
  const std::vector<Bank> banks = banks_of(spec, chip, kernel_tiles);
  const Room room = spec.in_dram()
                        ? Room{kMaxInterleavedBytes, "for an interleaved buffer", values_so_far}
                        : Room{banks.size() * chip.l1_bytes, "in the L1 of the tiles with kernels",
                               values_so_far};
  Buffer buffer = load_buffer(spec, room);
  const size_t alignment = page_alignment(chip.generation);
  buffer.page_stride = (buffer.page_bytes() + alignment - 1) / alignment * alignment;
  if (buffer.page_count() * buffer.page_stride > kMaxInterleavedBytes) {
    spec.origin.fail(fmt::format(
        "with each row padded to {} bytes, buffer '{}' is larger than the limit of {} bytes",
        buffer.page_stride, spec.name, kMaxInterleavedBytes));
  }
  buffer.banks = banks;
  buffer.places = {banks[0].place};
  return buffer;
}

const DramChannel& channel_of(const DramSpec& dram, const ChipDescription& chip) {
  if (dram.channel >= chip.dram_channels.size()) {
    dram.origin.fail(fmt::format("{} has no DRAM channel {}; it has {}, numbered from 0", chip.name,
                                 dram.channel, chip.dram_channels.size()));
  }
  return chip.dram_channels[dram.channel];
}

std::vector<GridPoint> places_of(const BufferSpec& spec, const ChipDescription& chip,
                                 const std::vector<GridPoint>& usual_tiles) {
  if (spec.dram) return {channel_of(*spec.dram, chip).tiles[0]};
  std::vector<GridPoint> places = spec.tiles ? tiles_in(*spec.tiles, chip) : usual_tiles;
  if (spec.save && places.size() > 1) {
    spec.save->origin.fail(
        fmt::format("'save' needs a buffer in one place, and '{}' is on {} tiles; give it a 'tile'",
                    spec.name, places.size()));
  }
  return places;
}

class Placer {
 public:
  explicit Placer(Plan& plan) : plan_(plan) {
    for (const DramChannel& channel : plan.chip.dram_channels) {
      dram_.emplace_back("DRAM", fmt::format("in channel {}", dram_.size()),
                         std::min(channel.bytes, kAddressableBytes));
    }
  }

  void place_at(const Word& address, Buffer& buffer) {
    Region region = region_of(buffer);
    region.origin = address.origin;
    if (address.kind == Word::Kind::constant) {
      const uint32_t alignment =
          buffer.spec.interleaved ? page_alignment(plan_.chip.generation) : kAlignment;
      region.start = require_aligned(address.number, alignment, address.origin);
    } else if (buffer.spec.interleaved) {
      address.origin.fail("the address of an interleaved buffer is an integer");
    } else if (buffer.spec.dram) {
      address.origin.fail("the address of a buffer in DRAM is an integer");
    } else if (address.kind == Word::Kind::symbol) {
      move_to_symbol(address, buffer, region);
    } else {
      address.origin.fail("a buffer's address is an integer or CORE.SYMBOL");
    }
    claim(region, buffer);
  }

  // At the same address on each of its tiles.
  void place_anywhere(Buffer& buffer, uint32_t alignment) {
    Region region = region_of(buffer);
    region.start = buffer.spec.in_dram() ? 0 : kFirstL1Address;
    region.start = first_fit_in_all(region, holders_of(buffer), alignment);
    claim(region, buffer);
  }

 private:
  static Region region_of(const Buffer& buffer) {
    return {RegionMap::Use::buffer, "buffer '" + buffer.spec.name + "'", buffer.spec.origin,
            buffer.bytes_in_bank()};
  }

  std::vector<Holder> holders_of(const Buffer& buffer) {
    if (buffer.spec.dram) return {{&dram_[buffer.spec.dram->channel]}};
    if (!buffer.spec.interleaved) return l1_of(buffer.places, plan_);
    std::vector<Holder> holders(buffer.banks.size());
    std::ranges::transform(buffer.banks, holders.begin(), [this](const Bank& bank) {
      return Holder{bank.dram_channel ? &dram_[*bank.dram_channel] : &plan_.at(bank.place).l1,
                    bank.offset};
    });
    return holders;
  }

  void claim(const Region& region, Buffer& buffer) {
    claim_in_all(region, holders_of(buffer));
    buffer.address = region.start;
  }

  void move_to_symbol(const Word& address, Buffer& buffer, Region& region) {
    region.use = RegionMap::Use::buffer_in_image;
    for (size_t i = 0; i < buffer.places.size(); ++i) {
      const WordScope scope(plan_, plan_.at(buffer.places[i]), i, buffer.places.size());
      const uint32_t room = scope.symbol_of(address).size;
      if (room != 0 && address.number + region.size > room) {
        address.origin.fail(fmt::format("{} has {} bytes, and runs past the {} bytes of '{}'",
                                        region.name, region.size, room, address.name));
      }
      if (room == 0) region.use = RegionMap::Use::buffer;  // A mere address vouches for no space.
      const uint32_t start = scope.address_of(address, kAlignment);
      if (i != 0 && start != region.start) {
        address.origin.fail(fmt::format("{} needs one address, but has {:#x} on {} and {:#x} on {}",
                                        region.name, region.start, describe(buffer.places[0]),
                                        start, describe(buffer.places[i])));
      }
      region.start = start;
    }
    buffer.initial.resize(buffer.size());  // Here memory does not start as zeros.
  }

  Plan& plan_;
  std::vector<RegionMap> dram_;
};

}  // namespace

std::vector<Buffer> load_buffers(const Job& job, const ChipDescription& chip,
                                 const std::vector<GridPoint>& usual_tiles) {
  std::vector<Buffer> buffers;
  std::map<std::pair<unsigned, unsigned>, uint64_t> used;
  size_t values = 0;
  for (const BufferSpec& spec : job.buffers) {
    if (spec.interleaved) {
      buffers.push_back(load_interleaved(spec, chip, usual_tiles, values));
      values += buffers.back().layout.slot_count();
      continue;
    }
    const std::vector<GridPoint> places = places_of(spec, chip, usual_tiles);
    const uint64_t capacity = spec.dram ? channel_of(*spec.dram, chip).bytes : chip.l1_bytes;
    Room room{UINT64_MAX, "", values};
    for (const GridPoint place : places) {
      const uint64_t left = capacity - used[{place.x, place.y}];
      if (left >= room.bytes) continue;
      room = {left,
              spec.dram ? fmt::format("in DRAM channel {}", spec.dram->channel)
                        : "in L1 on " + describe(place),
              values};
    }
    Buffer& buffer = buffers.emplace_back(load_buffer(spec, room));
    buffer.places = places;
    values += buffer.layout.slot_count();
    for (const GridPoint place : places) used[{place.x, place.y}] += buffer.size();
  }
  return buffers;
}

std::vector<GridPoint> l1_banks_among(std::vector<GridPoint> kernel_tiles) {
  kernel_tiles.resize(std::min<size_t>(kernel_tiles.size(), context::kMaxL1Banks));
  return kernel_tiles;
}

uint32_t claim_in_l1(Region region, const std::vector<GridPoint>& places, Plan& plan) {
  const std::vector<Holder> holders = l1_of(places, plan);
  region.start = kFirstL1Address;
  region.start = first_fit_in_all(region, holders, kDramAlignment);
  claim_in_all(region, holders);
  return region.start;
}

void place_buffers(Plan& plan) {
  Placer placer(plan);
  uint32_t alignment = kAlignment;
  for (Buffer& buffer : plan.buffers) {
    if (buffer.spec.dram || buffer.spec.interleaved) alignment = kDramAlignment;
    if (buffer.spec.address) placer.place_at(*buffer.spec.address, buffer);
  }
  for (Buffer& buffer : plan.buffers) {
    if (!buffer.spec.address) placer.place_anywhere(buffer, alignment);
  }
}

}  // namespace tensim::job
