// Turns what the simulator knows of a failure into words, with source lines. Internal.
#pragma once

#include "runtime/device/command.hpp"
#include "runtime/device/geometry.hpp"
#include "runtime/errors.hpp"
#include "sim/engine/simulator.hpp"
#include "sim/explain/hang.hpp"
#include "sim/explain/suppressions.hpp"
#include "sim/job/elf/elf_file.hpp"
#include "sim/profile/stall_accounting.hpp"

namespace tensim::runtime::detail {

class Diagnosis {
 public:
  Diagnosis(const Geometry& geometry, const DeviceOptions& options,
            const explain::Suppressions& suppressions, Simulator& simulator)
      : geometry_(geometry),
        options_(options),
        suppressions_(suppressions),
        simulator_(simulator) {}

  // Call this just before its cores are released.
  void note_start(const Launch& launch);

  // These are about the program that started last.
  profile::LineAt source_lines();
  std::vector<DeviceFinding> take_findings();
  DeviceError explain_hang(const explain::HangContext& context, RunEnd end);
  DeviceError explain_fault(const Fault& fault);

 private:
  struct Started {
    Cycle at;         // By the simulator's clock,
    Cycle device_at;  // and by the device's.
    Program program;
    std::shared_ptr<const OperationInfo> info;
  };

  const Started* running_at(Cycle cycle) const;
  const job::ElfFile* elf_at(const Site& site) const;
  void locate(std::vector<Finding>& findings);
  DeviceError error_for(DeviceError::Kind kind, Finding finding);

  const Geometry& geometry_;
  const DeviceOptions& options_;
  const explain::Suppressions& suppressions_;
  Simulator& simulator_;
  std::vector<Started> history_;  // Only the checker names programs before the last.
};

}  // namespace tensim::runtime::detail
