// The part of Launcher that lets kernels print. The device runs the code without prints. Where they
// would change it, a copy of the device first runs the code with them, for its lines alone.
#include "runtime/device/launcher.hpp"
#include "runtime/errors.hpp"
#include "sim/engine/progress.hpp"

namespace tensim::runtime::detail {

const KernelImage& Launcher::image_to_run(const KernelImage& image) const {
  return rehearses_from_ && image.with_prints ? *image.with_prints : image;
}

void Launcher::start_printing() {
  const auto prints = [](const RunningCore& core) { return core.image->with_prints != nullptr; };
  const auto is_changed = [&prints](const RunningCore& core) {
    return prints(core) &&
           !debug::load_alike(*core.image->core.elf, *core.image->with_prints->core.elf);
  };
  const bool rehearses = std::ranges::any_of(cores_, is_changed);
  const bool follows = rehearses_from_ || (!rehearses && std::ranges::any_of(cores_, prints));
  if (follows && !printer_) printer_.emplace(simulator_);
  if (printer_) printer_->start(rehearses_from_.value_or(now()));
  if (rehearses) rehearse();
  if (!follows) return;
  for (const auto& [place, image] : cores_) {
    const job::CoreImage& core = image->with_prints ? image->with_prints->core : image->core;
    printer_->load(place, core.core, core.elf);
  }
}

void Launcher::flush_prints(bool is_end) {
  if (printer_) printer_->flush(is_end);
}

void Launcher::rehearse() {
  DeviceOptions options;
  options.jitter_seed = options_.jitter_seed;
  options.max_cycles = options_.max_cycles;
  const explain::Suppressions none;
  Launcher copy(geometry_, options, none);
  copy.rehearses_from_ = now();
  copy_memory_to(copy.simulator_);
  Launch launch{launch_->program, launch_->record};
  const char* ending = "";
  try {
    copy.start(launch);
    while (!copy.run_until(kNever / 2, false)) continue;
  } catch (const DeviceError&) {
    ending = ", which did not finish";
  }
  if (std::exchange(has_told_of_rehearsal_, true) && !copy.is_running()) return;
  erase_progress();
  fmt::print(stderr,
             "note: the prints change the code of {}, so their lines come from a run of their "
             "own{}. All else is from the code without prints\n",
             launch.record.name(), ending);
}

void Launcher::copy_memory_to(Simulator& other) {
  const context::KernelContext& banks = geometry_.context;
  const uint32_t l1_end = geometry_.chip.l1_bytes;
  for (const context::Bank& bank : std::span(banks.dram_banks, banks.dram_bank_count)) {
    const uint64_t start = uint64_t{bank.offset_mebibytes} << 20;
    debug::copy_memory(simulator_, other, {bank.x, bank.y}, start, start + launch_->dram_end);
  }
  for (const context::Bank& bank : std::span(banks.l1_banks, banks.l1_bank_count))
    debug::copy_memory(simulator_, other, {bank.x, bank.y}, launch_->l1_start, l1_end);
  for (const Tile& tile : tiles_)
    debug::copy_memory(simulator_, other, tile.place, kSemaphoreBase, l1_end);
}

}  // namespace tensim::runtime::detail
