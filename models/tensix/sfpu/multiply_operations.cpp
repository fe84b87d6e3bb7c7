// The instructions of the multiply sub-unit: multiply-adds, lookup tables and SFPMUL24.
#include <algorithm>
#include <utility>

#include "models/common/fault.hpp"
#include "models/tensix/sfpu/datapath.hpp"
#include "models/tensix/sfpu/multiply_add.hpp"

namespace tensim::sfpu {
namespace {

using isa::Opcode;

constexpr unsigned kNegateVb = 1;
constexpr unsigned kNegateVc = 2;

Lanes negated_if(bool negate, const Lanes& values) {
  return lanewise([flip = negate ? kSign : 0](uint32_t x) { return x ^ flip; }, values);
}

constexpr unsigned register_named_by(uint32_t index_lane) { return bits(index_lane, 0, 4); }

// ---- Lookup tables ----

// A sign, a negated 3-bit exponent and four bits of mantissa.
constexpr uint32_t coefficient8(uint32_t packed, unsigned lowest) {
  const uint32_t byte = bits(packed, lowest, 8);
  if (byte == 0xFF) return 0;
  return bits(byte, 7, 1) << 31 | (kBias - bits(byte, 4, 3)) << kMantissaBits |
         bits(byte, 0, 4) << (kMantissaBits - 4);
}

// FP16, except that it is the highest exponent that means zero.
constexpr uint32_t coefficient16(uint32_t packed, unsigned lowest) {
  const uint32_t half = bits(packed, lowest, 16);
  return bits(half, 10, 5) == 0x1F ? widen_fp16(half) & ~kExponent : widen_fp16(half);
}

// One piece of a piecewise linear function, in each lane.
struct Line {
  Lanes slope;
  Lanes intercept;
};

// Three registers from 0 and three from 4 describe the ranges below 1, below 2, and from 2 up.
Line line_for(const Operation& op, const RegisterFile& registers, const Lanes& x) {
  constexpr unsigned kFp16 = 2;
  constexpr unsigned kLastSplitAtFour = 1;
  const auto from = [&](float bound) {
    return lanes_where([=](uint32_t value) { return value >= fp32(bound); }, x);
  };
  const LaneMask from_one = from(1.0F);
  const LaneMask from_two = from(2.0F);
  const auto entry = [&](unsigned base) {
    return select(from_two, registers[base + 2],
                  select(from_one, registers[base + 1], registers[base]));
  };
  const auto fp16 = [](const Lanes& packed, unsigned lowest) {
    return lanewise([=](uint32_t pair) { return coefficient16(pair, lowest); }, packed);
  };

  const Lanes first = entry(0);
  if (op.opcode() == Opcode::SFPLUT) {
    return {lanewise([](uint32_t pair) { return coefficient8(pair, 8); }, first),
            lanewise([](uint32_t pair) { return coefficient8(pair, 0); }, first)};
  }
  const Lanes second = entry(4);
  if (!op.has(kFp16)) return {first, second};
  // The bit that asks for three FP16 entries also makes the destination indirect.
  if (op.has(kIndirectVd)) return {fp16(first, 16), fp16(first, 0)};

  // Six entries: the upper part of each range takes the high halves.
  const LaneMask upper = merge(from_two, from(op.has(kLastSplitAtFour) ? 4.0F : 3.0F),
                               merge(from_one, from(1.5F), from(0.5F)));
  return {select(upper, fp16(first, 16), fp16(first, 0)),
          select(upper, fp16(second, 16), fp16(second, 0))};
}

// ---- SFPMUL24 ----

// The product goes through the floating-point adder as if it had a fixed exponent, so any VC but a
// zero or a denormal disturbs it.
uint32_t through_adder(uint32_t product, uint32_t c) {
  constexpr uint32_t kProductExponent = 129;
  if (datum::is_zero_or_denormal(c)) return product;
  const uint32_t common = std::max(kProductExponent, exponent_of(c));
  const uint32_t distance = (common - exponent_of(c)) % 32;
  const uint32_t guarded = significand_of(c) << 3;
  const uint32_t aligned_product = product >> (common - kProductExponent) % 32;
  if (guarded >> distance == 0) return aligned_product;
  const uint32_t sticky = bits(guarded, 0, distance) >> 16 != 0 ? 1U << 16 : 0;
  return (aligned_product + (guarded >> distance) + sticky) & kMantissa;
}

Lanes multiply_integers(const Lanes& a, const Lanes& b, const Lanes& c, bool upper_half) {
  return by_lane([&](unsigned lane) {
    const uint64_t product = uint64_t{a[lane] & kMantissa} * (b[lane] & kMantissa);
    return through_adder(product >> (upper_half ? kMantissaBits : 0) & kMantissa, c[lane]);
  });
}

}  // namespace

// SFPSWAP borrows this sub-unit, so a macro can ask for it twice at once.
void Datapath::claim_multiplier() {
  if (std::exchange(multiplier_claimed_at_, now_) == now_) {
    throw_undefined("an SFPSWAP in the same cycle as an instruction of the multiply sub-unit");
  }
}

void Datapath::execute_on_multiplier(const Operation& op) {
  claim_multiplier();
  // SFPADD and SFPMUL are other names for SFPMAD.
  const bool takes_registers = op.opcode() == Opcode::SFPMAD || op.opcode() == Opcode::SFPADD ||
                               op.opcode() == Opcode::SFPMUL;
  if (!takes_registers || op.modifier != 0)
    return kRecompiled<&Datapath::multiply_prepared_operands>(*this, op);
  if (!is_writable(op.vd)) return;
  registers_.produce(op.vd, enabled_, now_ + latency_of(op), [&] {
    return multiply_add(chip_, registers_[op.va], registers_[op.vb], registers_[op.vc]);
  });
}

void Datapath::multiply_prepared_operands(const Operation& op) {
  const Lanes result = multiplier_result(op);
  if (!op.has(kIndirectVd) || op.vd == kStagingRegister) return write_result(op, result);
  for (unsigned vd = 0; vd < kGeneralRegisters; ++vd) {
    const LaneMask naming_it = lanes_where(
        [=](uint32_t index) { return register_named_by(index) == vd; }, registers_[kIndexRegister]);
    registers_.write(vd, enabled_ & naming_it, result, now_ + latency_of(op));
  }
}

Lanes Datapath::multiplier_result(const Operation& op) const {
  const Lanes& b = registers_[op.vb];
  const Lanes& c = registers_[op.vc];
  const auto immediate = [&] { return broadcast(op.imm16() << 16); };
  const auto signed_c = [&] { return negated_if(op.has(kNegateVc), c); };
  switch (op.opcode()) {
    case Opcode::SFPADDI:
      return multiply_add(chip_, immediate(), broadcast(fp32(1.0F)), signed_c());
    case Opcode::SFPMULI: return multiply_add(chip_, immediate(), signed_c(), {});
    case Opcode::SFPLUT:
    case Opcode::SFPLUTFP32: return look_up(op);
    case Opcode::SFPMUL24: return multiply_integers(operand_a(op), b, c, op.has(1));
    default:
      return multiply_add(chip_, operand_a(op), negated_if(op.has(kNegateVb), b), signed_c());
  }
}

Lanes Datapath::operand_a(const Operation& op) const {
  if (!op.has(kIndirectVa)) return registers_[op.va];
  return by_lane([&](unsigned lane) {
    return registers_[register_named_by(registers_[kIndexRegister][lane])][lane];
  });
}

// SFPLUT and SFPLUTFP32: a piecewise linear function of the magnitude of LReg 3.
Lanes Datapath::look_up(const Operation& op) const {
  constexpr unsigned kKeepSign = 4;
  const Lanes& input = registers_[3];
  const Lanes magnitude = lanewise([](uint32_t x) { return x & kMagnitude; }, input);
  const Line line = line_for(op, registers_, magnitude);
  const uint32_t copied = op.has(kKeepSign) ? kSign : 0;
  return lanewise([=](uint32_t y, uint32_t x) { return with_field(y, copied, x); },
                  multiply_add(chip_, line.slope, magnitude, line.intercept), input);
}

}  // namespace tensim::sfpu
