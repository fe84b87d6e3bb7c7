#pragma once

#include <cstdint>

namespace tensim {

// The unit in which L1 is read, written and cached.
inline constexpr uint32_t kLineBytes = 16;

}  // namespace tensim
