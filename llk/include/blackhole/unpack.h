// The unpack sequences that are particular to Blackhole.
#pragma once

#include <cstdint>

#include "cunpack_common.h"

namespace ckernel::unpacker {

// Hands the matrix unit a bank of zeros.
constexpr std::uint32_t zero_bank(Srcs source) {
  constexpr std::uint32_t kWaitForOwnBank = 1;
  return TT_OP_UNPACR_NOP(source, 0, 0, p_unpacr_nop::SET_DVALID, 0, kWaitForOwnBank, 0,
                          p_unpacr_nop::CLR_SRC_0, p_unpacr_nop::CLR_SRC);
}

// Only Wormhole has anything to do in these two.
inline void prepare_zero_banks() {}
inline void return_to_srca(std::uint32_t /*address*/) {}

// A stream of tiles that lie `step` apart. The step is kept in the first scratch word.
struct TileStream {
  static void set_step(std::uint32_t step) { write_config_word(field::SCRATCH_SEC0_val, step); }
  static void start_at(std::uint32_t /*address*/) {}

  static constexpr std::uint32_t kAdvanceLength = 2;
  TT_ALWAYS_INLINE static void advance(std::uint32_t address_word) {
    constexpr std::uint32_t kAdd = 3;
    TTI_CFGSHIFTMASK(1, kAdd, 31, 0, 0, address_word);
    TTI_NOP;  // Nothing interlocks the next UNPACR.
  }
};

// One UNPACR reads a whole tile, 32 datums of a row at a time. So the rows of the left and right
// faces arrive interleaved. Math copies them as they are, and the packer sorts them.
inline void program_tilize(std::uint32_t row_pitch, std::uint32_t /*tiles_per_row*/, bool to_dest) {
  set_read_mode({.datums_a = kTileDatums, .row_pitch_a = row_pitch});
  ckernel_template(1, 1, to_dest ? fill_dest_face() : fill_bank(SrcA),
                   to_dest ? TT_OP_NOP : zero_bank(SrcB))
      .program();
}

}  // namespace ckernel::unpacker
