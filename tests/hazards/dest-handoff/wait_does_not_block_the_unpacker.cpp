// Unpack writes straight to DEST once pack has freed it. Its wait takes a condition where the
// block mask belongs, and so lets the UNPACRs pass.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  init_unpack_tile();
  unpacker::aim_unpacker_0(true, 0);
  t6_semaphore_init(semaphore::MATH_PACK, 0, 1);
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    write_config_word(field::THCON_SEC0_REG3_Base_address, tile_address(input, tile));
    rewind_unpackers();
    TT_SEMWAIT(with_bug ? p_stall::UNPACK : p_stall::STALL_UNPACK,
               semaphore::t6_sem(semaphore::MATH_PACK), p_stall::STALL_ON_MAX);
    ckernel_template::run();  // REPORTED
    t6_semaphore_post<p_stall::UNPACK0>(semaphore::MATH_PACK);
  }
  unpacker::aim_unpacker_0(false, 0);
  unpacker::return_to_srca(tile_address(input, 0));
#elif defined(LLK_TRISC_PACK)
  _llk_pack_hw_configure_<kWide>(kFormat, kFormat);
  _llk_pack_dest_init_<SyncFull, kWide>();
  _llk_pack_init_(kFormat);
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    _llk_packer_wait_for_math_done_();
    pack_slot(0, tile_address(output, tile));  // REPORTED
    _llk_pack_dest_section_done_<SyncFull, kWide>();
  }
#endif
}
