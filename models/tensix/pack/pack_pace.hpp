#pragma once

#include <bit>

#include "models/tensix/l1_arbiter.hpp"
#include "models/tensix/pack/pack_conversion.hpp"

namespace tensim {

// When a packer may read DEST again. The slowest of that read, the conversion and the write to L1
// sets the pace.
class PackPace {
 public:
  // `beat_datums` is the most that the packer reads at once.
  PackPace(L1Client client, L1Arbiter& arbiter, const PackerParameters& parameters,
           uint32_t beat_datums)
      : client_(client), arbiter_(&arbiter), parameters_(&parameters), beat_datums_(beat_datums) {}

  struct Beat {
    uint32_t cycles;  // For which the packer is busy.
    Cycle lands_at;   // In L1.
  };

  void start_at(uint64_t address) { request_.address = address; }
  [[gnu::always_inline]] Beat beat(const PackConversion& conversion, uint32_t datums,
                                   bool accumulates, Cycle now) {
    const Load load{datums, conversion.dest_32b, conversion.intermediate, conversion.out,
                    accumulates};
    if (std::bit_cast<uint64_t>(load) != std::bit_cast<uint64_t>(load_)) take_on(load);
    arbiter_->book(client_, request_, now);
    request_.address += request_.bytes;

    const Cycle done = now + cycles_;
    busy_cycles_ += cycles_;
    next_read_ = std::max(done, arbiter_->room_at(client_));
    held_by_l1_ = next_read_ > done;
    return {cycles_, std::max(done, arbiter_->served_at(client_)) - 1 + parameters_->write_latency};
  }
  // The packer flushes its output, and the next beat needs a new address.
  void end_run() { next_read_ += parameters_->restart_cycles; }

  Cycle next_read() const { return next_read_; }
  // Whether the last beat had to wait for a bank or a port.
  bool held_by_l1() const { return held_by_l1_; }
  Cycle busy_cycles() const { return busy_cycles_; }

 private:
  // All that decides what a beat costs. One is mostly like the last.
  struct Load {
    uint32_t datums;
    bool dest_32b;
    FormatCode from;
    FormatCode to;
    bool accumulates;
  };

  void take_on(Load load);

  L1Client client_;
  L1Arbiter* arbiter_;
  const PackerParameters* parameters_;
  uint32_t beat_datums_;
  Load load_{UINT32_MAX, false, {}, {}, false};
  uint32_t cycles_ = 0;
  L1Arbiter::Request request_{};
  Cycle next_read_ = 0;
  bool held_by_l1_ = false;
  Cycle busy_cycles_ = 0;
};

}  // namespace tensim
