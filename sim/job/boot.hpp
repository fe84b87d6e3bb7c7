// Takes a chip from reset to the moment that a plan's cores start.
#pragma once

#include "sim/job/plan.hpp"

namespace tensim::job {

// What reset_address_program() gives for a tile.
struct BootProgram {
  GridPoint tile;
  std::vector<uint32_t> words;
};

// Runs each on its tile's brisc, which must be in reset, and leaves no trace of it in L1.
void run_boot_programs(const std::vector<BootProgram>& programs, Simulator& simulator);

// The only step that takes simulated time, and only on Wormhole.
void store_reset_addresses(const Plan& plan, Simulator& simulator);

// Fills memory and releases the cores. Throws InputError if a tile refuses a write or the job is
// done already, and Fault for a register that is not modelled.
void start_cores(const Plan& plan, Simulator& simulator);

// The bits of the word that the condition looks at.
uint32_t masked_word(Simulator& simulator, const WordCondition& condition);

}  // namespace tensim::job
