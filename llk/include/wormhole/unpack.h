// The unpack sequences that are particular to Wormhole.
#pragma once

#include <cstdint>

#include "cunpack_common.h"
#include "wormhole/stepped_address.h"

namespace ckernel::unpacker {

// Clearing a bank and handing it over are two instructions. Replaying them makes one, which fits
// in a MOP. They lie above the slots that the operations record into.
inline constexpr std::uint32_t kZeroBankSlot = 8, kZeroBankLength = 2;

// Hands the matrix unit a bank of zeros.
constexpr std::uint32_t zero_bank(Srcs source) {
  return lltt::replay_insn(kZeroBankSlot + source * kZeroBankLength, kZeroBankLength);
}

TT_ALWAYS_INLINE void issue_zero_bank(Srcs source) {
  TTI_UNPACR_NOP(source, p_unpacr_nop::UNP_ZEROSRC_STALL_RESET_WR_RDY);
  TTI_UNPACR_NOP(source, p_unpacr_nop::UNP_SET_DVALID);
}

inline void prepare_zero_banks() {
  lltt::record(kZeroBankSlot, 2 * kZeroBankLength);
  issue_zero_bank(SrcA);
  issue_zero_bank(SrcB);
}

// Erratum TEN-3868: after an unpack to DEST, the next one to SrcA goes wrong. So this unpacks a row
// of zeros that nothing will read.
inline void return_to_srca(std::uint32_t address) {
  with_addresses(address, address, [] {
    TTI_SETADCXX(p_setadc::UNP_A, FACE_C_DIM - 1, 0);
    TTI_UNPACR(SrcA, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1);
    TTI_SETADCXX(p_setadc::UNP_A, kFaceDatums - 1, 0);
  });
}

// A stream of tiles that lie `step` apart.
struct TileStream {
  static void set_step(std::uint32_t step) { stepped_address::set_step(step); }
  static void start_at(std::uint32_t address) { stepped_address::set(address); }

  static constexpr std::uint32_t kAdvanceLength = 2;
  TT_ALWAYS_INLINE static void advance(std::uint32_t address_word) {
    issue_instruction(stepped_address::kAdvance);
    issue_instruction(stepped_address::copy_to(address_word));
  }
};

// An UNPACR reads 16 datums of a row at a time, so each makes one face. X finds the right face, and
// Z and W, which count faces and tiles of input, skip the upper 16 rows of the matrix.
inline void program_tilize(std::uint32_t row_pitch, std::uint32_t tiles_per_row, bool to_dest) {
  constexpr std::uint32_t kLargestW = 255;
  const std::uint32_t skipped_faces = 2 * tiles_per_row;
  LLK_ASSERT(skipped_faces / TILE_NUM_FACES <= kLargestW, "a row may be 511 tiles long at most");
  set_read_mode({.row_pitch_a = row_pitch});
  const std::uint32_t length = 2 * (to_dest ? 2 : 2 + kZeroBankLength);
  load_replay_buf(0, length, [to_dest] {
    for (std::uint32_t column = 0; column < TILE_C_DIM; column += FACE_C_DIM) {
      TTI_SETADCXX(p_setadc::UNP_A, column + kFaceDatums - 1, column);
      push_instruction(to_dest ? fill_dest_face() : fill_bank(SrcA));
      if (!to_dest) issue_zero_bank(SrcB);
    }
  });
  const auto set_counter = [](std::uint32_t counter, std::uint32_t value) {
    return TT_OP_SETADC(p_setadc::UNP_A, p_setadc::CH_0, counter, value);
  };
  ckernel_template loop(2, 1, lltt::replay_insn(0, length));
  loop.set_end_ops(set_counter(p_setadc::SET_Z, skipped_faces % TILE_NUM_FACES),
                   set_counter(p_setadc::SET_W, skipped_faces / TILE_NUM_FACES));
  loop.program();
}

}  // namespace ckernel::unpacker
