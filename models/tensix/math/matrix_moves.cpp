// The matrix unit's moves among SrcA, SrcB and DEST. A write to Src happens at issue, since every
// later instruction passes through the stage that reads Src after it.
#include "models/tensix/dest/dest_layout.hpp"
#include "models/tensix/math/matrix_unit.hpp"

namespace tensim {
namespace {

using isa::Opcode;

uint32_t from_dest(uint16_t high, uint16_t low, SrcStyle style, bool take_low) {
  const uint32_t half = take_low ? low : high;
  if (style == SrcStyle::fp16) return datum::from_dest_fp16(half);
  if (style != SrcStyle::tf32) return datum::from_dest_bf16(half);
  // The 13 bits that TF32 leaves behind go to the exponent and the low end of the mantissa.
  if (take_low) return (half & 0xFF) << 23 | (half & 0x1F00) << 5;
  return (datum::from_dest_bf16(high) | low) & datum::kSrcBits;
}

// The bank that the matrix unit points at.
template <typename Rewrite>
void rewrite_own_bank(SrcStorage& src, Tape* tape, Rewrite rewrite) {
  move_data(tape, [=, &src, bank = src.bank_of(SrcSide::matrix)] { rewrite(src.modify(bank)); });
}

}  // namespace

// Only TF32 writes whole 32-bit datums. The others write 16-bit rows, or the low halves of 32-bit
// ones. `source` returns the first of the rows, and may use the block that it is given for them.
template <typename Source>
Stall MatrixUnit::move_to_dest(const Issue& issue, unsigned count, SrcStyle style, Source source) {
  const isa::MOVA2D operands{issue.instruction.word};
  const bool whole = style == SrcStyle::tf32;
  const bool low_halves = operands.dest_32b_lo() != 0;
  if (whole && low_halves) throw_undefined("a move of TF32 data into the low halves of DEST");
  const DestRows rows = issue.dest_rows(operands.dst(), count, whole || low_halves);
  if (const Stall stall = claim(issue, parameters_.move_latency, &rows, Access::write))
    return stall;

  announce(issue, rows, event::Use::write);
  ResultPipeline::Result& result = launch(issue, rows, parameters_.move_latency);
  result.kept_high = low_halves ? 0xFFFF : blocked_columns_;
  result.kept_low = blocked_columns_;
  const DestLayout layout{style == SrcStyle::fp16, issue.flushes_src()};
  DestRow* const high = (low_halves ? result.data.low : result.data.high).data();
  DestRow* const low = whole ? result.data.low.data() : nullptr;
  move_data(tape_, [=] {
    SrcBlock room;
    lay_out_for_dest(source(room), count, layout, high, low);
  });
  last_srca_row_ = operands.src() + issue.counters.srca.value();
  to_dest_shadow_end_ = issue.now + 1 + parameters_.move_to_dest_shadow;
  issue.apply_address_mode();
  return {};
}

Stall MatrixUnit::move_srca_to_dest(const Issue& issue) {
  const isa::MOVA2D operands{issue.instruction.word};
  const unsigned count = bit(operands.instr_mod(), 1) ? 8 : 1;
  const unsigned first = (operands.src() + issue.counters.srca.value()) & -count;
  return move_to_dest(issue, count, issue.srca_style(issue.a),
                      [rows = &issue.a.row(first)](SrcBlock& /*room*/) { return rows; });
}

// One row, four rows, or one row repeated eight times; each may repeat its first column.
Stall MatrixUnit::move_srcb_to_dest(const Issue& issue) {
  const isa::MOVB2D operands{issue.instruction.word};
  const uint32_t shape = issue.config.on_wormhole()
                             ? isa::wormhole::MOVB2D{operands.word}.instr_mod()
                             : operands.instr_mod();
  const bool one_column = bit(shape, 0);
  const bool one_row = bit(shape, 1);
  const unsigned distinct_rows = !one_row && bit(shape, 2) ? 4 : 1;
  const unsigned count = one_row ? 8 : distinct_rows;
  const unsigned first = (operands.src() + issue.counters.srcb.value()) & -distinct_rows;
  const uint32_t kept = issue.srcb_style() == SrcStyle::bf16 ? datum::kBf16Bits : datum::kSrcBits;
  const auto source = [=, &bank = issue.b](SrcBlock& rows) {
    for (unsigned i = 0; i < count; ++i) {
      const SrcRow& row = bank.row(first + i % distinct_rows);
      rows[i] = row;
      if (one_column) rows[i].fill(row[0]);
      datum::convert_each(rows[i], [=](uint32_t value) { return value & kept; });
    }
    return rows.data();
  };
  // The hardware consults SrcA's format setting here, though it implies it from SrcB's bank.
  return move_to_dest(issue, count, issue.srca_style(issue.b), source);
}

void MatrixUnit::move_row(const SrcRow& from, SrcRow& to) const {
  if (blocked_columns_ == 0) {
    to = from;
    return;
  }
  for (unsigned column = 0; column < kColumns; ++column) {
    if (!bit(blocked_columns_, column)) to[column] = from[column];
  }
}

// MOVD2A and MOVD2B, which write the matrix unit's bank whether or not it owns it.
Stall MatrixUnit::move_from_dest(const Issue& issue) {
  const isa::MOVD2A operands{issue.instruction.word};
  const bool to_srca = issue.instruction.opcode() == Opcode::MOVD2A;
  const unsigned count = bit(operands.instr_mod(), 1) ? 4 : 1;
  const SrcStyle style = issue.srca_style(to_srca ? issue.a : issue.b);
  const bool take_low = operands.dest_32b_lo() != 0;
  const DestRows rows = issue.dest_rows(operands.dst(), count, issue.dest_is_32b());
  const uint32_t latency =
      1 + (to_srca ? parameters_.move_to_srca_shadow : parameters_.move_to_srcb_shadow);
  if (const Stall stall = claim(issue, latency, &rows)) return stall;
  if (!rows.wide && (take_low || style == SrcStyle::tf32)) {
    throw_undefined("a move of 32-bit data out of a 16-bit DEST");
  }

  announce(issue, rows, event::Use::read);
  announce(issue, to_srca ? 0b01 : 0b10, event::SrcAction::What::move_into);
  const InvalidRows invalid = issue.invalid_rows_read_as(InvalidRows::zeros);
  dest->reserve(DestClient::matrix, rows, issue.now + latency);
  const unsigned first =
      (operands.src() + (to_srca ? issue.counters.srca : issue.counters.srcb).value()) & -count;
  rewrite_own_bank(to_srca ? *srca : *srcb, tape_, [=, this](SrcBank& bank) {
    DestBlock held;
    dest->read(rows, invalid, held);
    for (unsigned i = 0; i < count; ++i) {
      SrcRow row;
      for (unsigned column = 0; column < kColumns; ++column) {
        row[column] =
            from_dest(held.high[i][column], rows.wide ? held.low[i][column] : 0, style, take_low);
      }
      move_row(row, bank.row(first + i));
    }
  });
  last_srca_row_ = operands.src() + issue.counters.srca.value();
  (to_srca ? to_srca_shadow_end_ : to_srcb_shadow_end_) = issue.now + latency;
  issue.apply_address_mode();
  return {};
}

Stall MatrixUnit::move_srcb_to_srca(const Issue& issue) {
  if (const Stall stall = claim(issue, parameters_.move_latency)) return stall;
  announce(issue, 0b01, event::SrcAction::What::move_into);
  const isa::MOVB2A operands{issue.instruction.word};
  const unsigned count = bit(operands.instr_mod(), 1) ? 4 : 1;
  const unsigned from = (operands.srcb() + issue.counters.srcb.value()) & -count;
  const unsigned to = (operands.srca() + issue.counters.srca.value()) & -count;
  rewrite_own_bank(*srca, tape_,
                   [=, this, &b = issue.b, flushes = issue.flushes_src()](SrcBank& bank) {
                     for (unsigned i = 0; i < count; ++i) {
                       SrcRow row = b.row(from + i);
                       if (flushes) datum::convert_each(row, datum::flushed);
                       move_row(row, bank.row(to + i));
                     }
                   });
  last_srca_row_ = to;
  to_srca_shadow_end_ = issue.now + 1 + parameters_.move_to_srca_shadow;
  issue.apply_address_mode();
  return {};
}

// Always the second face, rows 16 to 31.
Stall MatrixUnit::transpose_srcb(const Issue& issue) {
  if (const Stall stall = claim(issue, 1)) return stall;
  rewrite_own_bank(*srcb, tape_, [](SrcBank& bank) {
    for (unsigned row = 1; row < kColumns; ++row) {
      for (unsigned column = 0; column < row; ++column) {
        std::swap(bank.row(kColumns + row)[column], bank.row(kColumns + column)[row]);
      }
    }
  });
  return {};
}

// Shifts a face by one column into rows 0 to 15. The instruction cannot say which face: through an
// erratum it gets that of the one before.
Stall MatrixUnit::shift_srca(const Issue& issue) {
  enum Direction : uint32_t { kRight = 2, kLeft = 3 };
  const uint32_t direction = isa::SHIFTXA{issue.instruction.word}.shift_mode();
  if (direction != kRight && direction != kLeft) throw_not_modelled("SHIFTXA in a halo mode");
  if (const Stall stall = claim(issue, 1)) return stall;
  rewrite_own_bank(*srca, tape_, [=, face = last_srca_row_ / kColumns * kColumns](SrcBank& bank) {
    for (unsigned i = 0; i < kColumns; ++i) {
      const SrcRow from = bank.row(face + i);
      SrcRow& to = bank.row(i) = {};
      std::copy_n(from.begin() + (direction == kLeft ? 1 : 0), kColumns - 1,
                  to.begin() + (direction == kLeft ? 0 : 1));
    }
  });
  return {};
}

// Rotates one row a column to the left, or shifts a zero in.
Stall MatrixUnit::shift_srcb(const Issue& issue) {
  const uint32_t cycles = parameters_.shift_srcb_cycles;
  if (const Stall stall = claim(issue, cycles, nullptr, Access::read, cycles)) return stall;
  const isa::SHIFTXB operands{issue.instruction.word};
  const unsigned index = operands.shift_row() + issue.counters.srcb.value();
  rewrite_own_bank(*srcb, tape_, [=](SrcBank& bank) {
    SrcRow& row = bank.row(index);
    std::rotate(row.begin(), row.begin() + 1, row.end());
    if (operands.rot_shift() != 0) row.back() = 0;
  });
  issue.apply_address_mode();
  return {};
}

}  // namespace tensim
