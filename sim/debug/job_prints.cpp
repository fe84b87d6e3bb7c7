#include "sim/debug/job_prints.hpp"

#include <fmt/format.h>

#include "sim/debug/sliced_run.hpp"
#include "sim/job/print_records.hpp"

namespace tensim::debug {

JobPrints::JobPrints(const job::Job& job, const job::ChosenChip& chip, const job::Plan& plan,
                     Simulator& simulator, const SimulatorOptions& options, Cycle max_cycles) {
  if (std::ranges::none_of(plan.input_files, job::is_print_header)) return;
  job::Job with_prints = job;
  for (job::KernelSpec& kernel : with_prints.kernels)
    kernel.defines.emplace_back(job::kPrintDefine);
  printing_ = job::make_plan(with_prints, chip, plan.library_root);

  std::set<std::string_view> changed;
  for (const job::TilePlan& tile : plan.tiles) {
    for (const job::CoreImage& image : tile.images.cores) {
      if (!load_alike(*image.elf, *printing_->find(tile.place)->images.find(image.core)->elf))
        changed.insert(name_of(image.core));
    }
  }
  changed_cores_ = fmt::format("{}", fmt::join(changed, ", "));
  if (changed.empty()) {
    printer_.emplace(simulator);
  } else {
    rehearse(options, max_cycles);
  }
}

void JobPrints::load_sites(Printer& printer) const {
  printer.start(0);
  for (const job::TilePlan& tile : printing_->tiles) {
    for (const job::CoreImage& image : tile.images.cores)
      printer.load(tile.place, image.core, image.elf);
  }
}

void JobPrints::rehearse(const SimulatorOptions& options, Cycle max_cycles) {
  SimulatorOptions unchecked = options;
  unchecked.check = false;
  Simulator simulator(printing_->chip, unchecked);
  Printer printer(simulator);
  rehearsal_ =
      job::run(*printing_, simulator, max_cycles, {}, nullptr,
               [&](std::span<const WordCondition> conditions, Cycle limit) {
                 load_sites(printer);
                 return SlicedRun(simulator, conditions, limit, nullptr, &printer).finish();
               });
}

Printer* JobPrints::start() {
  if (!printer_) return nullptr;
  load_sites(*printer_);
  return &*printer_;
}

void JobPrints::compare_with(const job::Outcome& outcome) const {
  if (!rehearsal_) return;
  const auto ending_of = [](const job::Outcome& run) -> std::string_view {
    if (!run.finished) return "did not finish";
    return run.report.mismatches.empty() ? "finished" : "gave a wrong result";
  };
  if (rehearsal_->report.cycles == outcome.report.cycles &&
      ending_of(*rehearsal_) == ending_of(outcome))
    return;
  fmt::print(stderr,
             "note: the prints change the code of {}, so their lines come from a run of their own, "
             "which {} after {} cycles. All else is from the code without prints\n",
             changed_cores_, ending_of(*rehearsal_), rehearsal_->report.cycles);
}

}  // namespace tensim::debug
