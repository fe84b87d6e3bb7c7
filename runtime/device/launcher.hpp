// Runs one program at a time on the simulated chip. Internal.
#pragma once

#include "runtime/device/diagnosis.hpp"
#include "runtime/program/kernel_code.hpp"
#include "sim/debug/printer.hpp"
#include "sim/engine/simulator.hpp"
#include "sim/trace/recorder.hpp"

namespace tensim::runtime::detail {

// Its cycles are the device's. They leave out the few in which Wormhole's reset addresses are set.
// Every member may throw DeviceError.
class Launcher {
 public:
  Launcher(const Geometry& geometry, const DeviceOptions& options,
           const explain::Suppressions& suppressions);

  Simulator& simulator() { return simulator_; }
  trace::Recorder& recorder() { return recorder_; }
  Cycle now() const { return simulator_.now() - boot_cycles_; }
  bool is_running() const { return launch_ != nullptr; }

  // The launch must stay where it is until it has finished.
  void start(Launch& launch);
  // Stops sooner, and returns true, when a program finishes. May stop sooner to let the host in.
  // While data is on its way from the host, a program that waits is not hung.
  bool run_until(Cycle end, bool data_is_coming);

 private:
  struct Tile {
    CoreCoord core;
    GridPoint place;
    job::Images images = {};
  };
  struct RunningCore {
    GridPoint place;
    const KernelImage* image;
  };

  void set_reset_addresses();
  void load(const Tile& tile);
  context::KernelContext prepare_context(const Tile& tile);
  void finish();
  void end_recording(std::span<const trace::Remark> remarks);
  DeviceError recorded(const DeviceError& error);
  void record_zones(const RunningCore& core);
  explain::HangContext hang_context();

  // launcher_prints.cpp
  const KernelImage& image_to_run(const KernelImage& image) const;
  void start_printing();
  void flush_prints(bool is_end);
  void rehearse();
  void copy_memory_to(Simulator& other);

  const Geometry& geometry_;
  const DeviceOptions& options_;
  Simulator simulator_;
  Diagnosis diagnosis_;
  trace::Recorder recorder_;
  std::optional<debug::Printer> printer_;
  // Set in a launcher that runs another's program with its prints: the cycle of the start there.
  std::optional<Cycle> rehearses_from_;
  bool has_told_of_rehearsal_ = false;
  Cycle boot_cycles_ = 0;
  std::map<CoreCoord, std::vector<uint32_t>> last_boot_programs_;

  Launch* launch_ = nullptr;
  std::vector<Tile> tiles_;
  std::vector<RunningCore> cores_;
  size_t finished_cores_ = 0;  // From the front; later ones may have finished too.
};

}  // namespace tensim::runtime::detail
