// The shape of a data tile: four square faces.
#pragma once

#include <stdint.h>

namespace tensim::isa {

inline constexpr uint32_t kTileSide = 32;
inline constexpr uint32_t kFaceSide = kTileSide / 2;

}  // namespace tensim::isa
