#pragma once

namespace CLI {
class App;
}

namespace tensim::cli {

inline constexpr const char* kRegressHelp = "Run folders of jobs, and compare them with a baseline";

// Takes the program's whole command line, and returns the exit status. `run` parses the flags of
// `tensim run`.
int regress_command(int argc, char** argv, CLI::App& run);

}  // namespace tensim::cli
