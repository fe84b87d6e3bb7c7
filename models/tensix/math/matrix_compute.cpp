// The matrix unit's arithmetic instructions: which rows they read, and in what format.
#include "models/numeric/matrix_reference.hpp"
#include "models/tensix/math/matrix_unit.hpp"

namespace tensim {
namespace {

using isa::Opcode;

[[gnu::noinline]] SrcBlock broadcast(const SrcBank& bank, unsigned row, bool one_row,
                                     bool one_column) {
  SrcBlock block;
  for (unsigned i = 0; i < kBlockRows; ++i) {
    const SrcRow& from = one_row ? bank.row(row) : bank.block_with(row)[i];
    if (one_column) {
      block[i].fill(from[0]);
    } else {
      block[i] = from;
    }
  }
  return block;
}

}  // namespace

// SrcA's format decides how both operands are read; SrcB's can only drop TF32's extra bits.
MatrixMode MatrixUnit::configured_mode(const Issue& issue) {
  if (issue.config.flag(cfg::ALU_ROUNDING_MODE_GS_LF))
    throw_not_modelled("ALU_ROUNDING_MODE_GS_LF");
  MatrixMode mode;
  mode.dest_32b = issue.dest_is_32b();
  const bool integer = mode.dest_32b && issue.config.flag(cfg::ALU_ACC_CTRL_INT8_math_enabled);
  mode.a = integer ? SrcStyle::int8 : issue.srca_style(issue.a);
  mode.b =
      mode.a == SrcStyle::tf32 && issue.srcb_style() == SrcStyle::bf16 ? SrcStyle::bf16 : mode.a;
  mode.flush_b = issue.flushes_src();
  mode.phase = issue.config(cfg::FIDELITY_BASE_Phase);
  mode.misreads_minus_one = issue.config.on_wormhole();
  return mode;
}

[[gnu::noinline]] const MatrixMode& MatrixUnit::decode_mode(const Instruction& instruction,
                                                            Cycle now, uint32_t implied) {
  return mode_.get(
      MatrixConfig(*config, instruction.thread), implied,
      [&](const MatrixConfig& view) { return configured_mode(issue_of(instruction, now, view)); });
}

MatrixMode MatrixUnit::mode_of(const Issue& issue) {
  const uint32_t implied = static_cast<uint32_t>(issue.a.implied_format) << 4 |
                           static_cast<uint32_t>(issue.b.implied_format);
  const bool is_known =
      !issue.config.is_observed() && mode_.is_current(mode_.stamp_of(issue.config, implied));
  MatrixMode mode =
      rarely(!is_known) ? decode_mode(issue.instruction, issue.now, implied) : mode_.value();
  mode.phase = (mode.phase + issue.counters.phase.value()) % 4;
  return mode;
}

// What they all share. Even one that overwrites its rows waits for an earlier result to them.
template <typename Compute>
Stall MatrixUnit::accumulate(const Issue& issue, const DestRows& rows, Compute compute) {
  if (const Stall stall = claim(issue, parameters_.arithmetic_latency, &rows)) return stall;
  last_srca_row_ = issue.counters.srca.value();
  const Opcode opcode = issue.instruction.opcode();
  const bool overwrites = (opcode == Opcode::ELWADD || opcode == Opcode::ELWSUB) &&
                          isa::ELWADD{issue.instruction.word}.dest_accum_en() == 0;
  announce(issue, rows, overwrites ? event::Use::write : event::Use::update);
  if (is_following_data(observer_)) observer_->on(event::MatrixArithmetic{mode_of(issue)});
  compute(launch(issue, rows, parameters_.arithmetic_latency).data);
  if (const uint32_t done_with = isa::MVMUL{issue.instruction.word}.clear_dvalid())
    release_banks(issue.instruction, done_with);
  issue.apply_address_mode();
  return {};
}

// DEST += SrcB @ SrcA, on 8 rows, or on 4 for GAPOOL. MVMUL can instead add the product of one
// SrcB row to every second row.
Stall MatrixUnit::multiply(const Issue& issue) {
  const isa::MVMUL operands{issue.instruction.word};
  const bool pool = issue.instruction.opcode() == Opcode::GAPOOL;
  const bool one_row = issue.instruction.opcode() == Opcode::MVMUL && operands.instr_mod() != 0;
  const MatrixMode mode = mode_of(issue);
  const DestRows rows = one_row
                            ? DestMapping::from(issue.config)
                                  .rows(issue.dest_row(operands.dst()) & ~6U, 4, mode.dest_32b, 2)
                            : issue.dest_rows(operands.dst(), pool ? 4 : 8, mode.dest_32b);

  return accumulate(issue, rows, [&](DestBlock& result) {
    const InvalidRows invalid = issue.invalid_rows_read_as(InvalidRows::zeros);
    const bool stochastic = issue.rounds_stochastically();
    move_data(tape_, [=, this, &result, src = issue.operands()] {
      dest->read(rows, invalid, result);
      if (one_row || stochastic || !multiply_decoded(src, nullptr, rows.count, mode, result))
        multiply_blocks(src, one_row, stochastic, rows.count, mode, result);
    });
  });
}

// `b` stands in for SrcB's block unless it is null. Returns false if a block cannot be decoded.
bool MatrixUnit::multiply_decoded(const Operands& src, const OperandB* b, unsigned rows,
                                  MatrixMode mode, DestBlock& result) {
  if (rarely(!decoded_)) decoded_ = std::make_unique_for_overwrite<DecodedOperands>();
  const OperandA* top = decoded_->a.get(src.a, src.a_row, mode.a);
  const OperandA* bottom = decoded_->a.get(src.a, src.a_row + kBlockRows, mode.a);
  if (b == nullptr) b = decoded_->b.get(src.b, src.b_row, mode.b, mode.flush_b);
  if (rarely(top == nullptr || bottom == nullptr || b == nullptr)) return false;
  multiply_accumulate_decoded(*top, *bottom, *b, rows, mode, result);
  return true;
}

[[gnu::noinline]] void MatrixUnit::multiply_blocks(Operands src, bool one_row, bool stochastic,
                                                   unsigned rows, MatrixMode mode,
                                                   DestBlock& result) {
  const SrcBlock& top = src.a.block_with(src.a_row);
  const SrcBlock& bottom = src.a.block_with(src.a_row + kBlockRows);
  const SrcBlock b = broadcast(src.b, src.b_row, one_row, false);
  if (stochastic)
    return reference::multiply_accumulate(top, bottom, b, rows, mode, result, &noise_);
  OperandB repeated;
  if (one_row && decode_b(b, mode.b, mode.flush_b, repeated) &&
      multiply_decoded(src, &repeated, rows, mode, result))
    return;
  multiply_accumulate(top, bottom, b, rows, mode, result);
}

// DEST (+)= SrcA op SrcB, on 8 rows. ELWMUL always accumulates.
Stall MatrixUnit::element_wise(const Issue& issue) {
  const Opcode opcode = issue.instruction.opcode();
  const ElementOp op = opcode == Opcode::ELWADD   ? ElementOp::add
                       : opcode == Opcode::ELWSUB ? ElementOp::subtract
                                                  : ElementOp::multiply;
  const isa::ELWADD operands{issue.instruction.word};
  const MatrixMode mode = mode_of(issue);
  const DestRows rows = issue.dest_rows(operands.dst(), kBlockRows, mode.dest_32b);
  return accumulate(issue, rows, [&](DestBlock& result) {
    const bool accumulates = op == ElementOp::multiply || operands.dest_accum_en() != 0;
    const InvalidRows invalid =
        accumulates ? issue.invalid_rows_read_as(InvalidRows::zeros) : InvalidRows::zeros;
    const bool stochastic = issue.rounds_stochastically();
    move_data(tape_, [=, this, &result, src = issue.operands()] {
      if (accumulates) dest->read(rows, invalid, result);
      const auto combine = [&](const SrcBlock& b) {
        const SrcBlock& a = src.a.block_with(src.a_row);
        if (stochastic)
          return reference::element_wise(op, a, b, mode, accumulates, result, &noise_);
        tensim::element_wise(op, a, b, mode, accumulates, result);
      };
      const bool one_row = bit(operands.instr_mod(), 1);
      const bool one_column = bit(operands.instr_mod(), 0);
      if (!one_row && !one_column) return combine(src.b.block_with(src.b_row));
      combine(broadcast(src.b, src.b_row, one_row, one_column));
    });
  });
}

// The convolutions and average pools: DEST += 0, on 4 rows.
Stall MatrixUnit::add_nothing(const Issue& issue) {
  const MatrixMode mode = mode_of(issue);
  const DestRows rows =
      issue.dest_rows(isa::CONV3S1{issue.instruction.word}.dst(), 4, mode.dest_32b);
  return accumulate(issue, rows, [&](DestBlock& result) {
    move_data(tape_, [=, this, &result, invalid = issue.invalid_rows_read_as(InvalidRows::zeros)] {
      dest->read(rows, invalid, result);
      tensim::element_wise(ElementOp::add, {}, {}, mode, true, result);
    });
  });
}

// The first of 4 DEST rows becomes the maximum of itself and the 16 rows of a SrcA face.
Stall MatrixUnit::max_pool(const Issue& issue) {
  const isa::GMPOOL operands{issue.instruction.word};
  const MatrixMode mode = mode_of(issue);
  const DestRows rows = issue.dest_rows(operands.dst(), 4, mode.dest_32b);
  return accumulate(issue, rows, [&](DestBlock& result) {
    const InvalidRows invalid = issue.invalid_rows_read_as(InvalidRows::ones);
    move_data(tape_, [=, this, &result, src = issue.operands()] {
      const unsigned face = src.a_row & ~15U;
      dest->read(rows, invalid, result);
      tensim::max_pool(src.a.block_with(face), src.a.block_with(face + kBlockRows),
                       src.b.block_with(src.b_row)[0], operands.max_pool_index_en() != 0, mode,
                       result);
    });
  });
}

}  // namespace tensim
