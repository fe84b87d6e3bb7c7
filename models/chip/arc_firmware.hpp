#pragma once

#include <optional>

#include "models/chip/chip_description.hpp"
#include "models/memory/sparse_memory.hpp"

namespace tensim {

// What a driver sees of the ARC processor's firmware once it has booted: the tables in its shared
// memory, and its answers to messages. No ARC code runs.
class ArcFirmware {
 public:
  // Addresses as the ARC processor sees them.
  static constexpr uint32_t kMemory = 0x1000'0000;
  static constexpr uint32_t kMemoryBytes = 512 << 10;
  static constexpr uint32_t kTelemetryTable = kMemory + 0x100;
  static constexpr uint32_t kTelemetryValues = kMemory + 0x200;
  static constexpr uint32_t kQueueDescriptor = kMemory + 0x300;

  explicit ArcFirmware(const ChipDescription& chip);

  SparseMemory memory{"the ARC tile's memory", kMemoryBytes};

  // Empty for a message without a result. Throws Fault for an unknown one.
  std::optional<uint32_t> answer(uint32_t code) const;
  // Answers every request that waits in Blackhole's queues.
  void serve_queues();

 private:
  void serve_queue(uint32_t queue);
  uint32_t load(uint32_t address);
  void store(uint32_t address, uint32_t word);

  bool wormhole_;
  uint32_t clock_mhz_;
  uint32_t harvested_;
};

}  // namespace tensim
