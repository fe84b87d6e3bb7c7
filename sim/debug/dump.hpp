// The files of --dump: the state of a chip between two cycles.
#pragma once

#include "sim/job/plan.hpp"

namespace tensim::debug {

// Both throw InputError.

// Before simulating: the folder is empty or can be made, so a dump replaces nothing.
void check_dump_folder(const std::filesystem::path& folder);
// It has no effect on the run. `moment` says when this is, and heads each tile's text.
void write_dump(const job::Plan& plan, Simulator& simulator, const std::string& moment,
                const std::filesystem::path& folder);

// Unlike job::read_buffer, this keeps the access from the checker.
job::Bytes peek_buffer(const job::Buffer& buffer, GridPoint place, Simulator& simulator);

}  // namespace tensim::debug
