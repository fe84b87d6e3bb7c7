// The scalar unit's moves between GPRs and the state of other units.
#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "models/tensix/scalar/scalar_unit.hpp"

namespace tensim {
namespace {

// Unlike SETADC, this leaves the counter's other value alone.
template <typename Counter>
void set_one_value(Counter& counter, bool carriage, uint32_t value) {
  const uint32_t position = carriage ? counter.value() : value;
  if (carriage) counter.set(value);
  counter.add(position - counter.value());
}

}  // namespace

// Sources 0 to 9 are the packers' statistics. The others give zeros, which clears GPRs.
void ScalarUnit::set_from_signals(const Instruction& instruction) {
  constexpr uint32_t kPackerSources = 10;
  constexpr Quad kTileHeaderFields = {0xFFFF, 0x00FF0000, ~0U, 0};
  enum Size : uint32_t { kHalf, kWord, kQuad, kTileHeader };
  const isa::SETDMAREG operands{instruction.word};
  const unsigned thread = instruction.thread;
  const uint32_t selection = operands.payload_sig_sel();
  Quad values{};
  if (const unsigned source = bits(selection, 3, 4); source < kPackerSources) {
    if (sideband.size() == 0) throw_not_modelled("SETDMAREG from Blackhole's packer");
    values = sideband->signals(source, bits(selection, 7, 4), thread, {config->state(), thread});
  }
  const uint32_t size = operands.payload_sig_sel_size();
  const uint32_t word = values[bits(selection, 1, 2)];
  if (size == kHalf) return write_half(thread, operands.half_gpr(), word >> selection % 2 * 16);
  if (size == kWord) return gprs->write(thread, operands.half_gpr() / 2, word);
  for (unsigned i = 0; i < 4; ++i) {
    const unsigned gpr = operands.half_gpr() / 8 * 4 + i;
    const uint32_t written = size == kQuad ? ~0U : kTileHeaderFields[i];
    gprs->write(thread, gpr, (gprs->read(thread, gpr) & ~written) | (values[i] & written));
  }
}

void ScalarUnit::move_to_config(const Instruction& instruction) {
  const isa::REG2FLOP operands{instruction.word};
  if (operands.target_sel() != 0) throw_not_modelled("REG2FLOP to target 1");
  const cfg::Layout layout = config->state().layout();
  const uint32_t word = layout.first_thcon_word + operands.flop_index();
  if (word >= layout.first_global_word) {
    throw_undefined(fmt::format("REG2FLOP cannot reach configuration word {}", word));
  }
  const uint32_t count = operands.size_sel() == 0 ? 4 : 1;
  for (uint32_t i = 0; i < count; ++i) {
    const unsigned bank = config->state().bank_of(instruction.thread);
    const uint32_t value = gprs->read(instruction.thread, (operands.reg_index() & -count) + i);
    config->write(bank, (word & -count) + i, value);
    if (observer_ != nullptr)
      observer_->on(event::ConfigWrite{instruction, bank, (word & -count) + i, ~0U, value});
  }
}

void ScalarUnit::move_to_adc(const Instruction& instruction) {
  constexpr std::array<uint32_t, 4> kSizes = {0, 4, 2, 1};
  const isa::REG2FLOP operands{instruction.word};
  const uint32_t bytes = kSizes[operands.size_sel()];
  uint32_t value = 0;  // A misaligned piece reads as zero.
  if (bytes != 0 && operands.byte_offset() % bytes == 0) {
    value = gprs->read(instruction.thread, operands.reg_index()) >> 8 * operands.byte_offset() &
            ~0U >> (32 - 8 * bytes);
  }

  const unsigned thread =
      bit(operands.target_sel(), 0) ? operands.context_id_2() : instruction.thread;
  const uint32_t place = operands.flop_index();
  const uint32_t user = bits(place, 3, 2);
  if (thread >= kThreads || user > static_cast<uint32_t>(AdcUser::packer)) return;
  AddressChannel& channel =
      adcs->counters(thread, static_cast<AdcUser>(user)).channel[bits(place, 5, 1)];
  const bool carriage = bit(place, 2);
  switch (bits(place, 0, 2)) {
    case 0: return set_one_value(channel.x, carriage, value);
    case 1: return set_one_value(channel.y, carriage, value);
    case 2: return set_one_value(channel.z, carriage, value);
    default: return set_one_value(channel.w, carriage, value);
  }
}

// Four BF16 datums go to the bank that the unpacker is filling.
Stall ScalarUnit::try_store_to_src(const Instruction& instruction) {
  const isa::STOREIND operands{instruction.word};
  const unsigned thread = instruction.thread;
  const bool to_srcb = operands.reg_size_sel() != 0;
  SrcPort& src = to_srcb ? srcb : srca;
  if (const Stall stall = src->owned_by(SrcSide::unpacker, SrcSide::unpacker)) return stall;

  const Quad data = read_quad(thread, operands.gpr_data());
  const auto [base, offset] = take_indirect_address(instruction);
  const uint32_t address = (base + offset / 16) & 0xFFFFF;
  // SrcA's addresses start with four rows that do not exist.
  const uint32_t skipped_rows = to_srcb ? 0 : 4;
  if (address / 4 < skipped_rows) return {};
  uint32_t row = address / 4 - skipped_rows;
  const bool absolute = !to_srcb && config->state().get(thread, cfg::SRCA_SET_SetOvrdWithAddr) != 0;
  if (row >= (absolute ? kSrcRows : kFaceRows)) {
    throw_undefined(fmt::format("STOREIND cannot reach row {} of Src{}", row, to_srcb ? 'B' : 'A'));
  }
  if (!absolute) row += adcs->counters(thread, static_cast<AdcUser>(to_srcb)).src_row;

  if (observer_ != nullptr)
    observer_->on(event::SrcAction{instruction, to_srcb, event::SrcAction::What::scalar_write});
  // A GPR's low half is laid out as in DEST, and its high half as in a float.
  SrcRow& datums = src->modify(src->bank_of(SrcSide::unpacker)).row(row);
  for (unsigned i = 0; i < 2; ++i) {
    datums[address % 4 * 4 + 2 * i] = datum::from_dest_bf16(data[i]);
    datums[address % 4 * 4 + 2 * i + 1] = data[i] & datum::kBf16Bits;
  }
  return {};
}

}  // namespace tensim
