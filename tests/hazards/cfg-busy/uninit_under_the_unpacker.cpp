// After tilizing, an uninit restores the unpacker's geometry while the last tile may be in flight.
#include "../support/pipeline.h"
#include "llk_unpack_tilize.h"

void run_kernel(const std::uint32_t* /*args*/) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  _llk_unpack_tilize_init_(kFormat, kFormat, 1);
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    _llk_unpack_tilize_(tile_address(extra, tile), 0, kFormat, kFormat);  // REPORTED
  }
  if (!with_bug) TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::UNPACK);
  constexpr field::Field kOutputFormat = field::THCON_SEC0_REG2_Out_data_format;
  write_config_word(field::THCON_SEC0_REG2_Tileize_mode, kOutputFormat.place(kFormat));  // REPORTED
#elif defined(LLK_TRISC_MATH)
  start_math();
  copy_tiles<true>(tile_count);
#elif defined(LLK_TRISC_PACK)
  start_pack();
  pack_tiles<true>(output, tile_count);
#endif
}
