// Reads the profiler zones that a kernel logged in `tensim_zones`.
#pragma once

#include "sim/engine/simulator.hpp"
#include "sim/job/images.hpp"
#include "sim/job/report.hpp"

namespace tensim::job {

// Adds nothing for an ELF without that symbol. The kernel may have overwritten the log with junk.
void add_zones(const CoreImage& image, uint32_t l1_bytes, Simulator& simulator,
               TileProfile& profile);

}  // namespace tensim::job
