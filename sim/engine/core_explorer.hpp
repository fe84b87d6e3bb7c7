// Works out what a core can do from here on, without running it.
#pragma once

#include <optional>
#include <vector>

#include "models/tile/status.hpp"
#include "sim/engine/possible_words.hpp"

namespace tensim {

// A loop that a core cannot leave.
struct EndlessLoop {
  // The load whose value keeps it there, if there is one.
  struct Poll {
    Site site;
    WordValue word;
    bool of_csr = false;  // Then the address is its number.
  };
  std::optional<Poll> poll;
};

// Follows every path of a running core, through every value that `words` allows, and adds what the
// core may store. Empty if some path might do more than read, write L1 and copy over the NoC.
std::optional<EndlessLoop> confine(Chip& chip, GridPoint place, CoreId core, PossibleWords& words);

// A write that another core or thread could be waiting for.
struct Signal {
  Site site;
  std::optional<GridPoint> target;  // Empty for a multicast.
  uint64_t address = 0;
  uint32_t bytes = 4;
  bool takes = false;  // It gets a semaphore.
};

// What a Tensix instruction does to semaphores and registers.
std::vector<Signal> signals_of(uint32_t instruction, const Site& site);

// Some of what a core would go on to do if its waits were met. A guess, good for explanations only.
std::vector<Signal> foresee(Chip& chip, GridPoint place, CoreId core);

}  // namespace tensim
