// Math ends a transposition by resetting every bank, while unpack is at work on the next tile.
#include "transposing.h"

void run_kernel(const std::uint32_t* /*args*/) {
  constexpr std::uint32_t kResetAll = 1;
  copy_tiles_then([](std::uint32_t /*slot*/) {
    issue_instruction(math::await_banks(kBothValid));
    transpose_first_face();
    if (with_bug) {
      TTI_CLEARDVALID(0, kResetAll);  // REPORTED
    } else {
      issue_instruction(math::release());
    }
  });
}
