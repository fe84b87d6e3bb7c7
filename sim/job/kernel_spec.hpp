#pragma once

#include "sim/job/job.hpp"

namespace tensim::job {

// One item of a job's `kernels`. Throws InputError.
KernelSpec read_kernel(const YamlValue& value, const std::filesystem::path& folder,
                       const TileSet& usual_tiles);

}  // namespace tensim::job
