#include "sim/regress/commands.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/files.hpp"
#include "sim/input/text.hpp"

namespace tensim::regress {
namespace {

namespace fs = std::filesystem;

using Words = std::vector<std::string>;
using PathForm = std::string (*)(const fs::path&);

std::string as_absolute(const fs::path& path) { return fs::absolute(path); }

std::string as_typed(const fs::path& path) {
  const std::string text = display_path(path);
  return text.starts_with('-') ? "./" + text : text;
}

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

std::string shell_text(const Words& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + quoted_for_shell(word);
  return text;
}

Words selection_of(const Case& each, PathForm form) {
  Words words = {form(each.job)};
  if (!each.point.empty()) append(words, {"--case", job::point_text(each.point)});
  if (each.chip) {
    const bool is_built_in = *each.chip == "blackhole" || *each.chip == "wormhole";
    append(words, {"--chip", is_built_in ? *each.chip : form(*each.chip)});
  }
  return words;
}

Words run_arguments(const Case& each, const Options& options, PathForm form) {
  Words words = selection_of(each, form);
  if (const auto limit = each.settings.max_cycles ? each.settings.max_cycles : options.max_cycles) {
    append(words, {"--max-cycles", std::to_string(*limit)});
  }
  if (const fs::path file = each.settings.suppressions.value_or(options.suppressions);
      !file.empty()) {
    append(words, {"--suppressions", form(file)});
  }
  append(words, each.settings.flags);
  append(words, options.run_flags);
  return words;
}

std::string with_flags_of_cases(Words words, const Options& options) {
  if (options.timeout) append(words, {"--timeout", fmt::format("{}", *options.timeout)});
  if (options.max_cycles) append(words, {"--max-cycles", std::to_string(*options.max_cycles)});
  if (!options.suppressions.empty()) {
    append(words, {"--suppressions", as_typed(options.suppressions)});
  }
  if (!options.run_flags.empty()) words.emplace_back("--");
  append(words, options.run_flags);
  return shell_text(words);
}

bool saves_files(const Case& each) {
  try {
    return std::ranges::any_of(job::read_job(each.job, each.point).buffers,
                               [](const job::BufferSpec& spec) { return spec.save.has_value(); });
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

double timeout_of(const Case& each, const Options& options) {
  return each.settings.timeout.value_or(options.timeout.value_or(kDefaultTimeoutSeconds));
}

Words child_command(const Case& each, const Options& options) {
  Words words = {options.executable, "run", "--save-to", "saved", "--report", kReportFile};
  if (!options.coverage.empty()) append(words, {"--coverage", kCoverageFile});
  append(words, run_arguments(each, options, as_absolute));
  return words;
}

std::string run_command(const Case& each, const Options& options, const fs::path& folder) {
  Words words = {options.program, "run"};
  append(words, run_arguments(each, options, as_typed));
  // The place that the job names may not be writable, which would be another failure.
  if (saves_files(each)) append(words, {"--save-to", as_typed(folder / "saved")});
  return shell_text(words);
}

std::string regress_arguments(const Case& each, const Options& options) {
  return with_flags_of_cases(selection_of(each, as_typed), options);
}

std::string regress_arguments(const Options& options) {
  Words words;
  for (const std::string& path : options.paths) words.push_back(as_typed(path));
  for (const std::string& chip : options.chips) words.push_back("--chip=" + chip);
  for (const std::string& part : options.filters) words.push_back("--filter=" + part);
  for (const std::string& part : options.exclusions) words.push_back("--exclude=" + part);
  if (!options.point.empty()) append(words, {"--case", job::point_text(options.point)});
  return with_flags_of_cases(words, options);
}

std::string regress_command(const Options& options, const Words& flags,
                            const std::string& arguments) {
  Words words = {options.program, "regress"};
  append(words, flags);
  return shell_text(words) + " " + arguments;
}

}  // namespace tensim::regress
