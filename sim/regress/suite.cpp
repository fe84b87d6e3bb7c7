#include "sim/regress/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "sim/input/files.hpp"
#include "sim/input/text.hpp"
#include "sim/job/digest.hpp"
#include "sim/regress/names.hpp"

namespace tensim::regress {
namespace {

namespace fs = std::filesystem;

// `above` holds the folders on the way here, to which a link may lead back.
void add_yaml_files(const fs::path& folder, std::set<fs::path> above, std::set<fs::path>& files) {
  if (!above.insert(identity_of(folder)).second) return;
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) throw InputError("cannot read " + display_path(folder) + ": " + error.message());
  for (const fs::directory_entry& entry : entries) {
    if (entry.path().filename().string().starts_with('.')) continue;
    const std::string extension = lower_case(entry.path().extension().string());
    if (entry.is_directory(error)) {
      const bool leads_up = is_within(identity_of(folder), identity_of(entry.path()));
      if (!leads_up) add_yaml_files(entry.path(), above, files);
    } else if (extension == ".yaml" || extension == ".yml") {
      files.insert(entry.path());
    }
  }
}

// Returns the innermost folder that holds them all.
fs::path find_files(const std::vector<std::string>& paths, std::set<fs::path>& files) {
  fs::path root;
  for (const std::string& text : paths) {
    std::error_code ignored;
    const bool is_folder = fs::is_directory(text, ignored);
    if (!is_folder) require_regular_file(text);
    const fs::path path = resolved(text);
    if (is_folder) {
      add_yaml_files(path, {}, files);
    } else {
      files.insert(path);
    }
    if (root.empty()) root = is_folder ? path : path.parent_path();
    while (!is_within(path, root)) root = root.parent_path();
  }
  return root;
}

// Generous, so that a job with a key missing or misspelt fails instead of being passed over.
bool is_meant_as_job(const YamlValue& root) {
  if (!root.is_mapping()) return root.is_empty();  // It may be all that is left of one.
  std::set<std::string> keys;
  for (const YamlValue& entry : root.entries()) keys.insert(lower_case(entry.key()));
  const auto has_any = [&keys](std::initializer_list<const char*> names) {
    return std::ranges::any_of(names, [&keys](const char* name) { return keys.contains(name); });
  };
  if (has_any({"kernels", "chip", "buffers", "circular_buffers", "regress"})) return true;
  return has_any({"format"}) && keys.size() > 1 &&
         !has_any({"base", "generation", "suppress", "baseline"});
}

// A baseline may be larger than any job.
bool starts_like_baseline(const fs::path& file) {
  constexpr size_t kHeadBytes = 1024;
  std::string head(kHeadBytes, '\0');
  if (std::error_code ignored; fs::is_regular_file(file, ignored)) {
    std::ifstream(file, std::ios::binary).read(head.data(), kHeadBytes);
  }
  return head.find("\nbaseline:") != std::string::npos;
}

struct Candidate {
  bool is_job = true;
  std::optional<job::JobFile> job;  // None if it is broken.
};

Candidate examine(const fs::path& file) {
  Candidate candidate;
  try {
    const YamlValue root = YamlValue::load(file);
    candidate.is_job = is_meant_as_job(root);
    if (candidate.is_job) candidate.job.emplace(file, root);
  } catch (const InputError&) {
    candidate.is_job = !starts_like_baseline(file);
  }
  return candidate;
}

bool is_selected(const std::string& name, const Options& options) {
  const auto fits = [&name](const std::string& part) {
    return fits_pattern("*" + part + "*", name);
  };
  return (options.filters.empty() || std::ranges::any_of(options.filters, fits)) &&
         std::ranges::none_of(options.exclusions, fits);
}

// What --chip makes of one point: a case for each chip, or if it has a chip, that or nothing.
std::vector<std::optional<std::string>> chips_for(const job::Point& point, const Options& options) {
  if (options.chips.empty()) return {std::nullopt};
  if (!point.contains(job::kChipParameter)) return {options.chips.begin(), options.chips.end()};
  for (const std::string& chip : options.chips) {
    if (job::agrees_with(point, {{job::kChipParameter, fs::path(chip).filename()}})) {
      return {std::nullopt};
    }
  }
  return {};
}

void add_cases(const job::JobFile& job, const Case& blank, const Options& options,
               std::vector<Case>& cases) {
  for (const job::Point& point : job.matrix().points()) {
    for (const std::optional<std::string>& chip : chips_for(point, options)) {
      job::Point all = point;
      if (chip) all[job::kChipParameter] = fs::path(*chip).filename();
      const std::string parameters = encoded(job::point_text(all));
      Case each{case_name(blank.name, parameters), blank.job, point, chip, parameters};
      if (!job::agrees_with(all, options.point) || !is_selected(each.name, options)) continue;
      try {
        each.settings = job.regress_settings(point);
      } catch (const InputError&) {
        // The case's run will meet the same error, and report it.
      }
      cases.push_back(std::move(each));
    }
  }
}

std::string digest_of_flags(const Options& options) {
  return job::digest(fmt::format("{}\n{}\n{}\n{}", options.version, options.max_cycles.value_or(0),
                                 fs::path(options.suppressions).filename().string(),
                                 fmt::join(options.run_flags, "\n")));
}

}  // namespace

Suite find_suite(const Options& options) {
  std::set<fs::path> files;
  const fs::path root = find_files(options.paths, files);
  Suite suite;
  std::string digests = digest_of_flags(options);
  for (const fs::path& file : files) {
    const Case blank{encoded(file.lexically_relative(root).string()), file};
    const Candidate candidate = examine(file);
    if (!candidate.is_job) {
      suite.other_files.push_back(blank.name);
      continue;
    }
    suite.jobs.push_back(file);
    if (candidate.job) {
      add_cases(*candidate.job, blank, options, suite.cases);
      digests += job::digest(read_file(file, YamlLimits().mebibytes));
    } else if (is_selected(blank.name, options)) {
      suite.cases.push_back(blank);
    }
    if (suite.cases.size() > kMaxCases) {
      throw InputError(fmt::format("with {}, the suite has more than the limit of {} cases",
                                   display_path(file), kMaxCases));
    }
  }
  if (suite.jobs.empty()) {
    throw InputError(fmt::format("there is no job in {}; a job is a .yaml file with 'kernels'",
                                 fmt::join(options.paths, ", ")));
  }
  if (suite.cases.empty()) {
    throw InputError("--filter, --exclude, --case and --chip leave no case; --list shows them all");
  }
  for (const Case& each : suite.cases) digests += each.name + "\n";
  suite.digest = job::digest(digests);
  return suite;
}

bool CaseCensus::exists(const fs::path& job, job::Point point) {
  if (job != job_) {
    job_ = job;
    points_.emplace();
    std::error_code error;
    if (!fs::exists(job, error) && !error) return false;
    const Candidate candidate = examine(job);
    if (candidate.job) {
      points_->insert(candidate.job->matrix().points().begin(),
                      candidate.job->matrix().points().end());
    } else if (candidate.is_job) {
      points_.reset();
    }
  }
  if (!points_ || points_->contains(point)) return true;
  point.erase(job::kChipParameter);  // It may have come from --chip.
  return points_->contains(point);
}

}  // namespace tensim::regress
