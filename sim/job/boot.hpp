// Takes a chip from reset to the moment that a plan's cores start.
#pragma once

#include "sim/job/plan.hpp"

namespace tensim::job {

// The only step that takes simulated time, and only on Wormhole.
void store_reset_addresses(const Plan& plan, Simulator& simulator);

// Fills memory and releases the cores. Throws InputError if a tile refuses a write or the job is
// done already, and Fault for a register that is not modelled.
void start_cores(const Plan& plan, Simulator& simulator);

// The bits of the word that the condition looks at.
uint32_t masked_word(Simulator& simulator, const WordCondition& condition);

}  // namespace tensim::job
