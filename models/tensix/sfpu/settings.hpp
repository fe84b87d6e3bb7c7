// What SFPCONFIG writes besides constants: the macros and LaneConfig. Each column of lanes has its
// own copy.
#pragma once

#include "models/tensix/sfpu/lanes.hpp"

namespace tensim::sfpu {

// The bits of LaneConfig that are switches.
enum class LaneOption : uint8_t {
  fp16_infinity,
  no_backdoor_load,
  track_index,
  capture_index,
  block_store,
  block_load,
  load_odd_columns,
  store_odd_columns,
  reverse_swap,
  block_even_moves,
  block_odd_moves,
};

class Settings {
 public:
  // Their numbers, as SFPCONFIG and SFPMOV have them. The others read as zero.
  static constexpr unsigned kFirstTemplate = 0;
  static constexpr unsigned kFirstSequence = 4;
  static constexpr unsigned kMacroOptions = 8;
  static constexpr unsigned kLaneConfig = 15;

  Lanes read(unsigned index) const;
  // Takes the first row of `value`.
  void write(unsigned index, LaneMask lanes, const Lanes& value);
  // For a part of a macro, which has to be the same in every lane.
  uint32_t uniform(unsigned index) const;

  LaneMask lanes_with(LaneOption option) const { return options_[static_cast<unsigned>(option)]; }
  LaneMask lanes_in_masked_rows() const { return masked_; }
  // The columns of DEST that the matrix unit's moves leave alone.
  uint16_t blocked_move_columns() const;

 private:
  void decode_lane_config();

  std::array<std::array<uint32_t, kLaneColumns>, kLaneConfig + 1> values_{};
  std::array<LaneMask, static_cast<unsigned>(LaneOption::block_odd_moves) + 1> options_{};
  LaneMask masked_ = 0;
};

}  // namespace tensim::sfpu
