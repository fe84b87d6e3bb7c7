// Math starts to transpose before unpack has lent it a bank. A move into SrcB does not wait.
#include "transposing.h"

void run_kernel(const std::uint32_t* /*args*/) {
  copy_tiles_then([](std::uint32_t /*slot*/) {
    constexpr std::uint32_t kIdle = p_stall::MATH | p_stall::WAIT_SFPU;
    TT_STALLWAIT(p_stall::STALL_MATH, with_bug ? kIdle : kIdle | kBothValid);
    transpose_first_face();  // REPORTED
    issue_instruction(math::release());
  });
}
