#include "models/tensix/sfpu/settings.hpp"

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"

namespace tensim::sfpu {

Lanes Settings::read(unsigned index) const {
  return by_lane([&](unsigned lane) { return values_[index][lane % kLaneColumns]; });
}

[[gnu::noinline]] void Settings::write(unsigned index, LaneMask lanes, const Lanes& value) {
  const uint32_t present = index == kMacroOptions ? 0xFFF : index == kLaneConfig ? 0x3FFFF : ~0U;
  for (unsigned column = 0; column < kLaneColumns; ++column) {
    if (bit(lanes, column)) values_[index][column] = value[column] & present;
  }
  if (index == kLaneConfig) decode_lane_config();
}

uint32_t Settings::uniform(unsigned index) const {
  for (const uint32_t value : values_[index]) {
    if (value != values_[index][0]) throw_not_modelled("a macro that differs between lanes");
  }
  return values_[index][0];
}

uint16_t Settings::blocked_move_columns() const {
  uint16_t blocked = 0;
  for (unsigned column = 0; column < kLaneColumns; ++column) {
    const uint32_t pair =
        bits(values_[kLaneConfig][column], static_cast<unsigned>(LaneOption::block_even_moves), 2);
    blocked |= pair << 2 * column;
  }
  return blocked;
}

void Settings::decode_lane_config() {
  constexpr unsigned kFirstRowMaskBit = 12;
  const Lanes config = read(kLaneConfig);
  const auto lanes_with_bit = [&](unsigned index) {
    return lanes_where([=](uint32_t value) { return bit(value, index); }, config);
  };
  for (unsigned option = 0; option < options_.size(); ++option) {
    options_[option] = lanes_with_bit(option);
  }
  masked_ = 0;
  for (unsigned row = 0; row < kLaneRows; ++row) {
    masked_ |= lanes_with_bit(kFirstRowMaskBit + row) & lanes_of_row(row);
  }
}

}  // namespace tensim::sfpu
