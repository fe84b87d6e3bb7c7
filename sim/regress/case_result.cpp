#include "sim/regress/case_result.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <boost/algorithm/string/replace.hpp>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "sim/input/files.hpp"
#include "sim/job/report.hpp"
#include "sim/regress/baseline_file.hpp"
#include "sim/regress/commands.hpp"
#include "sim/regress/names.hpp"
#include "sim/regress/process_group.hpp"

namespace tensim::regress {
namespace {

namespace fs = std::filesystem;

std::string first_problem_in(const nlohmann::ordered_json& report) {
  for (const auto& finding : report.at("findings")) {
    if (finding.at("severity") == "error") return finding.at("message");
  }
  if (const auto& mismatches = report.at("mismatches"); !mismatches.empty()) {
    return fmt::format("{} of {} values in '{}' are wrong",
                       mismatches[0].at("wrong_values").get<uint64_t>(),
                       mismatches[0].at("compared_values").get<uint64_t>(),
                       mismatches[0].at("buffer").get<std::string>());
  }
  return report.at("passed") == true ? "" : "runs with jitter end differently";
}

// Returns whether there is one.
bool take_report(const fs::path& file, Result& result) {
  try {
    const auto report = nlohmann::ordered_json::parse(std::ifstream(file));
    result.message = printable(first_problem_in(report));
    result.cycles = report.at("cycles").get<uint64_t>();
    for (const auto& output : report.at("outputs").items()) {
      result.outputs[output.key()] = output.value().get<std::string>().substr(0, kDigestDigits);
    }
    return true;
  } catch (const nlohmann::json::exception&) {
    return false;
  }
}

// Warnings may come first. A mistake in the flags has no prefix.
std::string error_in(const std::string& log) {
  constexpr std::string_view kPrefix = "\nerror: ";
  const size_t found = ("\n" + log).find(kPrefix);
  return found == std::string::npos ? log : log.substr(found + kPrefix.size() - 1);
}

void take_ending(int status, const fs::path& report, Result& result) {
  const size_t code = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) {
    result.outcome = kCrash;
    result.message =
        fmt::format("ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  } else if (code == kExitBadInput) {
    result.outcome = job::kStatusNames[code];
    result.message = error_in(result.log);
  } else if (code < job::kStatusNames.size() && take_report(report, result)) {
    result.outcome = job::kStatusNames[code];
  } else {
    result.outcome = kCrash;
    result.message = fmt::format("ended with status {}, and without a report", code);
  }
}

// A case runs in its own folder, so it names the user's files in full.
void shorten_paths(std::string& text) {
  if (const fs::path here = fs::current_path(); here != here.root_path()) {
    boost::replace_all(text, " " + printable(here.string()) + "/", " ");
  }
}

}  // namespace

Result result_without_run(const Case& each, const Options& options) {
  const std::string arguments = regress_arguments(each, options);
  return {.name = each.name,
          .outcome = kNotRun,
          .expected = std::string(each.settings.expect),
          .message = "the regression was interrupted",
          .command = regress_command(options, {}, arguments),
          .job = encoded(display_path(each.job)),
          .parameters = each.parameters,
          .arguments = arguments};
}

Result result_of_run(const Case& each, const Options& options, const CaseFolder& folder,
                     std::optional<int> status) {
  Result result = result_without_run(each, options);
  result.folder = encoded(display_path(folder.path()));
  result.log = read_log(folder.log());
  shorten_paths(result.log);
  std::string prefix;
  if (status) {
    take_ending(*status, folder.path() / kReportFile, result);
  } else {
    result.outcome = kTimeout;
    result.message = fmt::format("still running after {} s", timeout_of(each, options));
    prefix = fmt::format("timeout {} ", timeout_of(each, options));
  }
  result.message = result.message.substr(0, result.message.find('\n'));

  result.passed = result.outcome == result.expected;
  if (result.passed) {
    result.command.clear();
    result.log.clear();
    return result;
  }
  if (result.expected != kPass) {
    result.message = fmt::format("the job expects '{}'{}{}", result.expected,
                                 result.message.empty() ? "" : "; ", result.message);
  }
  // `tensim run` would not call it a failure to pass.
  if (result.outcome != kPass) result.command = prefix + run_command(each, options, folder.path());
  return result;
}

}  // namespace tensim::regress
