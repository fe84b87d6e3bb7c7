#include "sim/check/field_names.hpp"

#include <fmt/format.h>

#include <vector>

#include "sim/check/named_fields.hpp"

namespace tensim::check {
namespace {

// Of a repeated group, mostly only the first member has a name.
std::string names_in(Generation chip, bool per_thread, uint32_t word, uint32_t mask) {
  std::vector<std::string_view> names;
  for (const NamedField& named : kNamedFields) {
    const cfg::Field field = named.place.on(chip);
    if (named.per_thread != per_thread || field.word != word || (field.mask() & mask) == 0)
      continue;
    names.push_back(named.name);
    mask &= ~field.mask();
  }
  if (!names.empty()) return fmt::format("{}", fmt::join(names, ", "));
  return fmt::format("bits {:#x} of {}configuration word {}", mask, per_thread ? "thread " : "",
                     word);
}

}  // namespace

std::string field_names(Generation chip, uint32_t word, uint32_t mask) {
  return names_in(chip, false, word, mask);
}

std::string thread_field_names(Generation chip, uint32_t word, uint32_t mask) {
  return names_in(chip, true, word, mask);
}

}  // namespace tensim::check
