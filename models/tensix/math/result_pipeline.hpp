#pragma once

#include "models/common/ring.hpp"
#include "models/observe/observer.hpp"
#include "models/tensix/dest/dest.hpp"

namespace tensim {

// The matrix unit's results on their way to DEST. They land in the order of issue.
class ResultPipeline {
 public:
  struct Landing {
    DestRows rows;
    // The columns whose high and low halves keep what they hold on landing.
    uint16_t kept_high;
    uint16_t kept_low;
    unsigned validate;  // As in DestStorage::write.
  };
  struct Result : Landing {
    Cycle due;
    DestBlock data;
  };

  explicit ResultPipeline(uint32_t write_to_read_stall)
      : write_to_read_stall_(write_to_read_stall) {}

  bool empty() const { return in_flight_.empty(); }
  // Whether an earlier result still keeps these rows from being read.
  bool blocks_read(const DestRows& rows, Cycle now) const;
  // The caller fills in the data.
  Result& launch(const DestRows& rows, uint32_t latency, Cycle now);
  // A ZEROACC takes effect sooner than the results before it, but must outlast them.
  void cancel_validation(unsigned first_bit, unsigned count);
  // Returns the cycle of the next landing.
  Cycle land(DestStorage& dest, Cycle now, NodeObserver* observer, Tape* tape);
  void list_state(ControlState& state);

 private:
  Ring<Result> in_flight_{1};
  uint32_t write_to_read_stall_;
  std::array<Cycle, kDestRows / kBlockRows> readable_at_{};
};

}  // namespace tensim
