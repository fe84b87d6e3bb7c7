// Runs a suite's shards as a Slurm job array. The nodes must see the same files at the same paths.
#pragma once

#include "sim/regress/signals.hpp"
#include "sim/regress/summary.hpp"

namespace tensim::regress {

// `blank` describes the suite, and has no results yet. Throws InputError if nothing was submitted.
Summary run_on_slurm(Summary blank, const Options& options, Signals& signals);

}  // namespace tensim::regress
