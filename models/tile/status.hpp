// What a tile tells about itself between cycles.
#pragma once

#include <array>
#include <string>

#include "models/common/fault.hpp"

namespace tensim {

struct UnitActivity {
  std::string unit;  // "trisc0", "thread1", "unpacker0", "matrix", "packer", ...
  Cycle busy_cycles = 0;
  bool operator==(const UnitActivity&) const = default;
};

struct CoreRegisters {
  uint32_t pc = 0;
  std::array<uint32_t, 32> x{};
};

// A core or a Tensix thread that cannot go on by itself.
struct Wait {
  std::string who;   // "trisc2" or "thread2"
  std::string what;  // "waits for semaphore 1 (value 0) to be above zero"
  Site site;
  // A core in an empty endless loop, or paused at ebreak: how kernels usually end.
  bool halted = false;
};

}  // namespace tensim
