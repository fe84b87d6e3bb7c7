#include "sim/bench/support.hpp"

#include "models/tensix/data_format.hpp"
#include "sim/engine/chip_settings.hpp"
#include "sim/explain/finding_text.hpp"
#include "sim/job/chip_choice.hpp"
#include "sim/job/view_options.hpp"

namespace tensim::bench {
namespace {

[[noreturn]] void refuse_dest_format() {
  throw std::invalid_argument("only BF16, FP16 and FP32 have a layout of their own in DEST");
}

}  // namespace

uint32_t to_dest(Format format, uint32_t bits) {
  switch (format) {
    case Format::bf16: return datum::to_dest_bf16(bits << 16);
    case Format::fp16: return datum::to_dest_fp16(datum::from_fp16(bits));
    case Format::fp32: return uint32_t{datum::to_dest_bf16(bits)} << 16 | (bits & 0xFFFF);
    default: refuse_dest_format();
  }
}

uint32_t from_dest(Format format, uint32_t stored) {
  switch (format) {
    case Format::bf16: return datum::from_dest_bf16(stored) >> 16;
    case Format::fp16: return datum::to_fp16(datum::from_dest_fp16(stored));
    case Format::fp32: return datum::from_dest_bf16(stored >> 16) | (stored & 0xFFFF);
    default: refuse_dest_format();
  }
}

namespace detail {

ChipDescription chip_for(const Options& options) {
  ChipDescription chip = job::choose_chip(options.chip, options.chip).description;
  std::vector<ChipSetting> settings;
  settings.reserve(options.settings.size());
  for (const auto& [key, value] : options.settings)
    settings.push_back(parse_setting(fmt::format("{}={}", key, value)));
  apply_settings(settings, chip);
  check_view_files({.coverage = options.coverage}, {options.suppressions, options.chip});
  return chip;
}

void report(const sc_core::sc_object& from, const Finding& finding) {
  std::string text = fmt::format("{}: {}", from.name(), explain::text_of(finding));
  text.pop_back();
  SourceFrame line{from.name(), 0, ""};
  for (const Access& access : finding.accesses) {
    if (!access.source.empty() && !access.source[0].file.empty()) line = access.source[0];
    if (finding.kind == "hang" && line.line != 0) break;  // Its first wait is nearest the cause.
  }
  sc_core::sc_report_handler::report(
      finding.severity == Severity::error ? sc_core::SC_ERROR : sc_core::SC_WARNING,
      ("tensim/" + finding.kind).c_str(), text.c_str(), line.file.c_str(),
      static_cast<int>(line.line));
}

bool is_elaborated() {
  using namespace sc_core;
  return (sc_get_status() &
          (SC_ELABORATION | SC_BEFORE_END_OF_ELABORATION | SC_END_OF_ELABORATION)) == 0;
}

bool may_wait() {
  using namespace sc_core;
  if (sc_get_status() != SC_RUNNING) return false;
  const sc_curr_proc_kind kind = sc_get_current_process_handle().proc_kind();
  return kind == SC_THREAD_PROC_ || kind == SC_CTHREAD_PROC_;
}

}  // namespace detail
}  // namespace tensim::bench
