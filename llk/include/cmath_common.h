// What the math operations are built from. Each of them leaves the row counters at zero.
#pragma once

#include <cstdint>

#include "ckernel.h"

namespace ckernel::math {

// The DEST section that math is filling.
inline std::uint32_t section_first_row;
inline std::uint32_t section_tiles;

// As last configured.
inline bool wide_dest;
inline std::uint32_t source_formats[2];
// The programmed operation is a copy that must change no bit.
inline bool copies_exactly;

// The rows that one matrix instruction writes, and that one move from DEST reads.
inline constexpr std::uint32_t kBlockRows = 8;
inline constexpr std::uint32_t kMoveRows = 4;

// Address modes that every operation starts with. Each defines its others from ADDR_MOD_2 on.
inline constexpr std::uint32_t kStay = ADDR_MOD_0;
inline constexpr std::uint32_t kRestart = ADDR_MOD_1;

// Where an instruction reaches only four modes, the one-bit bias chooses which. So each of modes 4
// to 7 flips it, and so does the mode that comes before.
inline constexpr CounterStep kFlipBias{.incr = chip::kAddressModesInReach == 4 ? 1 : 0};

constexpr std::uint32_t mode_operand(std::uint32_t address_mode) {
  return address_mode % chip::kAddressModesInReach;
}

template <DataFormat... kFormats>
bool either_source_is() {
  return is_one_of<kFormats...>(source_formats[SrcA]) ||
         is_one_of<kFormats...>(source_formats[SrcB]);
}

// Tells the matrix unit how to treat numbers, once it has finished with the old settings.
inline void apply_number_mode() {
  using enum DataFormat;
  drain_before_config(p_stall::MATH);
  write_config(field::ALU_ACC_CTRL_Fp32_enabled, wide_dest);
  write_config(field::ALU_ACC_CTRL_INT8_math_enabled, either_source_is<Int8, UInt8, Int32>());
  // A move would flush -0, and a small integer, which it takes for a denormal.
  write_config(field::ALU_ACC_CTRL_Zero_Flag_disabled_src,
               copies_exactly || either_source_is<UInt16>());
  // Only as TF32 does a move fill a 32-bit value.
  const bool widens = copies_exactly && wide_dest;
  write_config(field::DISABLE_IMPLIED_SRCA_FMT_Base, widens);
  write_config(field::DISABLE_IMPLIED_SRCB_FMT_Base, 0);
  if (widens || !chip::kImpliesSourceFormats) {
    write_config(field::ALU_FORMAT_SPEC_REG0_SrcA,
                 widens ? to_underlying(Tf32) : source_formats[SrcA]);
    write_config(field::ALU_FORMAT_SPEC_REG1_SrcB, source_formats[SrcB]);
  }
}

TT_ALWAYS_INLINE void reset_counters(std::uint32_t which = p_setrwc::SET_ABD_F) {
  TTI_SETRWC(p_setrwc::CLR_NONE, 0, 0, 0, 0, which);
}

// Gives banks back to the unpackers.
constexpr std::uint32_t release(std::uint32_t banks = p_setrwc::CLR_AB) {
  return TT_OP_SETRWC(banks, 0, 0, 0, 0, p_setrwc::SET_AB);
}

// Only instructions that read a bank wait for it by themselves. The drain keeps the test from
// passing on a bank whose release is still in the pipeline.
constexpr std::uint32_t await_banks(std::uint32_t valid_conditions) {
  return TT_OP_STALLWAIT(p_stall::STALL_MATH, p_stall::MATH | valid_conditions);
}

inline void begin_operation(bool exact_copy = false) {
  constexpr CounterStep kClear{.clr = true};
  if (exact_copy != copies_exactly) {
    copies_exactly = exact_copy;
    apply_number_mode();
  }
  drain_before_config(p_stall::MATH);
  addr_mod_t{}.set(kStay);
  addr_mod_t{.srca = kClear, .srcb = kClear, .dest = kClear, .fidelity = kClear}.set(kRestart);
  write_config(field::CLR_DVALID_SrcA_Disable, 0);
  reset_counters();
}

inline void require_dest_width(bool wide) {
  LLK_ASSERT(wide == wide_dest, "not the width of DEST that _llk_math_hw_configure_ set");
}

inline std::uint32_t dest_row_of(std::uint32_t tile) {
  LLK_ASSERT(tile < section_tiles, "beyond the DEST section, or before _llk_math_pack_sync_init_");
  return section_first_row + tile * kTileRegisterRows;
}

// Later instructions count DEST rows from here.
inline void set_dest_row(std::uint32_t row) {
  write_config(field::DEST_TARGET_REG_CFG_MATH_Offset, row);
}

// Marks a face as undefined, so that the next accumulation starts afresh.
inline void clear_face(std::uint32_t first_row) {
  // ZEROACC does not know the alias that 32-bit rows of the upper half go by.
  const bool aliased = wide_dest && first_row >= DEST_REGISTER_HALF_SIZE;
  const std::uint32_t row = aliased ? first_row - DEST_REGISTER_HALF_SIZE / 2 : first_row;
  push_instruction(chip::clear_dest(p_zeroacc::CLR_16, wide_dest, row / FACE_R_DIM));
}

// A move from DEST converts nothing, so DEST has to hold numbers that the source format can take.
inline void require_dest_usable_as_operand() {
  LLK_ASSERT(is_float_format(source_formats[SrcA]), "integer results cannot be operands");
  LLK_ASSERT(!(wide_dest && IS_A_FORMAT(source_formats[SrcA])), "Float16 needs 16-bit DEST here");
}

// The row step of SrcB that goes with a step of one block in SrcA and DEST.
constexpr int srcb_step(BroadcastType broadcast) {
  return broadcast == ROW || broadcast == SCALAR ? 0 : kBlockRows;
}

}  // namespace ckernel::math
