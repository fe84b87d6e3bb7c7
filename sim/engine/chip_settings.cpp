#include "sim/engine/chip_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>

#include "sim/engine/chip_parameters.hpp"
#include "sim/input/input_error.hpp"
#include "sim/input/text.hpp"

namespace tensim {
namespace {

std::string key_of(const ChipParameter& parameter) {
  return fmt::format("{}{}{}", parameter.section, parameter.section.empty() ? "" : ".",
                     parameter.name);
}

// The others change where things are, and so what a kernel has to be built for.
bool sets_timing(const ChipParameter& parameter) {
  if (parameter.section.empty()) return parameter.name == "clock_mhz";
  const std::string key = key_of(parameter);
  return key != "noc.columns" && key != "noc.rows" && key != "dram.controllers";
}

std::string hint_for(const std::string& key, const std::vector<ChipParameter>& parameters) {
  const size_t dot = key.find('.');
  const std::string section = key.substr(0, dot);
  const std::string name = dot == std::string::npos ? key : key.substr(dot + 1);
  std::vector<std::string> namesakes;
  std::vector<std::string_view> in_section;
  std::vector<std::string_view> sections;
  for (const ChipParameter& parameter : parameters) {
    if (!sets_timing(parameter)) continue;
    if (parameter.name == name) namesakes.push_back(key_of(parameter));
    if (parameter.section.empty()) continue;
    if (parameter.section == section) in_section.push_back(parameter.name);
    if (std::ranges::count(sections, parameter.section) == 0) sections.push_back(parameter.section);
  }
  if (!in_section.empty()) return fmt::format("{} has {}", section, fmt::join(in_section, ", "));
  if (!namesakes.empty()) return fmt::format("did you mean {}?", fmt::join(namesakes, " or "));
  return fmt::format("a key is clock_mhz or SECTION.NAME, and the sections are {}",
                     fmt::join(sections, ", "));
}

ChipParameter timing_parameter(const std::string& key, ChipDescription& chip) {
  const std::vector<ChipParameter> parameters = parameters_of(chip);
  const auto found = std::ranges::find(parameters, key, key_of);
  if (found == parameters.end())
    throw InputError(
        fmt::format("no parameter is called '{}'; {}", key, hint_for(key, parameters)));
  if (!sets_timing(*found)) {
    throw InputError(
        fmt::format("'{}' is not a timing parameter; change it in a chip description", key));
  }
  return *found;
}

}  // namespace

ChipSetting parse_setting(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw InputError(fmt::format("'{}' needs the form KEY=VALUE, as in dram.latency=200", text));
  const std::string key = boost::trim_copy(lower_case(text.substr(0, equals)));
  const std::string value = boost::trim_copy(std::string(text.substr(equals + 1)));
  ChipDescription any{};
  const ChipParameter parameter = timing_parameter(key, any);
  const int64_t number = parse_integer(value).value_or(-1);
  if (number < parameter.least || number > parameter.greatest) {
    throw InputError(fmt::format("'{}' needs an integer from {} to {}, not '{}'", key,
                                 parameter.least, parameter.greatest, value));
  }
  if (number % parameter.multiple_of != 0) {
    throw InputError(
        fmt::format("'{}' needs a multiple of {}, not {}", key, parameter.multiple_of, number));
  }
  return {key, static_cast<uint32_t>(number)};
}

void apply_settings(std::span<const ChipSetting> settings, ChipDescription& chip) {
  for (const ChipSetting& setting : settings)
    *timing_parameter(setting.key, chip).value = setting.value;
}

}  // namespace tensim
