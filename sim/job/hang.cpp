#include "sim/job/hang.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/job/boot.hpp"

namespace tensim::job {
namespace {

constexpr size_t kMaxNamedWords = kCores;

bool at_ebreak(const Plan& plan, Simulator& simulator, const Wait& wait) {
  constexpr uint32_t kEbreak = 0x00100073;
  return wait.halted && wait.site.pc < plan.chip.l1_bytes &&
         simulator.read_word(wait.site.tile, wait.site.pc) == kEbreak;
}

std::string describe(const std::vector<const DoneWord*>& unmet, Simulator& simulator) {
  std::vector<std::string> parts;
  for (const DoneWord* word : unmet) {
    if (parts.size() == kMaxNamedWords) {
      parts.push_back(fmt::format("and {} more", unmet.size() - kMaxNamedWords));
      break;
    }
    parts.push_back(fmt::format("{} is {:#x}, not {:#x}", word->name,
                                masked_word(simulator, word->condition), word->condition.value));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace

Finding explain_hang(const Plan& plan, Simulator& simulator, RunEnd end) {
  std::vector<const DoneWord*> unmet;
  for (const DoneWord& word : plan.done) {
    if (masked_word(simulator, word.condition) != word.condition.value) unmet.push_back(&word);
  }
  const auto is_awaited = [&unmet](const Site& site) {
    return std::ranges::any_of(unmet, [&site](const DoneWord* word) {
      return word->condition.tile == site.tile && word->core == site.core;
    });
  };

  std::vector<Wait> assertions;
  std::vector<Wait> waits;
  for (const TilePlan& tile : plan.tiles) {
    for (Wait& wait : simulator.waits(tile.place)) {
      if (at_ebreak(plan, simulator, wait)) {
        wait.what = "failed an assertion: it is paused at ebreak";
        assertions.push_back(wait);
      } else if (!wait.halted || is_awaited(wait.site)) {
        waits.push_back(wait);
      }
    }
  }
  waits.insert(waits.begin(), assertions.begin(), assertions.end());
  Finding finding = hang_finding(waits);
  finding.message = fmt::format(
      "{} ({})", end == RunEnd::deadlock ? "deadlock" : "the run reached the limit of --max-cycles",
      describe(unmet, simulator));
  return finding;
}

}  // namespace tensim::job
