// A replayed sequence advances an address in a register and copies it to the unpacker. WRCFG does
// not wait for the scalar unit.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
  constexpr std::uint32_t kAddress = 20, kStep = 21;
  constexpr std::uint32_t kTileWords = GET_L1_HEADERLESS_TILE_SIZE(kFormat);
  const std::uint32_t length = with_bug ? 3 : 4;
  start_unpack();
  init_unpack_tile();
  write_gpr(kAddress, tile_address(input, 0) - kTileWords);
  write_gpr(kStep, kTileWords);
  load_replay_buf(0, length, [] {
    TTI_ADDDMAREG(0, kAddress, kAddress, kStep);
    if (!with_bug) TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::THCON);
    TTI_WRCFG(kAddress, p_cfg::WRCFG_32b, kSrcAAddress);
    TTI_NOP;
  });
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    lltt::replay(0, length);  // REPORTED
    rewind_unpackers();
    ckernel_template::run();
  }
}
