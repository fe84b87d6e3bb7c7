#include "sim/job/report.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>
#include <utility>

#include "sim/input/files.hpp"
#include "sim/job/stalls_json.hpp"

namespace tensim {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportFormat = 1;

Json json_of(GridPoint tile) { return {tile.x, tile.y}; }

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json place_of(const SourceFrame& frame) {
  return frame.file.empty() ? Json() : Json(frame.place());
}
Json function_of(const SourceFrame& frame) { return text_or_null(frame.function); }

Json list_of(std::span<const SourceFrame> frames, Json (*part)(const SourceFrame&)) {
  Json list = Json::array();
  for (const SourceFrame& frame : frames) list.push_back(part(frame));
  return list;
}

Json json_of(const Access& access) {
  const SourceFrame user = access.source.empty() ? SourceFrame() : access.source.front();
  const auto inlined = std::span(access.source).subspan(access.source.empty() ? 0 : 1);
  return {{"tile", json_of(access.site.tile)},
          {"core", name_of(access.site.core)},
          {"pc", access.site.pc},
          {"source", place_of(user)},
          {"function", function_of(user)},
          {"inlined", list_of(inlined, place_of)},
          {"inlined_functions", list_of(inlined, function_of)},
          {"callers", list_of(access.callers, place_of)},
          {"caller_functions", list_of(access.callers, function_of)},
          {"cycle", access.site.cycle},
          {"instruction", access.site.instruction},
          {"role", text_or_null(access.role)},
          {"needs", text_or_null(access.needs)}};
}

Json json_of(const Mismatch& mismatch) {
  const auto writer = [&](size_t index) {
    return index < mismatch.writers.size() ? json_of(mismatch.writers[index]) : Json();
  };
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
            {"expected", mismatch.expected},
            {"last_writer", writer(0)},
            {"producer", writer(1)}}}};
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

Json json_of(const SuppressionUse& use) { return {{"rule", use.rule}, {"findings", use.findings}}; }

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
  for (const std::string& cause : finding.causes) message += std::exchange(separator, "; ") + cause;
  const std::string told = message;
  for (const Access& access : finding.accesses) {
    if (told.find(access.role) == std::string::npos)
      message += std::exchange(separator, "; ") + access.role;
  }
  return {{"kind", finding.kind},
          {"severity", finding.severity == Severity::error ? "error" : "warning"},
          {"message", message},
          {"subject", text_or_null(finding.subject)},
          {"fix", text_or_null(finding.fix)},
          {"count", finding.count},
          {"causes", finding.causes},
          {"accesses", json_of(finding.accesses)}};
}

Json json_of(const TileProfile& profile) {
  return {{"tile", json_of(profile.tile)},
          {"units", json_of(profile.units)},
          {"zones", json_of(profile.zones)},
          {"dropped_zones", profile.dropped_zones}};
}

Json json_of(const JitterRuns& runs) {
  return {{"first_seed", runs.first_seed},
          {"runs", runs.runs},
          {"differing_seeds", runs.differing_seeds},
          {"findings", json_of(runs.findings)},
          {"changes", json_of(runs.changes)}};
}

}  // namespace

bool Report::passed() const { return exit_status_of(*this) == kExitPassed; }

Finding finding_of(const Fault& fault) {
  const bool undefined = fault.kind == Fault::Kind::undefined;
  Finding finding{undefined ? "undefined" : "not-modelled", Severity::error, fault.what(), {}};
  if (fault.site) finding.accesses.emplace_back().site = *fault.site;
  return finding;
}

int exit_status_of(const Fault& fault) {
  return fault.kind == Fault::Kind::undefined ? kExitUndefined : kExitNotModelled;
}

int exit_status_of(const Report& report) {
  const JitterRuns no_runs;
  const JitterRuns& runs = report.jitter_runs ? *report.jitter_runs : no_runs;
  int status =
      report.mismatches.empty() && runs.differing_seeds.empty() ? kExitPassed : kExitWrongResult;
  for (const std::vector<Finding>* findings : {&report.findings, &runs.findings}) {
    for (const Finding& finding : *findings) {
      if (finding.severity != Severity::error) continue;
      if (finding.kind == "not-modelled") return kExitNotModelled;
      status = finding.kind == "hang" && status != kExitUndefined ? kExitHang : kExitUndefined;
    }
  }
  return status;
}

std::string report_json(const Report& report) {
  Json settings = Json::object();
  for (const ChipSetting& setting : report.settings) settings[setting.key] = setting.value;
  const Json json = {{"format", kReportFormat},
                     {"passed", report.passed()},
                     {"cycles", report.cycles},
                     {"findings", json_of(report.findings)},
                     {"mismatches", json_of(report.mismatches)},
                     {"outputs", report.outputs},
                     {"tiles", json_of(report.tiles)},
                     {"suppressions", json_of(report.suppressions)},
                     {"jitter_runs", report.jitter_runs ? json_of(*report.jitter_runs) : Json()},
                     {"settings", settings},
                     {"stalls", report.stalls ? stalls_json(*report.stalls) : Json()}};
  // File and zone names need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

void write_report(const Report& report, const std::filesystem::path& file) {
  StagedFile(file, report_json(report)).commit();
}

}  // namespace tensim
