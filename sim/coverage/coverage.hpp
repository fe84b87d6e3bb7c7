// How often runs have hit each bin of functional coverage. docs/coverage.md describes the bins.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "models/isa/generation.hpp"

namespace tensim::coverage {

enum Group : unsigned { kOpcodes, kModifiers, kFormatPairs, kDestModes, kStalls };
inline constexpr std::array<std::string_view, 5> kGroupNames = {
    "opcodes", "modifiers", "format_pairs", "dest_modes", "stall_reasons"};

constexpr std::string_view chip_name(Generation chip) {
  return chip == Generation::wormhole ? "wormhole" : "blackhole";
}

struct ChipCoverage {
  uint64_t runs = 0;
  std::array<std::map<std::string, uint64_t>, kGroupNames.size()> hits = {};  // None is zero.

  // A count stops at the largest that there is.
  void add(unsigned group, const std::string& bin, uint64_t count);
  uint64_t count(unsigned group, const std::string& bin) const;
};

struct Coverage {
  std::map<Generation, ChipCoverage> chips;

  void merge(const Coverage& other);
};

// For each chip, how many bins of each group were hit, and then those that were not.
std::string summary_of(const Coverage& coverage);

}  // namespace tensim::coverage
