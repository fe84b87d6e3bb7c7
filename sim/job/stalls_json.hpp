#pragma once

#include <nlohmann/json_fwd.hpp>

#include "sim/profile/stalls.hpp"

namespace tensim {

// A report's `stalls`, which docs/stalls.md describes.
nlohmann::ordered_json stalls_json(const profile::Stalls& stalls);

}  // namespace tensim
