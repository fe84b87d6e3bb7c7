#include "runtime/device/launcher.hpp"

#include <nlohmann/json.hpp>

#include "models/common/bits.hpp"
#include "models/isa/memory_map.hpp"
#include "runtime/errors.hpp"
#include "runtime/tensor/page_codec.hpp"
#include "sim/engine/progress.hpp"
#include "sim/job/boot.hpp"
#include "sim/job/kernel_context.hpp"
#include "sim/job/reset_addresses.hpp"
#include "sim/job/stalls_json.hpp"
#include "sim/job/zones.hpp"

namespace tensim::runtime::detail {
namespace {

constexpr Cycle kTileCyclesPerSlice = 50'000;  // Some tens of milliseconds.

void run_only(Simulator& simulator, GridPoint tile, const job::Images& images) {
  uint32_t held = 0;
  for (const uint32_t bit : map::kSoftResetBit) held |= bit;
  for (const job::CoreImage& image : images.cores)
    held &= ~map::kSoftResetBit[index_of(image.core)];
  simulator.write_word(tile, map::kSoftReset, held);
}

ViewOptions views_for(const Geometry& geometry, const DeviceOptions& options) {
  ViewOptions views{options.trace, options.vcd, options.log, options.html, options.coverage};
  for (const CoreCoord core : options.trace_cores) {
    const GridPoint place = geometry.place_of(core);
    views.tiles.push_back({{place.x, place.x}, {place.y, place.y}});
  }
  if (options.trace_cycles) {
    const auto [first, last] = *options.trace_cycles;
    require(first <= last, "trace_cycles runs backwards, from {} to {}", first, last);
    views.cycles = {std::min(first, kNever - 1), std::min(last, kNever - 1)};
  }
  check_view_files(views, {options.suppressions, options.chip});
  return views;
}

}  // namespace

Launcher::Launcher(const Geometry& geometry, const DeviceOptions& options,
                   const explain::Suppressions& suppressions)
    : geometry_(geometry),
      options_(options),
      simulator_(geometry.chip, {.check = options.check,
                                 .jitter_seed = options.jitter_seed,
                                 .threads = options.threads.value_or(automatic_threads())}),
      diagnosis_(geometry, options, suppressions, simulator_),
      recorder_(simulator_, views_for(geometry, options), options.stalls) {
  simulator_.progress().operations_done = 0;
}

void Launcher::start(Launch& launch) try {
  launch_ = &launch;
  recorder_.start_loading();
  std::map<CoreCoord, job::Images> images;
  for (const auto& [code, cores] : launch.program.plan().kernels) {
    if (code->config().role == KernelRole::compute) {
      launch.record.math_fidelity =
          launch.program.plan().math_fidelity.value_or(code->config().math_fidelity);
    }
    for (const KernelImage& image : code->images_for(geometry_.chip)) {
      for (const CoreCoord core : cores) images[core].cores.push_back(image_to_run(image).core);
    }
  }
  tiles_.clear();
  for (auto& [core, loaded] : images) {
    std::ranges::sort(loaded.cores, {}, &job::CoreImage::core);
    tiles_.push_back({core, geometry_.place_of(core), std::move(loaded)});
  }
  set_reset_addresses();

  cores_.clear();
  finished_cores_ = 0;
  for (uint32_t address = kSemaphoreBase;
       const auto& semaphore : launch.program.plan().semaphores) {
    for (const CoreCoord core : semaphore.cores) {
      simulator_.write_word(geometry_.place_of(core), address, semaphore.initial_value);
    }
    address += context::kSemaphoreBytes;
  }
  for (const Tile& tile : tiles_) load(tile);
  launch.record.core_count = static_cast<uint32_t>(tiles_.size());
  launch.record.start_cycle = now();
  start_printing();
  diagnosis_.note_start(launch);
  recorder_.start_program(diagnosis_.source_lines());
  for (const Tile& tile : tiles_) run_only(simulator_, tile.place, tile.images);
} catch (const Fault& fault) {
  throw diagnosis_.explain_fault(fault);
}

void Launcher::set_reset_addresses() {
  std::vector<job::BootProgram> booting;
  for (const Tile& tile : tiles_) {
    if (geometry_.chip.generation != Generation::wormhole) {
      for (const job::MemoryWrite& write : job::reset_register_writes(tile.images)) {
        simulator_.write(tile.place, write.address, write.bytes);
      }
      continue;
    }
    const std::vector<uint32_t> program = job::reset_address_program(tile.images);
    if (program.empty() || std::exchange(last_boot_programs_[tile.core], program) == program)
      continue;
    booting.push_back({tile.place, program});
  }
  const Cycle start = simulator_.now();
  job::run_boot_programs(booting, simulator_);
  boot_cycles_ += simulator_.now() - start;
}

context::KernelContext Launcher::prepare_context(const Tile& tile) {
  context::KernelContext context = geometry_.context;
  for (const auto& [config, cores, offset] : launch_->program.plan().circular_buffers) {
    if (!cores.contains(tile.core)) continue;
    job::add_circular_buffer(context, config.index,
                             {kCircularBufferBase + offset, *config.page_bytes, config.pages,
                              storage_format(config.dtype), config.unpack_to_dest});
    for (const uint32_t counter :
         job::circular_buffer_counters(geometry_.chip.generation, config.index)) {
      simulator_.write_word(tile.place, counter, 0);
    }
  }
  simulator_.declare_circular_buffers(tile.place, context);
  return context;
}

void Launcher::load(const Tile& tile) {
  context::KernelContext context = prepare_context(tile);
  const Program& program = launch_->program;
  for (size_t kernel = 0; kernel < program.arguments().size(); ++kernel) {
    const auto& [code, cores] = program.plan().kernels[kernel];
    if (!cores.contains(tile.core)) continue;
    const auto& [by_core, common] = program.arguments()[kernel];
    std::ranges::fill(context.common_arguments, 0);
    std::ranges::copy(common, context.common_arguments);
    for (const KernelImage& plain : code->images_for(geometry_.chip)) {
      const KernelImage& image = image_to_run(plain);
      for (const job::MemoryWrite& write : image.loads) {
        simulator_.write(tile.place, write.address, write.bytes);
      }
      simulator_.write(tile.place, image.arguments,
                       job::bytes_in((*by_core)[cores.position_of(tile.core)]));
      if (image.context) {
        simulator_.write(tile.place, *image.context, bytes_of(context));
      }
      cores_.push_back({tile.place, &image});
    }
  }
}

bool Launcher::run_until(Cycle end, bool data_is_coming) try {
  if (!is_running()) {
    simulator_.advance(end - now());
    return false;
  }
  const Cycle started = launch_->record.start_cycle;
  const Cycle overdue = started + std::min(options_.max_cycles, kNever / 2);
  const Cycle slice = kTileCyclesPerSlice / std::max<size_t>(tiles_.size(), 1) + 1;
  const Cycle limit = std::min({end, overdue, now() + slice}) + boot_cycles_;
  for (; finished_cores_ < cores_.size(); ++finished_cores_) {
    const auto& [place, image] = cores_[finished_cores_];
    const WordCondition done{place, image->done, 1};
    const RunEnd outcome = simulator_.run_until({&done, 1}, limit);
    if (outcome == RunEnd::done) continue;
    flush_prints(false);
    if (outcome == RunEnd::deadlock && data_is_coming) {
      simulator_.advance(end - now());
    } else if (outcome == RunEnd::deadlock || now() >= overdue) {
      throw recorded(diagnosis_.explain_hang(hang_context(), outcome));
    }
    return false;
  }
  finish();
  return true;
} catch (const Fault& fault) {
  throw recorded(diagnosis_.explain_fault(fault));
}

void Launcher::finish() {
  launch_->record.end_cycle = now();
  if (options_.enable_profiler) {
    for (const RunningCore& core : cores_) record_zones(core);
  }
  for (const Tile& tile : tiles_) run_only(simulator_, tile.place, {});
  if (options_.check) launch_->findings = diagnosis_.take_findings();
  std::vector<trace::Remark> remarks;
  remarks.reserve(launch_->findings.size());
  for (const DeviceFinding& finding : launch_->findings)
    remarks.push_back({finding.is_error, finding.text});
  end_recording(remarks);
  launch_ = nullptr;
  ++*simulator_.progress().operations_done;
}

void Launcher::end_recording(std::span<const trace::Remark> remarks) {
  flush_prints(true);
  const std::optional<profile::Stalls> stalls = recorder_.end_program();
  recorder_.describe_program(launch_->record.name(), stalls, remarks);
  if (!options_.stalls) return;
  launch_->record.stalls =
      stalls_json(*stalls).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

DeviceError Launcher::recorded(const DeviceError& error) {
  if (is_running()) end_recording(std::array{trace::Remark{true, error.what()}});
  return error;
}

void Launcher::record_zones(const RunningCore& core) {
  OperationRecord& record = launch_->record;
  const auto cycle_of = [&](uint32_t wall_clock) {
    return record.start_cycle +
           (wall_clock - static_cast<uint32_t>(record.start_cycle + boot_cycles_));
  };
  const CoreCoord place{core.place.x, core.place.y};
  const job::CoreImage& image = core.image->core;
  record.zones.push_back({place, name_of(image.core), "", record.start_cycle,
                          cycle_of(simulator_.read_word(core.place, core.image->finished_at))});
  for (const job::LoggedZone& zone :
       job::read_zones(*image.elf, geometry_.chip.l1_bytes, simulator_, core.place).zones) {
    record.zones.push_back(
        {place, name_of(image.core), zone.name, cycle_of(zone.start), cycle_of(zone.end)});
  }
}

explain::HangContext Launcher::hang_context() {
  explain::HangContext context;
  for (const Tile& tile : tiles_) context.tiles.push_back(tile.place);
  context.is_awaited = [this](GridPoint place, CoreId id) {
    return std::ranges::any_of(cores_, [&](const RunningCore& core) {
      return core.place == place && core.image->core.core == id &&
             simulator_.read_word(place, core.image->done) != 1;
    });
  };
  context.name_of_word = [](GridPoint, uint32_t address) {
    if (address < kSemaphoreBase || address >= kCircularBufferBase) return std::string();
    return fmt::format("get_semaphore({})", (address - kSemaphoreBase) / context::kSemaphoreBytes);
  };
  return context;
}

}  // namespace tensim::runtime::detail
