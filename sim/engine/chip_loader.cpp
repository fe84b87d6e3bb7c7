#include "sim/engine/chip_loader.hpp"

#include <yaml-cpp/yaml.h>

#include "sim/engine/built_in_chips.hpp"
#include "sim/engine/chip_parameters.hpp"
#include "sim/input/input_error.hpp"

namespace tensim {
namespace {

ChipDescription parse(const YAML::Node& root, ChipDescription chip = {}) {
  chip.generation = root["generation"].as<std::string>() == "wormhole" ? Generation::wormhole
                                                                       : Generation::blackhole;
  chip.name = root["name"].as<std::string>();
  chip.tensix_columns = root["tensix_columns"].as<std::vector<unsigned>>();
  chip.tensix_rows = root["tensix_rows"].as<std::vector<unsigned>>();
  for (const ChipParameter& parameter : parameters_of(chip)) {
    const YAML::Node section =
        parameter.section.empty() ? root : root[std::string(parameter.section)];
    *parameter.value = section[std::string(parameter.name)].as<uint32_t>(*parameter.value);
  }
  return chip;
}

}  // namespace

std::optional<ChipDescription> built_in_chip(std::string_view name) {
  const ChipDescription blackhole = parse(YAML::Load(std::string(kBlackholeYaml)));
  if (name == "blackhole") return blackhole;
  if (name == "wormhole") return parse(YAML::Load(std::string(kWormholeYaml)), blackhole);
  return std::nullopt;
}

ChipDescription load_chip(const std::filesystem::path& file) {
  try {
    return parse(YAML::LoadFile(file));
  } catch (const YAML::Exception& error) {
    throw InputError(file, error.mark.line + 1, error.msg);
  }
}

}  // namespace tensim
