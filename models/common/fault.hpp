#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "models/common/types.hpp"

namespace tensim {

// An instruction at a moment. For a Tensix instruction, the core and PC are those that pushed it.
struct Site {
  GridPoint tile;
  CoreId core = CoreId::brisc;
  uint32_t pc = 0;
  Cycle cycle = 0;
  std::string instruction;
  uint32_t caller = 0;  // The core's call stack, as its CallTree numbers it.
};

// The simulated program did something that the model cannot carry on from.
class Fault : public std::runtime_error {
 public:
  enum class Kind { undefined, not_modelled };

  Fault(Kind kind, const std::string& message) : std::runtime_error(message), kind(kind) {}

  // The kind, the message and the site in one line.
  std::string describe() const;

  Kind kind;
  std::optional<Site> site;  // Empty for an access by the host.
};

// The ISA documentation leaves the outcome open.
[[noreturn]] void throw_undefined(const std::string& what);
// The hardware does this and tensim does not.
[[noreturn]] void throw_not_modelled(const std::string& feature);

}  // namespace tensim
