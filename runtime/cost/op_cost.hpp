// What a compiler's backend asks about an operation, from tensor specs alone.
#pragma once

#include "runtime/tensor/tensor.hpp"

namespace tensim::runtime {

// The answers come from dispatching the real operation to a device of its own, which holds nothing
// but the inputs. So any operation can be asked about, also a user's, and so can a chain of them.
struct OpQuery {
  DeviceOptions device = {};  // Only its chip, settings, grid and queues matter.
  std::vector<TensorSpec> inputs;
  std::function<Tensor(const std::vector<Tensor>& inputs)> call;
};

struct OpLegality {
  bool legal = false;
  std::string reason;  // What running it would throw.
  std::optional<TensorSpec> output = {};

  explicit operator bool() const { return legal; }
};

// Bytes in each core's L1. The inputs are not counted.
struct OpL1Usage {
  uint64_t circular_buffers = 0;  // The most that one of its programs has.
  uint64_t tensors = 0;           // The most that its output and intermediates take at once.
  uint64_t peak = 0;              // The most of both together.
  uint64_t output = 0;            // What is left afterwards.
  bool operator==(const OpL1Usage&) const = default;
};

OpLegality is_op_legal(const OpQuery& query);
// These throw what an illegal operation would.
OpL1Usage get_op_l1_usage(const OpQuery& query);
// Simulates, unless this process has been asked about the same programs before.
uint64_t get_op_perf_cycles(const OpQuery& query);

}  // namespace tensim::runtime
