#include "models/tensix/misc/misc_unit.hpp"

#include "models/common/bits.hpp"

namespace tensim {
namespace {

using isa::Opcode;

void set_one(isa::SETADC operands, AddressCounters& counters) {
  AddressChannel& channel = counters.channel[operands.channel_index()];
  switch (operands.dimension_index()) {
    case 0: channel.x.set(operands.value()); break;
    case 1: channel.y.set(operands.value()); break;
    case 2: channel.z.set(operands.value()); break;
    default: channel.w.set(operands.value()); break;
  }
}

// The XY and ZW instructions carry a 3-bit value for two counters in each channel.
void update_pairs(const Instruction& instruction, AddressCounters& counters) {
  const isa::SETADCXY operands{instruction.word};
  const Opcode opcode = instruction.opcode();
  const auto update = [&](auto& counter, uint32_t value, unsigned select_bit) {
    if (opcode == Opcode::INCADCXY || opcode == Opcode::INCADCZW) {
      counter.add(value);
    } else if (bit(operands.bit_mask(), select_bit)) {
      const bool relative = opcode == Opcode::ADDRCRXY || opcode == Opcode::ADDRCRZW;
      counter.set(value + (relative ? counter.carriage() : 0));
    }
  };
  const auto update_all = [&](auto first, auto second) {
    update(counters.channel[0].*first, operands.ch0_x(), 0);
    update(counters.channel[0].*second, operands.ch0_y(), 1);
    update(counters.channel[1].*first, operands.ch1_x(), 2);
    update(counters.channel[1].*second, operands.ch1_y(), 3);
  };
  if (opcode <= Opcode::ADDRCRXY) {
    update_all(&AddressChannel::x, &AddressChannel::y);
  } else {
    update_all(&AddressChannel::z, &AddressChannel::w);
  }
}

// Two bits, where not zero, name another thread's counters.
unsigned addressed_thread(const Instruction& instruction) {
  if (instruction.opcode() == Opcode::SETADCXX) return instruction.thread;
  const uint32_t named =
      bits(instruction.word, instruction.opcode() == Opcode::SETADC ? 16 : 18, 2);
  return named == 0 ? instruction.thread : named - 1;
}

}  // namespace

uint32_t first_src_row(const ConfigState& config, unsigned thread, unsigned unpacker) {
  return 16 * config.get(thread, unpacker == 0 ? cfg::SRCA_SET_Base : cfg::SRCB_SET_Base);
}

Admission MiscUnit::try_issue(const Instruction& instruction, Cycle /*now*/) {
  switch (instruction.opcode()) {
    case Opcode::NOP: return {};
    case Opcode::SETDVALID: hand_over_banks(instruction); return {};
    case Opcode::RSTDMA: throw_opcode_not_modelled(instruction);
    default: break;
  }
  for (unsigned user = 0; user < 3; ++user) {
    if (!bit(isa::SETADC{instruction.word}.units(), user)) continue;
    AddressCounters& target = counters_[addressed_thread(instruction)][user];
    if (instruction.opcode() == Opcode::SETADC) {
      set_one({instruction.word}, target);
    } else if (instruction.opcode() == Opcode::SETADCXX) {
      target.channel[0].x.set(isa::SETADCXX{instruction.word}.x_start());
      target.channel[1].x.set(isa::SETADCXX{instruction.word}.x_end());
    } else {
      update_pairs(instruction, target);
    }
  }
  return {};
}

// Not ordered behind the unpackers' work, and the bank keeps its implied format.
void MiscUnit::hand_over_banks(const Instruction& instruction) {
  for (unsigned unpacker = 0; unpacker < 2; ++unpacker) {
    if (!bit(isa::SETDVALID{instruction.word}.setvalid(), unpacker)) continue;
    SrcPort& src = unpacker == 0 ? srca : srcb;
    src->give_away(SrcSide::unpacker);
    src->flip(SrcSide::unpacker);
    counters_[instruction.thread][unpacker].src_row =
        first_src_row(config->state(), instruction.thread, unpacker);
  }
}

}  // namespace tensim
