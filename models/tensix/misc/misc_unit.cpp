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
template <auto kFirst, auto kSecond, typename Update>
void for_each_of_pairs(isa::SETADCXY operands, AddressCounters& counters, Update update) {
  update(counters.channel[0].*kFirst, operands.ch0_x(), bit(operands.bit_mask(), 0));
  update(counters.channel[0].*kSecond, operands.ch0_y(), bit(operands.bit_mask(), 1));
  update(counters.channel[1].*kFirst, operands.ch1_x(), bit(operands.bit_mask(), 2));
  update(counters.channel[1].*kSecond, operands.ch1_y(), bit(operands.bit_mask(), 3));
}

void update(const Instruction& instruction, AddressCounters& counters) {
  const uint32_t word = instruction.word;
  const auto xy = [&](auto action) {
    for_each_of_pairs<&AddressChannel::x, &AddressChannel::y>({word}, counters, action);
  };
  const auto zw = [&](auto action) {
    for_each_of_pairs<&AddressChannel::z, &AddressChannel::w>({word}, counters, action);
  };
  const auto set = [](auto& counter, uint32_t value, bool selected) {
    if (selected) counter.set(value);
  };
  const auto add = [](auto& counter, uint32_t value, bool /*selected*/) { counter.add(value); };
  const auto add_to_carriage = [](auto& counter, uint32_t value, bool selected) {
    if (selected) counter.add_to_carriage(value);
  };
  switch (instruction.opcode()) {
    case Opcode::SETADC: return set_one({word}, counters);
    case Opcode::SETADCXX:
      counters.channel[0].x.set(isa::SETADCXX{word}.x_start());
      return counters.channel[1].x.set(isa::SETADCXX{word}.x_end());
    case Opcode::SETADCXY: return xy(set);
    case Opcode::SETADCZW: return zw(set);
    case Opcode::INCADCXY: return xy(add);
    case Opcode::INCADCZW: return zw(add);
    case Opcode::ADDRCRXY: return xy(add_to_carriage);
    default: return zw(add_to_carriage);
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
  auto& of_thread = counters_[addressed_thread(instruction)];
  for (uint32_t users = isa::SETADC{instruction.word}.units(); users != 0; users &= users - 1)
    update(instruction, of_thread[std::countr_zero(users)]);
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
