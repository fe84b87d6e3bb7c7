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

  // With L1 accumulation, all that decides what a beat costs. One is mostly like the last.
  struct Load {
    uint32_t datums;
    uint16_t dest_bits;
    FormatCode from;
    FormatCode to;
  };
  static Load load_of(const PackConversion& conversion, uint32_t datums) {
    return {datums, uint16_t(conversion.dest_32b ? 32 : 16), conversion.intermediate,
            conversion.out};
  }

  struct Beat {
    uint32_t cycles;  // For which the packer is busy.
    Cycle lands_at;   // In L1.
  };

  void start_at(uint64_t address) { request_.address = address; }
  Beat beat(Load load, bool accumulates, Cycle now) {
    if (!repeats(load, accumulates)) take_on(load, accumulates);
    if (has_pattern(L1Arbiter::Pattern::Kind::one_port)) return repeat_on_one_port(now);
    if (has_pattern(L1Arbiter::Pattern::Kind::one_round)) return repeat_in_one_round(now);
    arbiter_->book(client_, request_, now);
    return booked(arbiter_->served_at(client_), now);
  }
  // Shortcuts, for a beat that is like the last and of this kind of pattern.
  bool repeats(Load load, bool accumulates) const {
    return !rarely(std::bit_cast<uint64_t>(load) != std::bit_cast<uint64_t>(load_)) &&
           !rarely(accumulates != accumulates_);
  }
  bool has_pattern(L1Arbiter::Pattern::Kind kind) const {
    return !rarely(pattern_.kind != kind) && !rarely(request_.address % kLineBytes != 0);
  }
  Beat repeat_on_one_port(Cycle now) {
    return booked(arbiter_->book_on_one_port(client_, pattern_, next_line(), now), now);
  }
  Beat repeat_in_one_round(Cycle now) {
    return booked(arbiter_->book_one_round(client_, pattern_, next_line(), now), now);
  }

  // The packer flushes its output, and the next beat needs a new address.
  void end_run() {
    next_read_ += parameters_->restart_cycles;
    done_at_ += parameters_->restart_cycles;
  }

  Cycle next_read() const { return next_read_; }
  // Whether the last beat had to wait for a bank or a port.
  bool held_by_l1() const { return next_read_ > done_at_; }
  Cycle busy_cycles() const { return busy_cycles_; }
  void list_state(ControlState& state);

 private:
  void take_on(Load load, bool accumulates);
  uint32_t next_line() const { return request_.address / kLineBytes; }
  Beat booked(Cycle served_at, Cycle now) {
    const Cycle done = now + cycles_;
    request_.address += request_.bytes;
    busy_cycles_ += cycles_;
    next_read_ = arbiter_->room_after(served_at, done);
    done_at_ = done;
    return {cycles_, std::max(done, served_at) - 1 + write_latency_};
  }

  L1Client client_;
  L1Arbiter* arbiter_;
  const PackerParameters* parameters_;
  uint32_t beat_datums_;
  Cycle write_latency_ = parameters_->write_latency;
  Load load_{};
  bool accumulates_ = false;
  uint32_t cycles_ = 0;
  L1Arbiter::Request request_{};
  L1Arbiter::Pattern pattern_;
  Cycle next_read_ = 0;
  Cycle done_at_ = 0;  // What next_read_ would be but for L1.
  Cycle busy_cycles_ = 0;
};

}  // namespace tensim
