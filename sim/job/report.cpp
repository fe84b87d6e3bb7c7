#include "sim/job/report.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "sim/input/files.hpp"

namespace tensim {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportFormat = 1;

Json json_of(GridPoint tile) { return {tile.x, tile.y}; }

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json json_of(const Access& access) {
  const SourceFrame user = access.source.empty() ? SourceFrame() : access.source.front();
  Json inlined = Json::array();
  Json inlined_functions = Json::array();
  for (size_t i = 1; i < access.source.size(); ++i) {
    inlined.push_back(access.source[i].place());
    inlined_functions.push_back(text_or_null(access.source[i].function));
  }
  return {{"tile", json_of(access.site.tile)},
          {"core", name_of(access.site.core)},
          {"pc", access.site.pc},
          {"source", access.source.empty() ? Json() : Json(user.place())},
          {"function", text_or_null(user.function)},
          {"inlined", inlined},
          {"inlined_functions", inlined_functions},
          {"cycle", access.site.cycle},
          {"instruction", access.site.instruction},
          {"role", text_or_null(access.role)}};
}

Json json_of(const Mismatch& mismatch) {
  return {{"buffer", mismatch.buffer},
          {"tile", json_of(mismatch.place)},
          {"dram", mismatch.dram_channel ? Json(*mismatch.dram_channel) : Json()},
          {"wrong_values", mismatch.wrong_values},
          {"compared_values", mismatch.compared_values},
          {"first",
           {{"index", mismatch.index},
            {"tile", mismatch.position.tile},
            {"face", mismatch.position.face},
            {"row", mismatch.position.row},
            {"column", mismatch.position.column},
            {"actual", mismatch.actual},
            {"expected", mismatch.expected}}}};
}

Json json_of(const UnitActivity& activity) {
  return {{"name", activity.unit}, {"busy_cycles", activity.busy_cycles}};
}

Json json_of(const ZoneTotal& zone) {
  return {{"core", name_of(zone.core)},
          {"name", zone.name},
          {"count", zone.count},
          {"cycles", zone.cycles}};
}

Json json_of(const Finding& finding);
Json json_of(const TileProfile& profile);

template <typename Item>
Json json_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

Json json_of(const Finding& finding) {
  std::string message = finding.message;
  const char* separator = ": ";
  for (const Access& access : finding.accesses) {
    if (!access.role.empty()) message += std::exchange(separator, "; ") + access.role;
  }
  return {{"kind", finding.kind},
          {"severity", finding.severity == Severity::error ? "error" : "warning"},
          {"message", message},
          {"subject", text_or_null(finding.subject)},
          {"fix", text_or_null(finding.fix)},
          {"count", finding.count},
          {"accesses", json_of(finding.accesses)}};
}

Json json_of(const TileProfile& profile) {
  return {{"tile", json_of(profile.tile)},
          {"units", json_of(profile.units)},
          {"zones", json_of(profile.zones)},
          {"dropped_zones", profile.dropped_zones}};
}

}  // namespace

bool Report::passed() const { return exit_status_of(*this) == kExitPassed; }

Finding finding_of(const Fault& fault) {
  const bool undefined = fault.kind == Fault::Kind::undefined;
  Finding finding{undefined ? "undefined" : "not-modelled", Severity::error, fault.what(), {}};
  if (fault.site) finding.accesses.emplace_back().site = *fault.site;
  return finding;
}

Finding hang_finding(const std::vector<Wait>& waits) {
  Finding finding{"hang", Severity::error, "the run did not finish", {}};
  for (const Wait& wait : waits) {
    Access& access = finding.accesses.emplace_back();
    access.site = wait.site;
    access.role = wait.who + " " + wait.what;
  }
  return finding;
}

int exit_status_of(const Fault& fault) {
  return fault.kind == Fault::Kind::undefined ? kExitUndefined : kExitNotModelled;
}

int exit_status_of(const Report& report) {
  int status = report.mismatches.empty() ? kExitPassed : kExitWrongResult;
  for (const Finding& finding : report.findings) {
    if (finding.severity != Severity::error) continue;
    if (finding.kind == "not-modelled") return kExitNotModelled;
    status = finding.kind == "hang" && status != kExitUndefined ? kExitHang : kExitUndefined;
  }
  return status;
}

std::string report_json(const Report& report) {
  const Json json = {{"format", kReportFormat},
                     {"passed", report.passed()},
                     {"cycles", report.cycles},
                     {"findings", json_of(report.findings)},
                     {"mismatches", json_of(report.mismatches)},
                     {"tiles", json_of(report.tiles)}};
  // File and zone names need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

void write_report(const Report& report, const std::filesystem::path& file) {
  StagedFile(file, report_json(report)).commit();
}

}  // namespace tensim
