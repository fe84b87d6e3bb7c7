// The entry points of ttsim's C ABI. Its contract is that any error ends the process.
#include <fmt/format.h>

#include <cstdlib>
#include <utility>

#include "sim/abi/pcie_device.hpp"
#include "sim/engine/chip_loader.hpp"
#include "sim/engine/progress.hpp"
#include "sim/explain/finding_text.hpp"
#include "sim/explain/hang.hpp"
#include "sim/explain/suppressions.hpp"
#include "sim/input/files.hpp"
#include "sim/input/input_error.hpp"
#include "sim/job/report.hpp"
#include "sim/job/run_options.hpp"
#include "sim/trace/recorder.hpp"

namespace tensim {
namespace {

RunOptions options_from_environment() {
  const char* flags = std::getenv("TENSIM_OPTIONS");
  RunOptions options = parse_run_options(flags != nullptr ? flags : "");
  std::error_code missing;
  if (std::filesystem::equivalent(options.report, options.suppressions, missing))
    throw InputError("writing " + display_path(options.report) +
                     " would overwrite the suppressions");
  if (!options.report.empty()) require_writable(options.report);
  check_view_files(options.views, {options.report, options.suppressions});
  fmt::print(stderr, "{}", note_on_threads(options));
  return options;
}

ChipDescription chip_for(const RunOptions& options) {
  ChipDescription chip = built_in_chip(TENSIM_CHIP).value();
  apply_settings(options.settings, chip);
  return chip;
}

DmaCallbacks dma_callbacks;

// Everything between libttsim_init and libttsim_exit.
struct OpenChip {
  RunOptions options = options_from_environment();
  explain::Suppressions suppressions{options.suppressions};
  ChipDescription chip = chip_for(options);
  Simulator simulator{chip, options};
  trace::Recorder recorder{simulator, options.views, options.stalls};
  PcieDevice device{chip, simulator, dma_callbacks};

  // Without a fault, this looks for a hang.
  void report(const Fault* fault) {
    erase_progress();
    if (options.report.empty() && !options.check && !options.stalls &&
        options.views.files().empty())
      return;
    Report report{simulator.now(), simulator.findings()};
    report.suppressions = suppressions.apply(report.findings);
    if (fault == nullptr) {
      if (auto hang =
              explain::hang_at_exit(simulator, device.tiles_in_use(), device.host_gave_up()))
        report.findings.push_back(std::move(*hang));
    }
    if (options.check) {
      for (const Finding& finding : report.findings)
        fmt::print(stderr, "tensim: {}", explain::text_of(finding));
      if (!report.suppressions.empty())
        fmt::print(stderr, "tensim: {}", explain::text_of(report.suppressions));
    }
    report.stalls = recorder.end_program();
    if (options.stalls && report.stalls->bottleneck)
      fmt::print(stderr, "tensim: {}\n", report.stalls->bottleneck->sentence);
    report.settings = options.settings;
    if (fault != nullptr) report.findings.push_back(finding_of(*fault));
    for (const GridPoint tile : device.tiles_in_use())
      report.tiles.push_back({tile, simulator.activity(tile)});
    if (!options.report.empty()) write_report(report, options.report);
    recorder.describe_program("libtensim_" TENSIM_CHIP, report.stalls, trace::remarks_on(report));
    recorder.finish();
  }
};

// Not a smart pointer: a host that never calls libttsim_exit must not tear SystemC down at exit.
OpenChip* open_chip = nullptr;

OpenChip& current() {
  if (open_chip == nullptr) throw InputError("libttsim_init has not been called");
  return *open_chip;
}

[[noreturn]] void die(const std::string& message, int status) {
  erase_progress();
  fmt::print(stderr, "tensim: {}\n", message);
  try {
    if (open_chip != nullptr) open_chip->recorder.finish();
  } catch (const InputError& unwritable) {
    fmt::print(stderr, "tensim: {}\n", unwritable.what());
  }
  std::fflush(nullptr);
  std::_Exit(status);
}

[[noreturn]] void die_of(const Fault& fault) {
  try {
    current().report(&fault);
  } catch (const InputError& unwritable) {
    fmt::print(stderr, "tensim: {}\n", unwritable.what());
  }
  die(fault.describe(), exit_status_of(fault));
}

template <typename Call>
auto guarded(Call call) noexcept {
  try {
    return call();
  } catch (const Fault& fault) {
    die_of(fault);
  } catch (const std::exception& error) {
    die(error.what(), kExitBadInput);
  }
}

}  // namespace
}  // namespace tensim

using tensim::current;
using tensim::guarded;
using tensim::open_chip;

#pragma GCC visibility push(default)
extern "C" {

void libttsim_set_pci_dma_mem_callbacks(void (*read)(uint64_t, void*, uint32_t),
                                        void (*write)(uint64_t, const void*, uint32_t)) {
  guarded([=] {
    if (open_chip != nullptr)
      throw tensim::InputError("the DMA callbacks must be installed before libttsim_init");
    tensim::dma_callbacks = {read, write};
  });
}

void libttsim_init() {
  guarded([] {
    if (open_chip != nullptr) throw tensim::InputError("libttsim_init was called twice");
    open_chip = new tensim::OpenChip;
  });
}

void libttsim_exit() {
  guarded([] {
    current().report(nullptr);
    delete std::exchange(open_chip, nullptr);
  });
}

void libttsim_clock(uint32_t cycles) {
  guarded([=] { current().simulator.advance(cycles); });
}

uint32_t libttsim_pci_config_rd32(uint32_t bus_device_function, uint32_t offset) {
  return guarded([=] { return current().device.config.read(bus_device_function, offset); });
}

void libttsim_pci_config_wr32(uint32_t bus_device_function, uint32_t offset, uint32_t value) {
  guarded([=] { current().device.config.write(bus_device_function, offset, value); });
}

void libttsim_pci_mem_rd_bytes(uint64_t address, void* bytes, uint32_t size) {
  guarded([=] { current().device.read_bus(address, {static_cast<uint8_t*>(bytes), size}); });
}

void libttsim_pci_mem_wr_bytes(uint64_t address, const void* bytes, uint32_t size) {
  guarded([=] { current().device.write_bus(address, {static_cast<const uint8_t*>(bytes), size}); });
}

void libttsim_tile_rd_bytes(uint32_t x, uint32_t y, uint64_t address, void* bytes, uint32_t size) {
  guarded([=] {
    current().device.read_tile({x, y}, address, {static_cast<uint8_t*>(bytes), size});
  });
}

void libttsim_tile_wr_bytes(uint32_t x, uint32_t y, uint64_t address, const void* bytes,
                            uint32_t size) {
  guarded([=] {
    current().device.write_tile({x, y}, address, {static_cast<const uint8_t*>(bytes), size});
  });
}
}
#pragma GCC visibility pop
