// Finds each buffer its memory and its address.
#pragma once

#include "sim/job/plan.hpp"

namespace tensim::job {

// Both throw InputError.

// Reads the files. `usual_tiles` are those of a buffer that names no place.
std::vector<Buffer> load_buffers(const Job& job, const ChipDescription& chip,
                                 const std::vector<GridPoint>& usual_tiles);
// Call it when everything else has claimed its part of L1.
void place_buffers(Plan& plan);

}  // namespace tensim::job
