#include "sim/profile/lines.hpp"

#include <fmt/format.h>

#include "models/tile/address_names.hpp"
#include "sim/explain/resources.hpp"

namespace tensim::profile {
namespace {

bool has_subject(StallReason reason) {
  return reason == StallReason::semaphore ||
         (reason >= StallReason::poll_semaphore && reason <= StallReason::poll_register);
}

}  // namespace

std::string LineTable::subject_of(const PartState& state) const {
  if (state.address == 0) return "";
  if (const auto index = explain::semaphore_at(state.address))
    return fmt::format("semaphore {} ({})", *index, explain::semaphore_name(*index));
  if (const auto counter = explain::page_counter_at(chip_, state.address))
    return fmt::format("circular buffer {}", counter->buffer);
  const bool says_more =
      state.reason == StallReason::poll_l1 || state.reason == StallReason::poll_register;
  return says_more ? name_of_address(state.address) : "";
}

void LineTable::add(GridPoint tile, const std::vector<SiteCycles>& sites) {
  for (const auto& [part, state, cycles] : sites) {
    const bool has_pc = state.pc != PartState::kNoPc && state.reason != StallReason::finished;
    const SourceFrame* source =
        has_pc && line_at_ ? line_at_({tile, state.core, state.pc, 0, {}, state.caller}) : nullptr;
    Key key{part, {}, has_pc ? state.pc : PartState::kNoPc, {}};
    if (source != nullptr) key = {part, source->file, source->line, source->function};
    auto found = lines_.find(key);
    if (found == lines_.end()) {
      found = lines_.emplace(key, Line{{{part}}}).first;
      if (source != nullptr) {
        found->second.stalls.source = *source;
      } else if (has_pc) {
        found->second.stalls.pc = state.pc;
      }
    }
    Line& line = found->second;
    line.stalls.cycles.add(state.reason, cycles);
    if (!has_subject(state.reason)) continue;
    const std::string subject = subject_of(state);
    line.waits_on = line.waits_on.value_or(subject) == subject ? subject : "";
  }
}

std::vector<LineStalls> LineTable::take() {
  std::vector<LineStalls> lines;
  for (auto& [key, line] : lines_) {
    line.stalls.cycles.sort();
    line.stalls.waits_on = line.waits_on.value_or("");
    lines.push_back(std::move(line.stalls));
  }
  lines_.clear();
  std::ranges::stable_sort(lines, {}, [](const LineStalls& line) {
    return std::pair(line.cycles.part, ~line.cycles.total());
  });
  return lines;
}

}  // namespace tensim::profile
