// Unpack fills a bank and hands it over with a separate instruction, which takes a shorter path
// than the data.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
  constexpr std::uint32_t kNextFace = 1, kSrcAValid = 1;
  start_unpack();
  unpacker::set_read_mode({});
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    unpacker::with_addresses(tile_address(input, tile), 0, [] {
      for (std::uint32_t face = 0; face < TILE_NUM_FACES; ++face) {
        TTI_UNPACR(SrcA, kNextFace, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1);  // REPORTED
        if (!with_bug) TTI_STALLWAIT(p_stall::STALL_TDMA, p_stall::UNPACK0);
        TTI_SETDVALID(kSrcAValid);  // REPORTED
        issue_instruction(unpacker::zero_bank(SrcB));
      }
    });
  }
}
