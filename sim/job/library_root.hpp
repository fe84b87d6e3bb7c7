// Finds the device library from inside a program or module that may lie anywhere.
#pragma once

#include <filesystem>

namespace tensim::job {

// For work on llk/ itself: a folder with another copy of it, from which all kernels are compiled.
inline constexpr const char* kEditedLibrary = "TENSIM_LIBRARY_ROOT";

// The folder that holds llk/ and models/isa/. It is the one that kEditedLibrary names; or else the
// one that the program was built against, while that exists; or else the nearest share/tensim above
// the program or module. Throws InputError if there is none.
std::filesystem::path library_root();

// Built-in kernels name their sources under a stand-in for that folder. Other paths do not change.
std::filesystem::path with_library_root(const std::filesystem::path& source);

}  // namespace tensim::job
