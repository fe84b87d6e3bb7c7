// What a device remembers of each program that it ran.
#pragma once

#include "runtime/device/device.hpp"

namespace tensim::runtime {

// The same for every run of one cached program.
struct OperationInfo {
  std::string name;
  std::vector<TensorSpec> inputs = {};
  std::vector<TensorSpec> outputs = {};
  std::vector<uint64_t> program_key = {};  // Empty for a program that no operation made.
};

// A stretch of one RISC-V core's time.
struct ZoneRecord {
  CoreCoord place;  // In NoC 0's coordinates.
  std::string_view risc;
  std::string name;  // Empty for the whole kernel.
  uint64_t start_cycle = 0;
  uint64_t end_cycle = 0;
};

struct OperationRecord {
  std::shared_ptr<const OperationInfo> info;
  QueueId queue_id = 0;
  bool program_cache_hit = false;
  // In each core's L1, while it ran.
  uint64_t circular_buffer_bytes = 0;
  uint64_t l1_tensor_bytes = 0;

  uint32_t core_count = 0;
  std::optional<MathFidelity> math_fidelity = {};
  // From the release of its cores until the last has finished.
  uint64_t start_cycle = 0;
  uint64_t end_cycle = 0;
  std::vector<ZoneRecord> zones = {};  // Only with enable_profiler.
  std::string stalls = {};             // Only with `stalls`: that key of a report, as JSON.

  const std::string& name() const { return info->name; }
  uint64_t cycles() const { return end_cycle - start_cycle; }
};

// Waits for every queue. The records are in the order in which the programs ran.
std::vector<OperationRecord> get_operation_records(const Device& device);

// Waits likewise, and writes ops_perf_results.csv and profile_log_device.csv into the folder, which
// is made if need be. The device must have been opened with enable_profiler.
void dump_device_profiler(const Device& device, const std::filesystem::path& folder);

}  // namespace tensim::runtime
