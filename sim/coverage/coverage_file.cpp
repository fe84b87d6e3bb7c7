#include "sim/coverage/coverage_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "sim/coverage/bins.hpp"
#include "sim/input/files.hpp"
#include "sim/input/input_error.hpp"

namespace tensim::coverage {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr uint64_t kFormat = 1;
constexpr unsigned kMaxMebibytes = 16;

// These throw a std::domain_error that says what is wrong.
const Json& object_at(const Json& owner, const std::string& key) {
  if (!owner.contains(key) || !owner[key].is_object())
    throw std::domain_error(fmt::format("'{}' is missing or is not an object", key));
  return owner[key];
}

uint64_t count_at(const Json& owner, const std::string& key) {
  if (!owner.contains(key) || !owner[key].is_number_unsigned())
    throw std::domain_error(fmt::format("'{}' is missing or is not an integer from 0 up", key));
  return owner[key].get<uint64_t>();
}

Generation chip_called(const std::string& name) {
  for (const Generation chip : {Generation::blackhole, Generation::wormhole}) {
    if (chip_name(chip) == name) return chip;
  }
  throw std::domain_error(fmt::format("no chip is called '{}'", name));
}

Coverage coverage_in(const Json& chips) {
  Coverage coverage;
  for (const auto& chip : chips.items()) {
    const Json& groups = object_at(chips, chip.key());
    ChipCoverage& ours = coverage.chips[chip_called(chip.key())];
    ours.runs = count_at(groups, "runs");
    for (unsigned group = 0; group < kGroupNames.size(); ++group) {
      const Json& bins = object_at(groups, std::string(kGroupNames[group]));
      for (const auto& bin : bins.items()) ours.add(group, bin.key(), count_at(bins, bin.key()));
    }
  }
  return coverage;
}

std::set<fs::path> files_below(const fs::path& folder, const fs::path& output) {
  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const bool is_output = !output.empty() && identity_of(entry) == identity_of(output);
    if (entry.path().extension() == ".json" && !is_output) files.insert(entry);
  }
  if (files.empty()) throw InputError(display_path(folder) + " holds no *.json to merge");
  return files;
}

}  // namespace

Coverage read_coverage(const fs::path& file) {
  const std::string text = read_file(file, kMaxMebibytes);
  const auto refusal = [&file](std::string_view problem) {
    return InputError(fmt::format("{}: is not a coverage file: {}", display_path(file), problem));
  };
  try {
    const Json root = Json::parse(text);
    if (const uint64_t format = count_at(root, "format"); format != kFormat) {
      throw InputError(fmt::format("{}: has format {}, and this tensim reads only format {}",
                                   display_path(file), format, kFormat));
    }
    return coverage_in(object_at(root, "coverage"));
  } catch (const Json::exception& error) {
    const std::string_view problem = error.what();
    throw refusal(problem.substr(problem.find(' ') + 1));  // Without the library's tag.
  } catch (const std::domain_error& error) {
    throw refusal(error.what());
  }
}

// The holes are there too, as zeros.
void write_coverage(const fs::path& file, const Coverage& coverage) {
  Json chips = Json::object();
  for (const auto& [chip, ours] : coverage.chips) {
    Json& groups = chips[std::string(chip_name(chip))];
    groups["runs"] = ours.runs;
    const Plan plan = plan_for(chip);
    for (unsigned group = 0; group < plan.size(); ++group) {
      Json& bins = groups[std::string(kGroupNames[group])];
      for (const std::string& bin : plan[group]) bins[bin] = 0;
      for (const auto& [bin, count] : ours.hits[group]) bins[bin] = count;
    }
  }
  StagedFile(file, Json{{"format", kFormat}, {"coverage", chips}}.dump(1) + "\n").commit();
}

Coverage merge_files(std::span<const fs::path> inputs, const fs::path& output) {
  Coverage merged;
  std::set<fs::path> seen;
  for (const fs::path& input : inputs) {
    std::error_code missing;
    for (const fs::path& file :
         fs::is_directory(input, missing) ? files_below(input, output) : std::set{input}) {
      if (seen.insert(identity_of(file)).second) merged.merge(read_coverage(file));
    }
  }
  return merged;
}

}  // namespace tensim::coverage
