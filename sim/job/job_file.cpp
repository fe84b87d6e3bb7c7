#include "sim/job/job_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/input/text.hpp"
#include "sim/job/job_values.hpp"

namespace tensim::job {
namespace {

constexpr int kJobFormat = 1;
constexpr size_t kMaxFlagBytes = 4096;

YamlRecord top_level_of_job(const YamlValue& root) {
  require_format(root, "job", kJobFormat);
  return {root,
          {"format", "chip", "tile", "kernels", "arguments", "common_arguments", "buffers",
           "circular_buffers", "semaphores", "start", "done", "matrix", "regress"}};
}

// A broken job never counts as a success.
std::string_view read_expectation(const YamlValue& value) {
  std::vector<std::string_view> names(kStatusNames.begin(), kStatusNames.end());
  std::erase(names, "bad-input");
  return names[value.choice(names)];
}

std::vector<std::string> read_run_flags(const YamlValue& list) {
  std::vector<std::string> flags;
  size_t bytes = 0;
  for (const YamlValue& item : list.items()) {
    const std::string& word = flags.emplace_back(item.text());
    if (word.starts_with("--") && word.find(' ') < word.find('=')) {
      item.fail("needs a list with an item for each word, such as [--jitter, 7]");
    }
    bytes += word.size() + 1;
    if (bytes > kMaxFlagBytes) list.fail(fmt::format("has more than {} bytes", kMaxFlagBytes));
  }
  list.origin().blame([&flags] { check_flags_of_case(flags); });
  return flags;
}

}  // namespace

double parse_timeout(const std::string& seconds) {
  constexpr int kMaxSeconds = 1'000'000;
  const double number = parse_real(seconds).value_or(0);
  if (number > 0 && number <= kMaxSeconds) return number;
  throw InputError(fmt::format("a timeout is a number of seconds above 0 and up to {}, not '{}'",
                               kMaxSeconds, seconds));
}

void check_flags_of_case(const std::vector<std::string>& words) {
  constexpr std::array kOwnFlags = {"--case", "--chip", "--coverage", "--max-cycles",
                                    "--suppressions"};
  constexpr std::array kBarredFlags = {"--gdb", "--help", "-h", "--report", "--save-to"};
  for (std::string previous; const std::string& word : words) {
    const size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
    const std::string flag = word.substr(0, equals);
    if (std::ranges::count(kOwnFlags, flag) != 0) {
      throw InputError(flag + " is a flag of 'tensim regress' itself, and goes before any --");
    }
    if (std::ranges::count(kBarredFlags, flag) != 0) {
      throw InputError(flag + " cannot be given to the cases of a regression");
    }
    // Its value names a source line, and no output.
    if (std::exchange(previous, word) == "--dump-at" || flag == "--dump-at") continue;
    const std::filesystem::path value =
        equals == std::string::npos ? word : word.substr(equals + 1);
    if (value.is_absolute() || std::count(value.begin(), value.end(), "..") != 0) {
      throw InputError(fmt::format(
          "every case would write {}; give a plain name, and each gets one in its own folder",
          value.string()));
    }
  }
}

JobFile::JobFile(const std::filesystem::path& file) : JobFile(file, YamlValue::load(file)) {}

JobFile::JobFile(const std::filesystem::path& file, const YamlValue& root)
    : folder_(std::filesystem::absolute(file).parent_path()),
      root_(root),
      keys_(top_level_of_job(root)) {
  const std::optional<YamlValue> matrix = keys_.find("matrix");
  if (!matrix) return;
  matrix_ = Matrix(*matrix);
  matrix_.check_uses(root.with({}).check_expansion());
}

// Without a matrix, $( is plain text.
YamlValue JobFile::filled_in(const YamlValue& value, const Point& point) const {
  if (point.empty()) return value;
  YamlValue filled = value.with(matrix_.references_at(point));
  filled.check_expansion();
  return filled;
}

YamlRecord JobFile::at(const Point& point) const {
  return top_level_of_job(filled_in(root_, point));
}

YamlValue JobFile::chip_at(const Point& point) const {
  if (matrix_.has(kChipParameter)) return matrix_.references_at(point).at(kChipParameter);
  return filled_in(keys_.get("chip"), point);
}

RegressSettings JobFile::regress_settings(const Point& point) const {
  RegressSettings settings;
  const std::optional<YamlValue> section = keys_.find("regress");
  if (!section) return settings;
  const YamlRecord record(filled_in(*section, point),
                          {"expect", "timeout", "max_cycles", "suppressions", "flags"});
  if (const auto expect = record.find("expect")) settings.expect = read_expectation(*expect);
  if (const auto timeout = record.find("timeout")) {
    const std::string text = timeout->text();
    settings.timeout = timeout->origin().blame([&text] { return parse_timeout(text); });
  }
  if (const auto limit = record.find("max_cycles")) {
    settings.max_cycles = limit->integer(1, INT64_MAX);
  }
  if (const auto file = record.find("suppressions")) {
    settings.suppressions = read_path(*file, folder_).path;
  }
  if (const auto flags = record.find("flags")) settings.flags = read_run_flags(*flags);
  return settings;
}

}  // namespace tensim::job
