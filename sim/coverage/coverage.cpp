#include "sim/coverage/coverage.hpp"

#include <fmt/format.h>

#include <utility>

#include "sim/coverage/bins.hpp"

namespace tensim::coverage {
namespace {

constexpr size_t kLineWidth = 100;

uint64_t saturating_sum(uint64_t a, uint64_t b) { return a + std::min(b, UINT64_MAX - a); }

// The values of one operand share an item: "SFPLOAD.instr_mod0=5,6".
std::vector<std::string> folded(const std::vector<std::string>& holes) {
  std::vector<std::string> items;
  for (const std::string& hole : holes) {
    const size_t value_at = hole.find_first_of("=>") + 1;
    if (value_at != 0 && !items.empty() && items.back().starts_with(hole.substr(0, value_at))) {
      items.back() += ',' + hole.substr(value_at);
    } else {
      items.push_back(hole);
    }
  }
  return items;
}

std::string wrapped(const std::vector<std::string>& items) {
  std::string text;
  std::string line;
  for (const std::string& item : items) {
    if (!line.empty() && line.size() + item.size() + 2 > kLineWidth)
      text += std::exchange(line, {}) + "\n";
    line += "  " + item;
  }
  return text + line + "\n";
}

std::string chip_summary(Generation chip, const ChipCoverage& coverage) {
  std::string table =
      fmt::format("{}, {} run{}\n", chip_name(chip), coverage.runs, coverage.runs == 1 ? "" : "s");
  const auto add_row = [&table](std::string_view name, size_t hit, size_t bins) {
    // Rounded down, so that 100% means no hole.
    table += fmt::format("  {:<14}{:>4} of {:>4} {:>4}%\n", name, hit, bins, 100 * hit / bins);
  };
  std::string lists;
  size_t all_bins = 0;
  size_t all_holes = 0;
  const Plan plan = plan_for(chip);
  for (unsigned group = 0; group < plan.size(); ++group) {
    std::vector<std::string> holes = plan[group];
    std::erase_if(holes, [&](const std::string& bin) { return coverage.count(group, bin) != 0; });
    add_row(kGroupNames[group], plan[group].size() - holes.size(), plan[group].size());
    all_bins += plan[group].size();
    all_holes += holes.size();
    if (holes.empty()) continue;
    lists += fmt::format("holes in {} on {}:\n{}", kGroupNames[group], chip_name(chip),
                         wrapped(folded(holes)));
  }
  add_row("total", all_bins - all_holes, all_bins);
  return table + lists;
}

}  // namespace

void ChipCoverage::add(unsigned group, const std::string& bin, uint64_t count) {
  if (count == 0) return;
  uint64_t& total = hits[group][bin];
  total = saturating_sum(total, count);
}

uint64_t ChipCoverage::count(unsigned group, const std::string& bin) const {
  const auto found = hits[group].find(bin);
  return found == hits[group].end() ? 0 : found->second;
}

void Coverage::merge(const Coverage& other) {
  for (const auto& [chip, theirs] : other.chips) {
    ChipCoverage& ours = chips[chip];
    ours.runs = saturating_sum(ours.runs, theirs.runs);
    for (unsigned group = 0; group < theirs.hits.size(); ++group) {
      for (const auto& [bin, count] : theirs.hits[group]) ours.add(group, bin, count);
    }
  }
}

std::string summary_of(const Coverage& coverage) {
  std::string text;
  for (const auto& [chip, of_chip] : coverage.chips) {
    if (!text.empty()) text += '\n';
    text += chip_summary(chip, of_chip);
  }
  return text;
}

}  // namespace tensim::coverage
