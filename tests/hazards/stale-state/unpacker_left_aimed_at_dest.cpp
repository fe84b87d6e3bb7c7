// The first kernel ends with a 32-bit unpack to DEST, and restores the configuration. On Wormhole a
// hidden select signal stays set (erratum TEN-3868), and spoils the next unpack to SrcA.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
  start_unpack();
  if (!is_first_kernel()) {
    unpack_tiles(input, tile_count);  // REPORTED
    return;
  }
  constexpr std::uint32_t kInt32 = to_underlying(DataFormat::Int32);
  _llk_unpack_reconfig_data_format_srca_impl_<true>(kInt32, kInt32, 0);
  _llk_unpack_A_init_<NONE, false, EltwiseBinaryReuseDestType::NONE, true>(
      0, 0, FACE_R_DIM, TILE_NUM_FACES, kInt32, kInt32);
  unpacker::aim_unpacker_0(true, 0);
  unpacker::unpack_to_sources(L1_ADDRESS(extra), 0);  // REPORTED
  unpacker::aim_unpacker_0(false, 0);
  if (!with_bug) unpacker::return_to_srca(L1_ADDRESS(extra));
}
