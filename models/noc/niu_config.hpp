#pragma once

#include "models/chip/floorplan.hpp"

namespace tensim {

// The configuration registers of a NoC interface unit: coordinate translation and multicast
// opt-outs. They start as the chip's firmware leaves them.
class NiuConfig {
 public:
  static constexpr uint32_t kBytes = 0x80;

  NiuConfig(const Floorplan& floorplan, GridPoint place, unsigned noc);

  // Offsets count from NIU_CFG_0. Both throw Fault.
  uint32_t read(uint32_t offset) const;
  void write(uint32_t offset, uint32_t value);

  bool translates() const;
  // From the coordinates that software gives to this NoC's own.
  GridPoint translate(GridPoint given) const {
    const GridPoint low{given.x % kNames, given.y % kNames};
    return {(rows_keeping_x_ >> low.y & 1) != 0 ? given.x : columns_[low.x],
            (columns_keeping_y_ >> low.x & 1) != 0 ? given.y : rows_[low.y]};
  }
  bool refuses_multicast() const;

 private:
  static constexpr unsigned kNames = 32;  // The entries of a translation table.

  // Where a generation keeps things, in words.
  struct Layout {
    unsigned x_table;
    unsigned y_table;
    unsigned logical_id;
    unsigned end;
    unsigned entry_bits;
    unsigned entries_per_word;
  };

  unsigned entry(unsigned table, unsigned index) const;
  void decode_translation();
  void fill_table(unsigned table, const std::vector<unsigned>& entries);
  GridPoint set_up_translation(const Floorplan& floorplan, GridPoint place, unsigned noc);

  // What words_ say about translation. With it turned off, every line keeps its coordinates.
  uint32_t rows_keeping_x_ = ~0U;
  uint32_t columns_keeping_y_ = ~0U;
  std::array<uint8_t, kNames> columns_{};
  std::array<uint8_t, kNames> rows_{};

  Layout layout_;
  GridPoint own_;  // In this NoC's coordinates.
  std::array<uint32_t, kBytes / 4> words_{};
};

}  // namespace tensim
