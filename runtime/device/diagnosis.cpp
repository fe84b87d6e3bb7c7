#include "runtime/device/diagnosis.hpp"

#include "runtime/program/kernel_code.hpp"
#include "sim/explain/finding_text.hpp"
#include "sim/job/report.hpp"
#include "sim/job/source_locator.hpp"

namespace tensim::runtime::detail {

namespace {

// A job file is refused for this. Here it is a warning, as kernels that take turns do work.
void warn_of_shared_nocs(const ProgramPlan& plan, const ChipDescription& chip,
                         std::vector<Finding>& findings) {
  for (const ProgramPlan::Kernel& reader : plan.kernels) {
    if (reader.code->config().role != KernelRole::reader) continue;
    const std::optional<uint32_t> noc = reader.code->images_for(chip)[0].noc;
    for (const ProgramPlan::Kernel& writer : plan.kernels) {
      if (writer.code->config().role != KernelRole::writer) continue;
      if (!noc || noc != writer.code->images_for(chip)[0].noc) continue;
      const auto core = std::ranges::find_if(
          reader.cores, [&writer](CoreCoord place) { return writer.cores.contains(place); });
      if (core == reader.cores.end()) continue;
      findings.push_back(
          {.kind = "noc",
           .severity = Severity::warning,
           .message = fmt::format("{} and {} both use NoC {} on core ({}, {}), so their barriers "
                                  "can hang or end too early",
                                  reader.code->name(), writer.code->name(), *noc, core->x, core->y),
           .accesses = {},
           .fix = "give one of them the other NoC with the macro NOC_INDEX"});
    }
  }
}

}  // namespace

void Diagnosis::note_start(const Launch& launch) {
  if (!options_.check) history_.clear();
  history_.push_back(
      {simulator_.now(), launch.record.start_cycle, launch.program, launch.record.info});
}

const Diagnosis::Started* Diagnosis::running_at(Cycle cycle) const {
  const auto later = std::ranges::upper_bound(history_, cycle, {}, &Started::at);
  return later == history_.begin() ? nullptr : &*std::prev(later);
}

const job::ElfFile* Diagnosis::elf_at(const Site& site) const {
  const Started* started = running_at(site.cycle);
  if (started == nullptr) return nullptr;
  const auto is_there = [&](CoreCoord core) { return geometry_.place_of(core) == site.tile; };
  for (const auto& [code, cores] : started->program.plan().kernels) {
    if (std::ranges::none_of(cores, is_there)) continue;
    for (const KernelImage& image : code->images_for(geometry_.chip)) {
      if (image.core.core == site.core) return image.core.elf.get();
    }
  }
  return nullptr;
}

profile::LineAt Diagnosis::source_lines() {
  const auto locator = std::make_shared<job::SourceLocator>(simulator_, [this](Site site) {
    site.cycle = history_.back().at;
    return elf_at(site);
  });
  return [locator](const Site& site) { return locator->user_line(site); };
}

void Diagnosis::locate(std::vector<Finding>& findings) {
  job::SourceLocator(simulator_, [this](const Site& site) {
    return elf_at(site);
  }).locate(findings);
  for (Finding& finding : findings) {
    for (Access& access : finding.accesses) {
      const Started* started = running_at(access.site.cycle);
      if (started == nullptr) continue;
      access.site.cycle -= started->at - started->device_at;
      if (started != &history_.back()) access.role += fmt::format(" (in {})", started->info->name);
    }
  }
}

std::vector<DeviceFinding> Diagnosis::take_findings() {
  std::vector<Finding> findings = simulator_.findings();
  simulator_.clear_findings();
  if (!history_.empty())
    warn_of_shared_nocs(history_.back().program.plan(), geometry_.chip, findings);
  locate(findings);
  suppressions_.apply(findings);
  std::vector<DeviceFinding> taken;
  taken.reserve(findings.size());
  for (const Finding& finding : findings) {
    taken.push_back({history_.back().info->name, finding.kind, finding.severity == Severity::error,
                     finding.message, explain::text_of(finding)});
  }
  return taken;
}

DeviceError Diagnosis::explain_hang(const explain::HangContext& context, RunEnd end) {
  const char* how = end == RunEnd::deadlock ? "deadlock" : "the program reached max_cycles";
  return error_for(DeviceError::Kind::hang, explain::explain_hang(simulator_, context, how));
}

DeviceError Diagnosis::explain_fault(const Fault& fault) {
  const bool undefined = fault.kind == Fault::Kind::undefined;
  return error_for(undefined ? DeviceError::Kind::undefined : DeviceError::Kind::not_modelled,
                   finding_of(fault));
}

DeviceError Diagnosis::error_for(DeviceError::Kind kind, Finding finding) {
  std::vector<Finding> ending = {std::move(finding)};
  locate(ending);
  std::string text =
      fmt::format("{}: {}", history_.empty() ? "loading a program" : history_.back().info->name,
                  explain::text_of(ending[0]));
  // A race is often the cause.
  for (const DeviceFinding& earlier : take_findings()) text += "\nBefore that, " + earlier.text;
  return {kind, text};
}

}  // namespace tensim::runtime::detail
