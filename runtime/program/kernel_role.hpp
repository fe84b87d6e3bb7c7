#pragma once

#include <cstdint>

namespace tensim::runtime {

// A reader runs on NCRISC, a writer on BRISC, and a compute kernel on the three TRISCs.
enum class KernelRole : uint8_t { reader, writer, compute };

enum class MathFidelity : uint8_t { LoFi, HiFi2, HiFi3, HiFi4 };

}  // namespace tensim::runtime
