// Something wrong that a run came upon: a race, undefined behaviour or a hang.
#pragma once

#include <string>
#include <vector>

#include "models/common/fault.hpp"

namespace tensim {

struct SourceFrame {
  std::string file;  // Empty without debug information.
  unsigned line = 0;
  std::string function;  // Without its parameters. Empty if unknown.

  std::string place() const { return file + ":" + std::to_string(line); }
  bool operator==(const SourceFrame&) const = default;
};

struct Access {
  Site site;
  std::string role = {};  // Its part in the finding: "thread2 waits for semaphore 1".
  // The user's line, and then the calls that lead from there to the instruction. Whoever has the
  // ELFs fills this in.
  std::vector<SourceFrame> source = {};
  std::vector<SourceFrame> callers =
      {};  // The user's calls that lead to that line, innermost first.
  // In a hang: who could end this wait, if that is known; or that it is no wait, but what last
  // touched the thing waited for.
  std::string needs = {};
  bool is_history = false;
};

enum class Severity { error, warning };

struct Finding {
  std::string kind;
  Severity severity = Severity::error;
  std::string message;
  std::vector<Access> accesses;
  std::string subject = {};  // What is at stake: a field's name, "DEST rows 0-15", "semaphore 1".
  std::string fix = {};      // The wait that would order the accesses.
  uint64_t count = 1;        // How often it happened. The accesses are those of the first time.
  std::vector<std::string> causes = {};  // Of a hang, the likeliest first.
};

// How many findings one rule of a suppressions file has silenced.
struct SuppressionUse {
  std::string rule;  // "file:line"
  uint64_t findings = 0;
};

}  // namespace tensim
