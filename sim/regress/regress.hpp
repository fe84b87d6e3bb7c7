#pragma once

#include "sim/regress/options.hpp"

namespace tensim::regress {

// Returns the exit status: 0 if every case passed, and otherwise 1. Throws InputError. If a signal
// stops the run, it ends the process too, once the results so far are written.
int run(const Options& options);

}  // namespace tensim::regress
