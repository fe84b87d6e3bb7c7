// Math waits for a bank straight after releasing one. Unless it waits for the matrix unit too, the
// bank that it is giving up can satisfy the wait.
#include "transposing.h"

void run_kernel(const std::uint32_t* /*args*/) {
  copy_tiles_then([](std::uint32_t /*slot*/) {
    TT_STALLWAIT(p_stall::STALL_MATH, with_bug ? kBothValid : kBothValid | p_stall::MATH);
    transpose_first_face();  // REPORTED
    issue_instruction(math::release());
  });
}
