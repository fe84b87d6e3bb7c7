// Every configuration field, with its name.
#pragma once

#include <string_view>

#include "models/isa/config_fields.hpp"

namespace tensim {

struct NamedField {
  std::string_view name;
  bool per_thread;
  cfg::Name place;
};

inline constexpr NamedField kNamedFields[] = {
#define FIELD(name, ...) {#name, false, {__VA_ARGS__}},
#define THREAD_FIELD(name, ...) {#name, true, {__VA_ARGS__}},
#include "models/isa/config_fields.def"
#undef THREAD_FIELD
#undef FIELD
};

}  // namespace tensim
