// Dispatch, and the instructions that move data in and out of the registers.
#include "models/tensix/sfpu/datapath.hpp"

#include <functional>
#include <stdexcept>
#include <utility>

#include "models/common/fault.hpp"

namespace tensim::sfpu {
namespace {

using isa::Opcode;

// SFPCONFIG's modifiers.
constexpr unsigned kImmediateIsValue = 1;
constexpr unsigned kImmediateIsMask = 8;  // With two bits to a column.

// Bit 1 of an address picks the odd columns.
LaneMask odd_lanes(unsigned address, LaneMask always_odd) {
  return all_lanes_if(bit(address, 1)) | always_odd;
}

// SFPCONFIG can merge a value into the two settings that are made of separate fields.
Lanes merge_setting(const Operation& op, const Lanes& old, const Lanes& value) {
  switch (bits(op.modifier, 1, 2)) {
    case 1: return lanewise(std::bit_or{}, old, value);
    case 2: return lanewise(std::bit_and{}, old, value);
    case 3: return lanewise(std::bit_xor{}, old, value);
    default: return value;
  }
}

}  // namespace

Datapath::Datapath(Generation chip, const VectorUnitParameters& parameters)
    : chip_(chip), traits_(traits_of(chip)), parameters_(parameters), predication_(traits_) {}

void Datapath::begin_cycle(Cycle now) {
  now_ = now;
  registers_.land(now);
  enabled_ = predication_.enabled() & ~settings_.lanes_in_masked_rows();
  if (swap_) [[unlikely]] {
    finish_swap(*std::exchange(swap_, std::nullopt));
    registers_.land(now);  // In case it is configured to take one cycle.
  }
}

void Datapath::catch_up_with(Cycle now) {
  while (now_ != now) begin_cycle(settled() ? now : now_ + 1);
}

uint32_t Datapath::latency_of(const Operation& op) const {
  if (op.unit == SubUnit::multiply) return parameters_.multiply_latency;
  const bool crosses_lanes = op.opcode() == Opcode::SFPSWAP || op.shuffles_within_rows();
  return crosses_lanes ? parameters_.cross_lane_latency : 1;
}

void Datapath::execute(const Operation& op) {
  if (op.opcode() == Opcode::SFPNOP) return;
  if (op.unit == SubUnit::multiply) return execute_on_multiplier(op);
  kRecompiled<&Datapath::execute_in_lanes>(*this, op);
}

void Datapath::execute_in_lanes(const Operation& op) {
  const Lanes& b = registers_[op.vb];
  const Lanes& c = registers_[op.vc];
  switch (op.opcode()) {
    case Opcode::SFPLOADI: return load_immediate(op);
    case Opcode::SFPMOV: return move(op);
    case Opcode::SFPCONFIG: return configure(op);

    case Opcode::SFPAND: return write_result(op, lanewise(std::bit_and{}, b, c));
    case Opcode::SFPOR: return write_result(op, lanewise(std::bit_or{}, b, c));
    case Opcode::SFPXOR: return write_result(op, lanewise(std::bit_xor{}, b, c));
    case Opcode::SFPNOT: return write_result(op, lanewise(std::bit_not{}, c));
    case Opcode::SFPIADD: return add_integers(op);
    case Opcode::SFPSHFT: return shift(op);
    case Opcode::SFPABS: return absolute_value(op, op.has(1));
    case Opcode::SFPLZ: return count_leading_zeros(op);

    case Opcode::SFPEXEXP: return extract_exponent(op);
    case Opcode::SFPEXMAN: return extract_mantissa(op);
    case Opcode::SFPDIVP2: return adjust_exponent(op);
    case Opcode::SFPSETEXP: return set_exponent(op);
    case Opcode::SFPSETMAN: return set_field(op, kMantissa, op.imm12() << 11);
    case Opcode::SFPSETSGN: return set_field(op, kSign, op.imm12() << 31);

    case Opcode::SFPSETCC: return compare_with_zero(op);
    case Opcode::SFPGT:
    case Opcode::SFPLE: return compare(op);
    case Opcode::SFPENCC: return predication_.enable(op);
    case Opcode::SFPCOMPC: return predication_.complement();
    case Opcode::SFPPUSHC: return predication_.push(op.modifier);
    case Opcode::SFPPOPC: return predication_.pop(op.modifier);

    case Opcode::SFP_STOCH_RND: return round(op);
    case Opcode::SFPCAST: return cast(op);
    case Opcode::SFPARECIP: return approximate(op);

    case Opcode::SFPSWAP: return begin_swap(op);
    case Opcode::SFPTRANSP: return transpose();
    case Opcode::SFPSHFT2: return shuffle(op);
    default: throw std::logic_error("an access to DEST needs load() or store()");
  }
}

void Datapath::write_result(const Operation& op, const Lanes& value, LaneMask lanes) {
  if (!is_writable(op.vd)) return;
  if (op.unit == SubUnit::simple || op.unit == SubUnit::round) claim_result_bus(op);
  registers_.write(op.vd, lanes, value, now_ + latency_of(op));
}

// The simple and the round sub-unit share their way back to the registers. Their results can meet
// in a macro, or on Wormhole straight after a shuffle that takes two cycles.
void Datapath::claim_result_bus(const Operation& op) {
  const Cycle due = now_ + latency_of(op);
  Cycle& claimed_for = result_bus_claimed_for_[op.vd == kStagingRegister ? 1 : 0];
  if (claimed_for == due) {
    throw_undefined("two results of the simple and round sub-units are due in the same cycle");
  }
  claimed_for = std::max(claimed_for, due);
}

void Datapath::load(unsigned vd, DestFormat format, unsigned address, const DestRow* rows) {
  if (!is_writable(vd)) return;
  const LaneMask lanes = (enabled_ | all_lanes_if(format == DestFormat::int32_all_lanes)) &
                         ~settings_.lanes_with(LaneOption::block_load);
  const LaneMask odd = odd_lanes(address, settings_.lanes_with(LaneOption::load_odd_columns));
  registers_.produce(vd, lanes, now_ + 1, [&] {
    return from_dest(gather(rows, loads_32_bits(format), odd), format, registers_[vd],
                     settings_.lanes_with(LaneOption::fp16_infinity), traits_);
  });

  // For an arg-max, the register four further on gets each datum's place in DEST.
  const LaneMask capturing = lanes & settings_.lanes_with(LaneOption::track_index) &
                             settings_.lanes_with(LaneOption::capture_index);
  if (vd >= 4 || capturing == 0) return;
  const Lanes places = by_lane(
      [&](unsigned lane) { return (address & ~3U) * kColumns + 2 * lane + bits(odd, lane, 1); });
  registers_.write(vd + 4, capturing, places, now_ + 1);
}

unsigned Datapath::store(unsigned vd, DestFormat format, unsigned address, DestRow* rows) const {
  const LaneMask lanes = (enabled_ | all_lanes_if(format == DestFormat::int32_all_lanes)) &
                         ~settings_.lanes_with(LaneOption::block_store);
  const LaneMask odd = odd_lanes(address, settings_.lanes_with(LaneOption::store_odd_columns));
  scatter(to_dest(registers_[vd], format, traits_), stores_32_bits(format), odd, lanes, rows);
  unsigned written = 0;
  for (unsigned row = 0; row < kLaneRows; ++row) {
    if ((lanes & lanes_of_row(row)) != 0) written |= 1U << row;
  }
  return written;
}

bool Datapath::take_as_template(const Operation& op) {
  constexpr unsigned kFirstBackdoor = 12;
  if (op.vd < kFirstBackdoor || op.unit == SubUnit::load || op.opcode() == Opcode::SFPCONFIG) {
    return false;
  }
  const LaneMask closed = settings_.lanes_with(LaneOption::no_backdoor_load);
  if (closed == kAllLanes) return false;
  if (closed != 0) throw_not_modelled("DISABLE_BACKDOOR_LOAD in only some lanes");
  settings_.write(Settings::kFirstTemplate + op.vd - kFirstBackdoor, kAllLanes, broadcast(op.word));
  return true;
}

// SFPLOADI
void Datapath::load_immediate(const Operation& op) {
  enum Mode { kBf16 = 0, kFp16 = 1, kUnsigned = 2, kSigned = 4, kHighHalf = 8, kLowHalf = 10 };
  const auto set = [&](uint32_t value, uint32_t field = ~0U) {
    write_result(op, lanewise([=](uint32_t old) { return with_field(old, field, value); },
                              registers_[op.vd]));
  };
  const uint32_t immediate = isa::SFPLOADI{op.word}.imm16();
  switch (op.modifier) {
    case kBf16: return set(immediate << 16);
    case kFp16: return set(widen_fp16(immediate));
    case kUnsigned: return set(immediate);
    case kSigned: return set(sign_extend(immediate, 16));
    case kHighHalf: return set(immediate << 16, 0xFFFF0000);
    case kLowHalf: return set(immediate, 0x0000FFFF);
    default: throw_undefined("SFPLOADI has no such mode");
  }
}

// SFPMOV
void Datapath::move(const Operation& op) {
  constexpr unsigned kNegate = 1;
  constexpr unsigned kIgnoreFlags = 2;  // Only by itself.
  constexpr unsigned kFromSetting = 8;
  constexpr unsigned kRandomSource = 9;
  if (op.has(kFromSetting)) {
    return write_result(op, op.vc == kRandomSource ? prng_.draw(enabled_) : settings_.read(op.vc));
  }
  const uint32_t flip = op.has(kNegate) ? kSign : 0;
  write_result(op, lanewise([=](uint32_t c) { return c ^ flip; }, registers_[op.vc]),
               op.modifier == kIgnoreFlags ? kAllLanes : enabled_);
}

// Even an immediate goes only to the lanes that the data has enabled.
bool Datapath::may_carry_data_into_settings(const Operation& op) const {
  if (op.opcode() != Opcode::SFPCONFIG) return false;
  if (op.vd != Settings::kLaneConfig) return op.vd <= Settings::kMacroOptions;
  return op.modifier != kImmediateIsValue || settings_.read(op.vd) != broadcast(op.imm16());
}

// SFPCONFIG. The first row of lanes decides for all four, whatever LaneConfig's row mask says.
[[gnu::noinline]] void Datapath::configure(const Operation& op) {
  LaneMask lanes = in_every_row(predication_.enabled());
  for (unsigned column = 0; op.has(kImmediateIsMask) && column < kLaneColumns; ++column) {
    if (!bit(op.imm16(), 2 * column)) lanes &= ~in_every_row(1U << column);
  }
  const Lanes first_row =
      by_lane([&](unsigned lane) { return registers_[0][lane % kLaneColumns]; });
  const bool immediate = op.has(kImmediateIsValue);
  const Lanes value = immediate ? broadcast(op.imm16()) : first_row;

  if (op.vd < Settings::kFirstSequence) {
    settings_.write(op.vd, lanes, first_row);
  } else if (op.vd < Settings::kMacroOptions) {
    settings_.write(op.vd, lanes, value);
  } else if (op.vd == Settings::kMacroOptions || op.vd == Settings::kLaneConfig) {
    const Lanes old = settings_.read(op.vd);
    const uint32_t reach = immediate ? 0xFFFF : ~0U;
    settings_.write(op.vd, lanes,
                    lanewise([=](uint32_t was, uint32_t is) { return with_field(was, reach, is); },
                             old, merge_setting(op, old, value)));
  } else if (const unsigned constant = op.vd - kFirstProgrammableConstant;
             constant < kProgrammableDefaults.size()) {
    registers_.write(op.vd, lanes, immediate ? broadcast(kProgrammableDefaults[constant]) : value,
                     now_ + 1);
  }
}

}  // namespace tensim::sfpu
