// The matrix unit's one-cycle instructions: counters, clearing and bank hand-back.
#include "models/tensix/math/matrix_unit.hpp"

namespace tensim {

using isa::Opcode;

void MatrixUnit::control(const Issue& issue) {
  const uint32_t word = issue.instruction.word;
  switch (issue.instruction.opcode()) {
    case Opcode::SETRWC:
      issue.counters.set({word});
      release_banks(issue, isa::SETRWC{word}.clear_dvalid());
      break;
    case Opcode::INCRWC: issue.counters.increment({word}); break;
    case Opcode::ZEROACC: clear_dest(issue); break;
    case Opcode::ZEROSRC: clear_src({word}); break;
    case Opcode::CLEARDVALID: give_back_banks({word}); break;
    case Opcode::GATESRCRST: break;  // Drops a cached SrcB operand, and this model has none stale.
    default: throw_opcode_not_modelled(issue.instruction);
  }
}

// ZEROACC leaves the data alone and clears valid bits, or with `clear_zero_flags` sets them again.
void MatrixUnit::clear_dest(const Issue& issue) {
  enum Mode : uint32_t { kRow, kFace, kHalf, kAll };
  constexpr unsigned kFaceRows = 16;
  const isa::ZEROACC operands{issue.instruction.word};
  const bool wide = operands.use_32_bit_mode() != 0;
  const bool valid = operands.clear_zero_flags() != 0;
  const auto mark_bits = [&](unsigned first, unsigned count) {
    if (!valid) results_.cancel_validation(first, count);
    dest->set_valid_bits(first, count, valid);
  };
  const auto mark_rows = [&](unsigned first, unsigned count) {
    for (unsigned row = first; row < first + count; ++row) {
      mark_bits(DestMapping::from(issue.config).rows(row, 1, wide).valid_bit[0], 1);
    }
  };

  // The 32-bit flavours of the last two modes, 6 and 7, do the same as they do.
  if (operands.clear_mode() == 4 || operands.clear_mode() == 5) {
    throw_undefined("a reserved ZEROACC mode");
  }
  switch (operands.clear_mode() % 4) {
    case kRow: mark_rows(issue.dest_row(operands.where()), 1); break;
    case kFace: {
      // The face number counts from the half that the thread is working in.
      const unsigned half_rows = wide ? kDestRows / 4 : kDestRows / 2;
      const bool upper = !issue.config.flag(cfg::DEST_ACCESS_CFG_zeroacc_absolute_tile_mode) &&
                         issue.dest_row(operands.where()) >= half_rows;
      const unsigned first = operands.where() * kFaceRows + (upper ? half_rows : 0);
      mark_rows(first % (2 * half_rows), kFaceRows);
      break;
    }
    case kHalf: mark_bits(operands.where() % 2 * (kDestRows / 2), kDestRows / 2); return;
    default: mark_bits(0, kDestRows); return;
  }
  issue.counters.apply_address_mode(issue.config, operands.addr_mode());
}

// Only SrcA can be cleared to minus infinity, which is all ones.
void MatrixUnit::clear_src(isa::ZEROSRC operands) {
  const auto clear = [&](auto& src, uint32_t value) {
    const SrcSide side = operands.write_mode() != 0 ? SrcSide::matrix : SrcSide::unpacker;
    for (unsigned bank = 0; bank < 2; ++bank) {
      if (operands.bank_mask() != 0 || bank == src->bank_of(side)) src->modify(bank).fill(value);
    }
  };
  if (bit(operands.src_mask(), 0)) clear(srca, operands.zero_val() != 0 ? datum::kSrcBits : 0);
  if (bit(operands.src_mask(), 1)) clear(srcb, 0);
}

void MatrixUnit::give_back_banks(isa::CLEARDVALID operands) {
  const bool reset = bit(operands.reset(), 0);
  const bool keep_reading = bit(operands.reset(), 1);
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
