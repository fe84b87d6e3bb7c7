#include "sim/regress/junit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/regress/console.hpp"
#include "sim/regress/names.hpp"

namespace tensim::regress {
namespace {

std::string escaped(std::string_view text) {
  std::string xml;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': xml += "&amp;"; break;
      case '<': xml += "&lt;"; break;
      case '>': xml += "&gt;"; break;
      case '"': xml += "&quot;"; break;
      default: xml += letter;
    }
  }
  return xml;
}

// In JUnit's terms a failure is a wrong answer, and an error is no answer.
bool is_error(const Result& result) {
  return !result.passed && !result.cycles && result.outcome != kVanished;
}

std::string test_case(const Result& result) {
  // Viewers group by class, so that is the job.
  const size_t suffix = result.parameters.empty() ? 0 : result.parameters.size() + 2;
  const std::string job = result.name.substr(0, result.name.size() - suffix);
  std::string xml = fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n",
                                escaped(job), escaped(result.name), result.seconds);
  if (!result.passed) {
    xml += fmt::format("      <{0} type=\"{1}\" message=\"{2}\">reproduce: {3}\n\n{4}</{0}>\n",
                       is_error(result) ? "error" : "failure", escaped(verdict_of(result)),
                       escaped(remark_on(result)), escaped(result.command), escaped(result.log));
  } else if (result.cycles) {
    const std::string remark = remark_on(result);
    xml += fmt::format("      <system-out>{}{}{}</system-out>\n", counted(*result.cycles, "cycle"),
                       remark.empty() ? "" : "; ", escaped(remark));
  }
  return xml + "    </testcase>\n";
}

}  // namespace

std::string junit_xml(const Summary& summary) {
  const size_t errors = std::ranges::count_if(summary.results, is_error);
  const std::string totals =
      fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", summary.results.size(),
                  summary.failures() - errors, errors, summary.seconds);
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n"
      "  <testsuite name=\"tensim\" {0} skipped=\"0\">\n",
      totals);
  for (const Result& result : summary.results) xml += test_case(result);
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace tensim::regress
