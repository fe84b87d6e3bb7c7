// What the host puts in a queue. Internal.
#pragma once

#include <variant>

#include "runtime/device/findings.hpp"
#include "runtime/profile/operation_record.hpp"
#include "runtime/tensor/page_codec.hpp"

namespace tensim::runtime::detail {

inline constexpr uint32_t kMaxQueues = 2;

// Commands are numbered from 1, in the order in which the host enqueues them.
using Sequence = uint64_t;

// The last command of each queue that something depends on, or 0.
struct QueuePositions : std::array<Sequence, kMaxQueues> {
  QueuePositions() : array{} {}

  void include(const QueuePositions& other) {
    for (QueueId queue = 0; queue < kMaxQueues; ++queue) {
      (*this)[queue] = std::max((*this)[queue], other[queue]);
    }
  }
};

// The host's hold on a command that it may wait for.
struct Completion {
  QueueId queue = 0;
  Sequence sequence = 0;
  std::optional<uint64_t> cycle;  // Guarded by the executor's mutex.
};

struct Marker {};

struct Transfer {
  enum Direction : uint8_t { to_device, to_host };

  Direction direction;
  TensorSpec spec;
  uint32_t address;
  std::shared_ptr<HostValues> values;
};

struct Launch {
  Program program;
  // The launch fills in these.
  OperationRecord record;
  std::vector<DeviceFinding> findings = {};
  // No tensor has been at or above the first in DRAM, nor below the second in L1.
  uint64_t dram_end = 0;
  uint64_t l1_start = 0;
};

struct Command {
  std::variant<Marker, Transfer, Launch> work;
  QueueId queue = 0;
  Sequence sequence = 0;
  QueuePositions after = {};
  std::shared_ptr<Completion> completion = nullptr;
};

}  // namespace tensim::runtime::detail
