#include "sim/profile/stalls.hpp"

#include <fmt/format.h>

namespace tensim::profile {

void Breakdown::add(StallReason reason, Cycle cycles) {
  if (cycles == 0) return;
  if (reason == StallReason::none) {
    busy += cycles;
  } else if (const auto known = std::ranges::find(stalls, reason, &StallCycles::reason);
             known != stalls.end()) {
    known->cycles += cycles;
  } else {
    stalls.push_back({reason, cycles});
  }
}

void Breakdown::sort() {
  std::ranges::sort(
      stalls, {}, [](const StallCycles& stall) { return std::pair(~stall.cycles, stall.reason); });
}

Cycle Breakdown::total() const {
  Cycle cycles = busy;
  for (const StallCycles& stall : stalls) cycles += stall.cycles;
  return cycles;
}

Cycle Breakdown::cycles_of(StallReason reason) const {
  if (reason == StallReason::none) return busy;
  const auto stall = std::ranges::find(stalls, reason, &StallCycles::reason);
  return stall == stalls.end() ? 0 : stall->cycles;
}

const LineStalls* Stalls::main_line(Part part, StallReason reason) const {
  const LineStalls* longest = nullptr;
  Cycle most = 0;
  for (const LineStalls& line : lines) {
    const Cycle spent = line.cycles.part == part ? line.cycles.cycles_of(reason) : 0;
    if (spent <= most || line.place().empty()) continue;
    longest = &line;
    most = spent;
  }
  return longest;
}

std::string LineStalls::place() const {
  if (!source.file.empty()) return source.place();
  return pc ? fmt::format("pc {:#x}", *pc) : source.function;
}

}  // namespace tensim::profile
