#include "sim/trace/recorder.hpp"

#include <fmt/format.h>

#include "models/chip/chip.hpp"
#include "sim/coverage/collector.hpp"
#include "sim/coverage/coverage_file.hpp"
#include "sim/explain/finding_text.hpp"
#include "sim/input/input_error.hpp"
#include "sim/trace/formats.hpp"
#include "sim/trace/timeline.hpp"

namespace tensim::trace {
namespace {

void require_tensix_tiles(const TileArea& area, const ChipDescription& chip) {
  const auto any_within = [](const auto& coordinates, Interval interval) {
    return std::ranges::any_of(coordinates, [=](unsigned one) { return interval.contains(one); });
  };
  if (any_within(chip.tensix_columns, area.x) && any_within(chip.tensix_rows, area.y)) return;
  throw InputError(fmt::format(
      "--trace-tiles: {} has no Tensix tile there; x is one of {} and y one of {}", chip.name,
      fmt::join(chip.tensix_columns, " "), fmt::join(chip.tensix_rows, " ")));
}

}  // namespace

std::vector<Remark> remarks_on(const Report& report) {
  std::vector<Remark> remarks;
  remarks.reserve(report.findings.size());
  for (const Finding& finding : report.findings)
    remarks.push_back({finding.severity == Severity::error, explain::text_of(finding)});
  for (const Mismatch& wrong : report.mismatches) {
    std::string text = fmt::format(
        "wrong result: {} of the {} values of {}; the first, at [{}], is {} and not {}\n",
        wrong.wrong_values, wrong.compared_values, wrong.buffer, fmt::join(wrong.index, ", "),
        wrong.actual, wrong.expected);
    for (const Access& writer : wrong.writers) text += explain::text_of(writer, true);
    remarks.push_back({true, text});
  }
  if (report.jitter_runs && !report.jitter_runs->differing_seeds.empty()) {
    remarks.push_back({true, fmt::format("the outcome differs with jitter, for the seeds {}",
                                         fmt::join(report.jitter_runs->differing_seeds, " "))});
  }
  return remarks;
}

Recorder::Recorder(Simulator& simulator, const ViewOptions& options, bool accounts_stalls)
    : simulator_(simulator) {
  const ChipDescription& chip = simulator.chip().description();
  for (const TileArea& area : options.tiles) require_tensix_tiles(area, chip);
  if (!options.trace.empty()) views_.push_back(make_perfetto_trace(options, chip));
  if (!options.vcd.empty()) views_.push_back(make_waveform(options, chip));
  if (!options.log.empty()) views_.push_back(make_log(options, chip));
  if (!options.html.empty()) views_.push_back(make_page(options, chip));
  if (!views_.empty()) timeline_ = std::make_unique<Timeline>(simulator.chip(), options, views_);
  if (accounts_stalls || !options.html.empty()) accounting_.emplace(simulator);
  if (options.coverage.empty()) return;
  coverage_ = std::make_unique<coverage::Collector>(chip);
  coverage_file_ = options.coverage;
  simulator.chip().attach(*coverage_);
}

Recorder::~Recorder() {
  try {
    finish();
  } catch (const std::exception&) {  // Another error is on its way to the user.
  }
}

void Recorder::start_loading() {
  if (timeline_) timeline_->pause();
}

void Recorder::start_program(profile::LineAt line_at) {
  line_at_ = std::move(line_at);
  if (accounting_) accounting_->restart();
  if (!timeline_) return;
  timeline_->resume();
  timeline_->line_at = line_at_;
  program_start_ = timeline_->shown(simulator_.now());
}

std::optional<profile::Stalls> Recorder::end_program() {
  const profile::LineAt line_at = std::exchange(line_at_, {});
  if (timeline_) {
    timeline_->line_at = {};
    timeline_->catch_up();
    program_end_ = timeline_->shown(simulator_.now());
  }
  return accounting_ ? std::optional(accounting_->take(line_at)) : std::nullopt;
}

void Recorder::describe_program(const std::string& name,
                                const std::optional<profile::Stalls>& stalls,
                                std::span<const Remark> remarks) {
  const ProgramRun program{name, program_start_, program_end_, stalls ? &*stalls : nullptr,
                           remarks};
  for (const auto& view : views_) view->on_program(program);
}

void Recorder::finish() {
  if (!coverage_file_.empty())
    coverage::write_coverage(std::exchange(coverage_file_, {}), coverage_->take(simulator_.now()));
  if (views_.empty()) return;
  const Cycle end = timeline_->finish();
  std::exception_ptr failure;
  for (const auto& view : std::exchange(views_, {})) {
    try {
      view->finish(end);
    } catch (const InputError&) {
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tensim::trace
