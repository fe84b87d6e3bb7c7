// Names what a run mostly waits for.
#pragma once

#include "sim/profile/limit.hpp"

namespace tensim::profile {

// Whether these cycles are the part's own doing, rather than a wait for another part of the tile or
// for another tile.
bool is_own_time(Part part, StallReason reason);

// The part with the most time of its own. Empty if nothing ran.
std::optional<Bottleneck> find_bottleneck(const Stalls& stalls, const Load& busiest_path);

}  // namespace tensim::profile
