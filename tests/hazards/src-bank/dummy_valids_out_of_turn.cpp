// Math copies all tiles and then transposes them, but unpack sends a dummy valid after each tile.
// The counts match, so nothing hangs: math copies a dummy bank, and overwrites a real one.
#include "transposing.h"

void run_kernel(const std::uint32_t* /*args*/) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  init_unpack_tile();
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    unpack_tile(tile_address(input, tile));
    if (with_bug) _llk_unpack_set_srcb_dummy_valid_();  // REPORTED
  }
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    if (!with_bug) _llk_unpack_set_srcb_dummy_valid_();
  }
#elif defined(LLK_TRISC_MATH)
  start_math();
  _llk_math_eltwise_unary_datacopy_init_<A2D, kWide>();
  _llk_math_wait_for_dest_available_<kSync>();
  for (std::uint32_t slot = 0; slot < tile_count; ++slot) copy_tile(slot);  // REPORTED
  for (std::uint32_t slot = 0; slot < tile_count; ++slot) {
    math::set_dest_row(math::dest_row_of(slot));
    issue_instruction(math::await_banks(kBothValid));
    transpose_first_face();
    issue_instruction(math::release());
  }
  _llk_math_dest_section_done_<kSync, kWide>();
#endif
}
