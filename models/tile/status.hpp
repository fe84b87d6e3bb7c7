// What a tile tells about itself between cycles.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "models/common/fault.hpp"
#include "models/common/stall.hpp"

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

// A word as a core or a unit of the tile addresses it: L1, a register, a semaphore or a mailbox.
struct WordValue {
  uint32_t address = 0;
  uint32_t value = 0;
};

// A core, a Tensix thread or an unpacker that cannot go on by itself.
struct Wait {
  std::string who;   // "trisc2" or "thread2"
  std::string what;  // "waits for semaphore 1 (value 0) to be above zero"
  Site site;
  // A core in an empty endless loop, or paused at ebreak: how kernels usually end.
  bool halted = false;
  StallReason reason = StallReason::none;  // None for a core that polls, runs or has halted.
  std::optional<WordValue> word = {};      // What it polls, or is held up at.
  std::optional<unsigned> holder = {};     // The thread that has the mutex.
  std::optional<Site> behind = {};         // The latched wait instruction that blocks it.
};

// A semaphore's last post and last get.
struct SemaphoreHistory {
  std::optional<Site> post;
  std::optional<Site> get;
  uint64_t posts = 0;
  uint64_t gets = 0;
};

}  // namespace tensim
