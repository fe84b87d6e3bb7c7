#include "sim/job/buffer_placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/job/word_scope.hpp"

namespace tensim::job {
namespace {

using Region = RegionMap::Region;

constexpr uint32_t kFirstL1Address = 0x20000;  // llk/boot/kernel.ld keeps images below this.
constexpr uint32_t kAlignment = 16;            // Unpackers and packers address L1 in these.
// The two ends of a read from DRAM must be a multiple of this apart.
constexpr uint32_t kDramAlignment = 64;
constexpr uint64_t kAddressableBytes = uint64_t{1} << 32;  // An address is a word.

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
      region.start = require_aligned(address.number, kAlignment, address.origin);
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
    region.start = buffer.spec.dram ? 0 : kFirstL1Address;
    const std::vector<RegionMap*> maps = maps_of(buffer);
    for (uint64_t tried = ~region.start; std::exchange(tried, region.start) != region.start;) {
      for (const RegionMap* map : maps) region.start = map->first_fit(region, alignment);
    }
    claim(region, buffer);
  }

 private:
  static Region region_of(const Buffer& buffer) {
    return {RegionMap::Use::buffer, "buffer '" + buffer.spec.name + "'", buffer.spec.origin,
            buffer.size()};
  }

  std::vector<RegionMap*> maps_of(const Buffer& buffer) {
    if (buffer.spec.dram) return {&dram_[buffer.spec.dram->channel]};
    std::vector<RegionMap*> maps(buffer.places.size());
    std::ranges::transform(buffer.places, maps.begin(),
                           [this](GridPoint place) { return &plan_.at(place).l1; });
    return maps;
  }

  void claim(const Region& region, Buffer& buffer) {
    for (RegionMap* map : maps_of(buffer)) map->claim(region);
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

void place_buffers(Plan& plan) {
  Placer placer(plan);
  uint32_t alignment = kAlignment;
  for (Buffer& buffer : plan.buffers) {
    if (buffer.spec.dram) alignment = kDramAlignment;
    if (buffer.spec.address) placer.place_at(*buffer.spec.address, buffer);
  }
  for (Buffer& buffer : plan.buffers) {
    if (!buffer.spec.address) placer.place_anywhere(buffer, alignment);
  }
}

}  // namespace tensim::job
