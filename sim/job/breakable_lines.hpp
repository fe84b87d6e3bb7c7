// Lets GDB stop at the lines of a kernel that begin with an inlined call, which most do.
#pragma once

#include <filesystem>
#include <string>

namespace tensim::job {

// Of the lines that share an address, GDB keeps only those of the last file, which is the callee's.
// This rewrites GCC's output so that, to GDB, a call's first instruction belongs to the caller.
std::string with_breakable_lines(const std::string& assembly, const std::filesystem::path& kernel,
                                 const std::filesystem::path& library);

}  // namespace tensim::job
