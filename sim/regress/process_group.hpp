#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tensim::regress {

// A program and all that it starts. None of them outlives this object, or this process, however
// that ends. Boost.Process's groups do not give the second.
class ProcessGroup {
 public:
  struct Launch {
    std::vector<std::string> command;  // The program's path comes first.
    std::filesystem::path log;         // For all that it prints.
    std::filesystem::path working_folder = {};
    std::filesystem::path temporary_folder = {};
  };

  explicit ProcessGroup(const Launch& launch);  // Throws std::system_error.
  ~ProcessGroup() { end(); }
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;

  bool has_ended() const;  // The program itself.
  // Kills whatever is left, and returns the program's status as waitpid gives it.
  int end();

 private:
  pid_t leader_ = 0;
  int lifeline_ = -1;
  std::optional<int> status_;
};

// Text of any length, shortened to its start and its end, and printable. Empty if there is none.
std::string read_log(const std::filesystem::path& log);

}  // namespace tensim::regress
