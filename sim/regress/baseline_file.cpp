#include "sim/regress/baseline_file.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <iomanip>
#include <sstream>

#include "sim/input/files.hpp"
#include "sim/input/text.hpp"
#include "sim/job/matrix.hpp"
#include "sim/regress/case_folder.hpp"
#include "sim/regress/names.hpp"

namespace tensim::regress {
namespace {

namespace fs = std::filesystem;

constexpr int kBaselineFormat = 1;
// A line has more than 16 bytes, so the size is the only limit.
constexpr YamlLimits kBaselineLimits{.mebibytes = 32, .items = 2 << 20};

BaselineKey key_in(const YamlRecord& record) {
  const YamlValue job = record.get("job");
  if (job.text().empty()) job.fail("needs a value");
  const std::optional<YamlValue> point = record.find("case");
  const std::string text = point ? decoded(point->text()) : "";
  return {encoded(fs::path(decoded(job.text())).lexically_normal().string()),
          encoded(job::point_text(job.origin().blame([&] { return job::parse_point(text); })))};
}

BaselineEntry entry_in(const YamlRecord& record) {
  BaselineEntry entry{static_cast<uint64_t>(record.get("cycles").integer(0, INT64_MAX)), {}};
  for (const YamlValue& output : record.get("outputs").entries()) {
    if (!is_identifier(output.key())) output.fail("is not the name of a buffer");
    if (!is_short_digest(entry.outputs[output.key()] = lower_case(output.text()))) {
      output.fail(
          fmt::format("needs {} hexadecimal digits, not '{}'", kDigestDigits, output.text()));
    }
  }
  return entry;
}

std::string text_of(const Baseline& baseline) {
  std::ostringstream text;
  text << "# Written by tensim regress --update-baseline, which keeps no other comment.\n"
       << "format: " << kBaselineFormat << "\nbaseline:\n";
  for (const auto& [key, entry] : baseline) {
    text << "  - {job: " << std::quoted(key.job);
    if (!key.parameters.empty()) text << ", case: " << std::quoted(key.parameters);
    text << ", cycles: " << entry.cycles << ", outputs: {";
    for (const char* separator = ""; const auto& [buffer, digest] : entry.outputs) {
      text << std::exchange(separator, ", ") << std::quoted(buffer) << ": " << std::quoted(digest);
    }
    text << "}}\n";
  }
  return text.str();
}

}  // namespace

bool is_short_digest(std::string_view text) {
  return text.size() == kDigestDigits &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

Baseline read_baseline(const fs::path& file) {
  const YamlValue root = YamlValue::load(file, kBaselineLimits);
  require_format(root, "baseline", kBaselineFormat);
  Baseline baseline;
  for (const YamlValue& item : YamlRecord(root, {"format", "baseline"}).get("baseline").items()) {
    const YamlRecord record(item, {"job", "case", "cycles", "outputs"});
    const BaselineKey key = key_in(record);
    if (!baseline.emplace(key, entry_in(record)).second) {
      item.origin().fail(case_name(key.job, key.parameters) + " is listed twice");
    }
  }
  return baseline;
}

void change_baseline(const fs::path& file, const std::function<void(Baseline&)>& change) {
  const FolderLock lock(identity_of(file).parent_path());  // The file itself gets replaced.
  lock.take();
  const bool exists = fs::exists(file);
  const Baseline before = exists ? read_baseline(file) : Baseline();
  Baseline after = before;
  change(after);
  if (exists && after == before) return;

  std::string text = text_of(after);
  if (exists && read_file(file, kBaselineLimits.mebibytes).ends_with("\r\n")) {
    boost::replace_all(text, "\n", "\r\n");  // Or every line would differ.
  }
  if (text.size() > size_t{kBaselineLimits.mebibytes} << 20) {
    throw InputError(fmt::format("{} would be larger than the limit of {} MiB; split the suite",
                                 display_path(file), kBaselineLimits.mebibytes));
  }
  StagedFile staged(file, text);
  staged.sync();
  staged.commit();
}

}  // namespace tensim::regress
