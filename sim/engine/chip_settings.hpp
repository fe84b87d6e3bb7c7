// What-if changes to the timing parameters of a chip description.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace tensim {

struct ChipDescription;

struct ChipSetting {
  std::string key;  // "dram.latency"
  uint32_t value = 0;
};

// From "key=value". Throws InputError unless the key is a timing parameter and the value suits it.
ChipSetting parse_setting(std::string_view text);

// A later setting of a key wins.
void apply_settings(std::span<const ChipSetting> settings, ChipDescription& chip);

}  // namespace tensim
