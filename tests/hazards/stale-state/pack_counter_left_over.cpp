// The first kernel walks through DEST with the packer's Z counter. The second selects tiles by W,
// and takes Z for zero.
#include "../support/pipeline.h"

namespace {

// An init that, unlike the library's, leaves the counters alone.
void init_pack(int z_step) {
  constexpr std::uint32_t kNextRows = ADDR_MOD_1, kTileDone = ADDR_MOD_2;
  constexpr packer::Read kRead;
  addr_mod_pack_t{.y_src = {packer::kReadInterfaces}}.set(kNextRows);
  addr_mod_pack_t{.y_src = {.clr = true}, .z_src = {z_step}}.set(kTileDone);
  TTI_SETADCXX(p_setadc::PAC, FACE_C_DIM - 1, 0);
  ckernel_template loop(1, kTileRegisterRows / packer::kReadInterfaces, kRead.then(kNextRows));
  loop.set_last_outer_loop_instr(kRead.flush_then(kTileDone));
  loop.program();
}

}  // namespace

void run_kernel(const std::uint32_t* /*args*/) {
  const bool walks = is_first_kernel();
  start_pack();
  init_pack(walks ? 1 : 0);
  _llk_packer_wait_for_math_done_();
  for (std::uint32_t slot = 0; slot < tile_count; ++slot) {
    packer::aim(walks ? 0 : slot, tile_address(walks ? extra : output, slot));
    ckernel_template::run();  // REPORTED
  }
  _llk_pack_dest_section_done_<kSync, kWide>();
  if (walks && !with_bug) TTI_SETADCZW(p_setadc::PAC, 0, 0, 0, 0, 0b1111);
}
