// A file of findings that are known, and should be left out. docs/suppressions.md describes it.
#pragma once

#include <filesystem>
#include <optional>

#include "sim/engine/finding.hpp"
#include "sim/input/origin.hpp"

namespace tensim::explain {

class Suppressions {
 public:
  Suppressions() = default;
  // No rules for an empty path. Throws InputError.
  explicit Suppressions(const std::filesystem::path& file);

  // Removes the checker's findings that match a rule, so their sources must have been located.
  // Returns an entry for each rule.
  std::vector<SuppressionUse> apply(std::vector<Finding>& findings) const;

 private:
  // What is empty matches anything.
  struct Rule {
    Origin origin;
    std::string kind;
    std::string file;
    std::string function;
    std::string field;
    std::string message;
    std::optional<unsigned> line = {};
    std::optional<uint32_t> pc = {};

    bool matches(const Finding& finding) const;
    bool matches(const Access& access) const;
  };

  std::vector<Rule> rules_;
};

}  // namespace tensim::explain
