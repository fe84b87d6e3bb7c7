#include "sim/trace/lanes.hpp"

#include <fmt/format.h>

#include "sim/explain/resources.hpp"

namespace tensim::trace {

LaneStates initial_states() {
  LaneStates states;
  for (Lane lane = 0; lane < kParts; ++lane)
    states[lane].reason = profile::initial_state(static_cast<Part>(lane)).reason;
  return states;
}

std::string name_of_lane(Lane lane) {
  if (lane < kDestLanes) return std::string(kPartNames[lane]);
  if (lane < kSrcLanes) return fmt::format("DEST half {}", lane - kDestLanes);
  if (lane < kSemaphoreLanes)
    return fmt::format("Src{} bank {}", "AB"[(lane - kSrcLanes) / 2], (lane - kSrcLanes) % 2);
  if (lane >= kNocLanes) return fmt::format("NoC {}", lane - kNocLanes);
  const unsigned index = lane - kSemaphoreLanes;
  return fmt::format("semaphore {} ({})", index, explain::semaphore_name(index));
}

}  // namespace tensim::trace
