// The matrix unit's one-cycle instructions: counters, clearing and bank hand-back.
#include "models/tensix/math/matrix_unit.hpp"

namespace tensim {

using isa::Opcode;

constexpr unsigned kQuarterRows = kDestRows / 4;

void MatrixUnit::control(const Issue& issue) {
  const uint32_t word = issue.instruction.word;
  switch (issue.instruction.opcode()) {
    case Opcode::SETRWC:
      issue.counters.set({word});
      if (const uint32_t done_with = isa::SETRWC{word}.clear_dvalid())
        release_banks(issue.instruction, done_with);
      break;
    case Opcode::INCRWC: issue.counters.increment({word}); break;
    case Opcode::ZEROACC: clear_dest(issue); break;
    case Opcode::ZEROSRC: clear_src({word}); break;
    case Opcode::CLEARDVALID: give_back_banks(issue); break;
    case Opcode::GATESRCRST: break;  // Drops a cached SrcB operand, and this model has none stale.
    case Opcode::CLREXPHIST:
      if (sideband.size() != 0) move_data(tape_, [this] { sideband->clear_histograms(); });
      break;
    default: throw_opcode_not_modelled(issue.instruction);
  }
}

// ZEROACC leaves the data alone and clears valid bits, or with `clear_zero_flags` sets them again.
void MatrixUnit::clear_dest(const Issue& issue) {
  enum Mode : uint32_t { kRow, kFace, kHalf, kAll };
  const isa::ZEROACC operands{issue.instruction.word};
  const uint32_t mode = operands.clear_mode() % 4;
  bool wide = operands.use_32_bit_mode() != 0;
  bool valid = operands.clear_zero_flags() != 0;
  if (issue.config.on_wormhole()) {
    valid = mode != kRow && operands.use_32_bit_mode() != 0;  // That bit's meaning on Wormhole.
    wide = mode == kRow ? issue.dest_is_32b() : bit(operands.clear_mode(), 2);
  } else if (operands.clear_mode() == 4 || operands.clear_mode() == 5) {
    throw_undefined("a reserved ZEROACC mode");
  }
  const auto mark_bits = [&](unsigned first, unsigned count) {
    if (!valid) results_.cancel_validation(first, count);
    move_data(tape_, [=, this] { dest->set_valid_bits(first, count, valid); });
  };
  const auto mark_rows = [&](unsigned first, unsigned count) {
    for (unsigned row = first; row < first + count; ++row) {
      const DestRows mapped = DestMapping::from(issue.config).rows(row, 1, wide);
      if (!valid) announce(issue, mapped, event::Use::clear);
      mark_bits(mapped.valid_bit[0], 1);
    }
  };

  const auto mark_range = [&](unsigned first, unsigned count) {
    if (observer_ != nullptr && !valid)
      observer_->on(event::DestClear{issue.instruction, first, count});
    mark_bits(first, count);
  };
  switch (mode) {
    case kRow: {
      const unsigned row = issue.dest_row(operands.where());
      mark_rows(row, 1);
      // Wormhole's erratum: the 16-bit row of that number goes too, if it is in another quarter.
      const unsigned intended = DestMapping{}.rows(row, 1, wide).valid_bit[0];
      if (issue.config.on_wormhole() && intended / kQuarterRows != row / kQuarterRows)
        mark_bits(row, 1);
      break;
    }
    case kFace:
      if (const auto first = first_row_of_face(issue, operands.where(), wide))
        mark_rows(*first, kFaceRows);
      break;
    case kHalf: mark_range(operands.where() % 2 * (kDestRows / 2), kDestRows / 2); return;
    default: mark_range(0, kDestRows); return;
  }
  issue.apply_address_mode();
}

// Wormhole ignores a face past the end. Blackhole counts from the half that the thread works in.
std::optional<unsigned> MatrixUnit::first_row_of_face(const Issue& issue, unsigned face,
                                                      bool wide) {
  const unsigned rows = wide ? kDestRows / 2 : kDestRows;
  if (issue.config.on_wormhole()) {
    const unsigned first = face % 256 * kFaceRows;
    return first < rows ? std::optional(first) : std::nullopt;
  }
  const bool upper = !issue.config.flag(cfg::DEST_ACCESS_CFG_zeroacc_absolute_tile_mode) &&
                     issue.dest_row(face) >= rows / 2;
  return (face * kFaceRows + (upper ? rows / 2 : 0)) % rows;
}

// Only SrcA can be cleared to minus infinity, which is all ones.
void MatrixUnit::clear_src(isa::ZEROSRC operands) {
  const auto clear = [&](auto& src, uint32_t value) {
    const SrcSide side = operands.write_mode() != 0 ? SrcSide::matrix : SrcSide::unpacker;
    for (unsigned bank = 0; bank < 2; ++bank) {
      if (operands.bank_mask() != 0 || bank == src->bank_of(side))
        move_data(tape_, [=, &src] { src->modify(bank).fill(value); });
    }
  };
  if (bit(operands.src_mask(), 0)) clear(srca, operands.zero_val() != 0 ? datum::kSrcBits : 0);
  if (bit(operands.src_mask(), 1)) clear(srcb, 0);
}

void MatrixUnit::give_back_banks(const Issue& issue) {
  const isa::CLEARDVALID operands{issue.instruction.word};
  const bool reset = bit(operands.reset(), 0);
  const bool keep_reading = bit(operands.reset(), 1);
  if (!reset) announce(issue, operands.clear_dvalid(), event::SrcAction::What::release);
  if (!reset && !keep_reading)
    announce(issue, operands.clear_dvalid(), event::SrcAction::What::flip);
  const auto give_back = [&](auto& src, bool selected) {
    if (reset) {
      src->reset_ownership();
    } else if (selected) {
      src->give_away(SrcSide::matrix);
      if (!keep_reading) src->flip(SrcSide::matrix);
    }
  };
  give_back(srca, bit(operands.clear_dvalid(), 0));
  give_back(srcb, bit(operands.clear_dvalid(), 1));
}

}  // namespace tensim
