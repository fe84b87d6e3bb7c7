#pragma once

#include <array>

#include "models/chip/chip_description.hpp"

namespace tensim {

inline constexpr unsigned kNocs = 2;

enum class TileKind : uint8_t { other, tensix, dram, pcie, ethernet, arc };

constexpr uint32_t ethernet_l1_bytes(Generation chip) {
  return chip == Generation::wormhole ? 256 << 10 : 512 << 10;
}

constexpr GridPoint arc_place(Generation chip) {
  return chip == Generation::wormhole ? GridPoint{0, 10} : GridPoint{8, 0};
}

// Which tile is at each place of the torus.
class Floorplan {
 public:
  explicit Floorplan(const ChipDescription& chip);

  Generation generation() const { return generation_; }
  unsigned columns() const { return columns_; }
  unsigned rows() const { return rows_; }
  unsigned places() const { return columns_ * rows_; }
  unsigned index_of(GridPoint place) const { return place.y * columns_ + place.x; }
  GridPoint place_of(unsigned index) const { return {index % columns_, index / columns_}; }

  // NoC 1 counts from the opposite corner. This converts in either direction.
  GridPoint mirrored_for(unsigned noc, GridPoint point) const {
    return noc == 0 ? point : GridPoint{columns_ - 1 - point.x, rows_ - 1 - point.y};
  }
  // The place that a NoC's own coordinates name. Throws Fault if they are off the torus.
  GridPoint place_at(unsigned noc, GridPoint coordinates) const {
    if (coordinates.x >= columns_ || coordinates.y >= rows_) throw_outside(coordinates);
    return mirrored_for(noc, coordinates);
  }
  // What NOC_NODE_ID reads there.
  uint32_t node_id(unsigned noc, GridPoint place) const;

  TileKind kind_at(GridPoint place) const { return sites_[index_of(place)].kind; }
  bool has_cores(GridPoint place) const {
    return kind_at(place) == TileKind::tensix || kind_at(place) == TileKind::ethernet;
  }
  GridPoint any_tensix_tile() const { return any_tensix_tile_; }
  // Throws Fault unless the tile is one that the model has.
  TileKind modelled_kind_at(GridPoint place) const {
    const TileKind kind = kind_at(place_at(0, place));
    if (kind == TileKind::other) throw_not_modelled_at(place);
    return kind;
  }
  // Throws Fault for an access that runs past the end of L1 or DRAM.
  void check_memory(GridPoint place, uint64_t address, uint64_t count) const {
    const uint64_t bytes = sites_[index_of(place)].memory_bytes;
    if (address > bytes || count > bytes - address) refuse_access(place, address, count);
  }
  // For a DRAM tile, its position in ChipDescription::dram_channels.
  unsigned channel_at(GridPoint place) const { return sites_[index_of(place)].channel; }

 private:
  struct Site {
    uint64_t memory_bytes = UINT64_MAX;  // Of L1 or DRAM.
    uint16_t channel = 0;
    TileKind kind = TileKind::other;
  };

  [[noreturn]] void throw_outside(GridPoint coordinates) const;
  [[noreturn]] static void throw_not_modelled_at(GridPoint place);
  [[gnu::cold]] void refuse_access(GridPoint place, uint64_t address, uint64_t count) const;

  Generation generation_;
  unsigned columns_;
  unsigned rows_;
  GridPoint any_tensix_tile_;
  std::vector<Site> sites_;
};

}  // namespace tensim
