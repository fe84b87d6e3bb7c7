#include "models/common/fault.hpp"

#include <fmt/format.h>

namespace tensim {

std::string Fault::describe() const {
  std::string text =
      fmt::format("{}: {}", kind == Kind::undefined ? "undefined" : "not modelled", what());
  if (site) {
    text += fmt::format(" (tile {},{} {} pc {:#x} cycle {}: {})", site->tile.x, site->tile.y,
                        name_of(site->core), site->pc, site->cycle, site->instruction);
  }
  return text;
}

void throw_undefined(const std::string& what) { throw Fault(Fault::Kind::undefined, what); }

void throw_not_modelled(const std::string& feature) {
  throw Fault(Fault::Kind::not_modelled, feature);
}

}  // namespace tensim
