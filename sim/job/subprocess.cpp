#include "sim/job/subprocess.hpp"

// Boost.Process 1.74 relies on these being included first.
#include <algorithm>
#include <utility>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>

#include "sim/input/input_error.hpp"

namespace tensim::job {

namespace process = boost::process;

std::optional<std::filesystem::path> find_on_path(const std::string& program) {
  const std::string found = process::search_path(program).string();
  if (found.empty()) return std::nullopt;
  return found;
}

bool run_program(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                 const std::filesystem::path& log) {
  std::filesystem::remove(log);  // Boost.Process does not truncate.
  try {
    process::child child(process::exe = program.string(), process::args = arguments,
                         process::std_in = process::null,
                         (process::std_out & process::std_err) = log.string());
    child.wait();
    return child.exit_code() == 0;
  } catch (const process::process_error& error) {
    throw InputError("cannot run " + program.string() + ": " + error.code().message());
  }
}

}  // namespace tensim::job
