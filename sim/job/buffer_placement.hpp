// Finds each buffer its memory and its address.
#pragma once

#include "sim/job/plan.hpp"

namespace tensim::job {

// All throw InputError.

// Reads the files. `usual_tiles` are those of a buffer that names no place.
std::vector<Buffer> load_buffers(const Job& job, const ChipDescription& chip,
                                 const std::vector<GridPoint>& usual_tiles);
// Call it when everything else has claimed its part of L1.
void place_buffers(Plan& plan);

// The banks of buffers that are interleaved in L1.
std::vector<GridPoint> l1_banks_among(std::vector<GridPoint> kernel_tiles);

// Claims the first place that is free on all these tiles and suits reads from DRAM.
uint32_t claim_in_l1(RegionMap::Region region, const std::vector<GridPoint>& places, Plan& plan);

}  // namespace tensim::job
