// The instructions that move data between registers and between lanes.
#include "models/common/fault.hpp"
#include "models/tensix/sfpu/datapath.hpp"

namespace tensim::sfpu {
namespace {

// SFPTRANSP, SFPSHFT2 and the arg-max treat the general registers as two groups.
constexpr unsigned kGroup = 4;

// By SFPSWAP's modifier, the lanes that leave the minimum in VD. The others leave the maximum.
constexpr std::array<LaneMask, 16> kMinimumInVd = {0,
                                                   kAllLanes,
                                                   0x0000FFFF,
                                                   0x00FF00FF,
                                                   0xFF0000FF,
                                                   lanes_of_row(0),
                                                   lanes_of_row(1),
                                                   lanes_of_row(2),
                                                   lanes_of_row(3)};

// Each row moves one lane along, and its last lane comes round to the first.
Lanes rotated(const Lanes& values) {
  return by_lane([&](unsigned lane) {
    return values[lane % kLaneColumns == 0 ? lane + kLaneColumns - 1 : lane - 1];
  });
}

}  // namespace

// SFPSWAP compares in its first cycle...
void Datapath::begin_swap(const Operation& op) {
  claim_multiplier();
  claim_result_bus(op);
  const LaneMask c_is_less = lanes_where([](uint32_t c, uint32_t b) { return precedes(c, b); },
                                         registers_[op.vc], registers_[op.vb]);
  const LaneMask out_of_order =
      c_is_less ^ ~kMinimumInVd[op.modifier] ^ settings_.lanes_with(LaneOption::reverse_swap);
  swap_ = {op, enabled_ & (op.modifier == 0 ? kAllLanes : out_of_order), now_ + latency_of(op)};
}

// ...and reads its registers again in the second. A macro can make VB differ from VD, and VC the
// same as VD, which then gets what VC does.
[[gnu::noinline]] void Datapath::finish_swap(const Swap& swap) {
  const Operation& op = swap.op;
  const LaneMask tracking = swap.lanes & settings_.lanes_with(LaneOption::track_index);
  const auto send = [&](unsigned to, unsigned from) {
    // Where indices are tracked, the second group holds them and follows the first.
    const LaneMask lanes = to < kGroup ? swap.lanes : swap.lanes & ~tracking;
    if (to < kGeneralRegisters) registers_.write(to, lanes, registers_[from], swap.due);
    registers_.write(kGroup + to % kGroup, tracking, registers_[kGroup + from % kGroup], swap.due);
  };
  send(op.vd, op.vc);
  send(op.vc, op.vb);
}

// SFPTRANSP: within each group, row i of register j trades places with row j of register i.
void Datapath::transpose() {
  for (unsigned vd = 0; vd < kGeneralRegisters; ++vd) {
    const Lanes value = by_lane([&](unsigned lane) {
      const Lanes& source = registers_[vd - vd % kGroup + lane / kLaneColumns];
      return source[vd % kGroup * kLaneColumns + lane % kLaneColumns];
    });
    registers_.write(vd, enabled_, value, now_ + 1);
  }
}

// SFPSHFT2
void Datapath::shuffle(const Operation& op) {
  const Lanes& b = registers_[op.vb];
  const Lanes& c = registers_[op.vc];
  switch (op.shuffle()) {
    case Shuffle::copy4: return shift_registers_down(op, {});
    case Shuffle::chained_copy4:
      return shift_registers_down(
          op, by_lane([&](unsigned lane) {
            return lane + kLaneColumns < kLanes ? registers_[0][lane + kLaneColumns] : 0;
          }));
    case Shuffle::rotate_and_copy4: return shift_registers_down(op, rotate_lanes(op));
    case Shuffle::rotate_lanes: return write_result(op, rotate_lanes(op));
    case Shuffle::shift_lanes:
      return write_result(
          op,
          select(in_every_row(1), traits_.lane_shift_leaks ? last_rotated_ : Lanes{}, rotated(c)));
    case Shuffle::shift_bits_by_register: return write_result(op, lanewise<shift_logically>(b, c));
    case Shuffle::shift_bits_by_immediate:
      return write_result(op, lanewise<shift_logically>(b, broadcast(op.signed_imm12())));
    default: throw_undefined("SFPSHFT2 has no such mode");
  }
}

// Each register of the first group takes the value of the next, and the last takes `last`.
void Datapath::shift_registers_down(const Operation& op, const Lanes& last) {
  claim_result_bus(op);
  for (unsigned vd = 0; vd < kGroup; ++vd) {
    registers_.write(vd, enabled_, vd + 1 < kGroup ? registers_[vd + 1] : last,
                     now_ + latency_of(op));
  }
}

Lanes Datapath::rotate_lanes(const Operation& op) {
  return last_rotated_ = rotated(registers_[op.vc]);
}

}  // namespace tensim::sfpu
