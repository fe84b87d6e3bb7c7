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
  GridPoint translate(GridPoint given) const;
  bool refuses_multicast() const;

 private:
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
  void fill_table(unsigned table, const std::vector<unsigned>& entries);
  GridPoint set_up_translation(const Floorplan& floorplan, GridPoint place, unsigned noc);

  Layout layout_;
  GridPoint own_;  // In this NoC's coordinates.
  std::array<uint32_t, kBytes / 4> words_{};
};

}  // namespace tensim
