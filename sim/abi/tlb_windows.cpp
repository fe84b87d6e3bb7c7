#include "sim/abi/tlb_windows.hpp"

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"

namespace tensim {
namespace {

constexpr unsigned kWormholeWindows = 186;
constexpr unsigned kBlackholeWindows = 210;
// Blackhole's first windows have a further word, which thins out a multicast.
constexpr unsigned kPatternedWindows = 32;

// One axis of that word.
struct AxisPattern {
  unsigned keep;
  unsigned skip;
  unsigned excluded_bound;
  bool excludes_upwards;

  bool skips(unsigned step) const { return keep != 0 && step % (keep + skip) >= keep; }
  bool excludes(unsigned coordinate) const {
    return excludes_upwards ? coordinate >= excluded_bound : coordinate <= excluded_bound;
  }
};

}  // namespace

TlbWindows::TlbWindows(const ChipDescription& chip)
    : floorplan_(chip),
      nius_{NiuConfig(floorplan_, chip.pcie_tile, 0), NiuConfig(floorplan_, chip.pcie_tile, 1)} {
  if (chip.generation == Generation::wormhole) {
    groups_ = {{0, 0, 0, 156, 20}, {0, 156 << 20, 156, 10, 21}, {0, 176 << 20, 166, 20, 24}};
    registers_.resize(kWormholeWindows * 8);
  } else {
    groups_ = {{0, 0, 0, 202, 21}, {4, 0, 202, 8, 32}};
    registers_.resize(kBlackholeWindows * 12 + kPatternedWindows * 4);
  }
}

uint64_t TlbWindows::field(size_t lowest_bit, unsigned width) const {
  uint64_t bytes = 0;
  std::memcpy(&bytes, &registers_[lowest_bit / 8], divide_rounding_up(lowest_bit % 8 + width, 8));
  return bytes >> lowest_bit % 8 & ((uint64_t{1} << width) - 1);
}

GridPoint TlbWindows::place_of(unsigned noc, GridPoint given) const {
  return floorplan_.place_at(noc,
                             given.x < 64 && given.y < 64 ? nius_[noc].translate(given) : given);
}

std::optional<TlbWindows::Target> TlbWindows::resolve(unsigned bar, uint64_t offset,
                                                      size_t count) const {
  for (const Group& group : groups_) {
    const uint64_t index = (offset - group.offset) >> group.size_bits;
    if (bar != group.bar || index >= group.windows) continue;
    const uint64_t size = uint64_t{1} << group.size_bits;
    if (offset % size + count > size) throw_undefined("a host access runs past its TLB window");
    return target_of(group.first_window + index, group.size_bits, offset % size);
  }
  return std::nullopt;
}

// A window's register holds the page, the last tile, the first tile, the NoC, and flags. Those for
// ordering do not matter, as the host's accesses take no time.
TlbWindows::Target TlbWindows::target_of(unsigned window, unsigned size_bits,
                                         uint64_t offset) const {
  const bool wormhole = floorplan_.generation() == Generation::wormhole;
  const size_t page_at = window * (wormhole ? 64 : 96);
  const unsigned page_bits = (wormhole ? 36 : 64) - size_bits;
  const auto route = static_cast<uint32_t>(field(page_at + page_bits, 27));
  const unsigned noc = bits(route, 24, 1);
  const auto corner = [&](unsigned lowest) {
    return place_of(noc, {bits(route, lowest, 6), bits(route, lowest + 6, 6)});
  };
  const uint64_t address = field(page_at, page_bits) << size_bits | offset;
  if (!bit(route, wormhole ? 25 : 26)) return {{corner(0)}, address, false};
  const bool patterned = !wormhole && window < kPatternedWindows;
  const uint32_t pattern = patterned ? field(kBlackholeWindows * 96 + window * 32, 32) : 0;
  return {rectangle(noc, corner(12), corner(0), pattern), address, true};
}

// The Tensix tiles from `first` to `last` in the NoC's direction.
std::vector<GridPoint> TlbWindows::rectangle(unsigned noc, GridPoint first, GridPoint last,
                                             uint32_t pattern) const {
  first = floorplan_.mirrored_for(noc, first);
  last = floorplan_.mirrored_for(noc, last);
  const AxisPattern x{bits(pattern, 0, 2), bits(pattern, 2, 2), bits(pattern, 8, 5),
                      bit(pattern, 17)};
  const AxisPattern y{bits(pattern, 4, 2), bits(pattern, 6, 2), bits(pattern, 13, 4),
                      bit(pattern, 18)};
  const bool excludes = bit(pattern, 19);
  if (excludes && (first.x > last.x || first.y > last.y))
    throw_not_modelled("excluding a corner from a multicast that wraps around");

  const unsigned columns = floorplan_.columns();
  const unsigned rows = floorplan_.rows();
  std::vector<GridPoint> tiles;
  for (unsigned down = 0; down <= (last.y + rows - first.y) % rows; ++down) {
    for (unsigned across = 0; across <= (last.x + columns - first.x) % columns; ++across) {
      const GridPoint own{(first.x + across) % columns, (first.y + down) % rows};
      if (x.skips(across) || y.skips(down) || (excludes && x.excludes(own.x) && y.excludes(own.y)))
        continue;
      const GridPoint place = floorplan_.mirrored_for(noc, own);
      if (floorplan_.kind_at(place) == TileKind::tensix) tiles.push_back(place);
    }
  }
  return tiles;
}

}  // namespace tensim
