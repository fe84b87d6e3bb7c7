// Unpack counts a loan and then announces it. The two stores go to different regions, so the
// second can land first.
#include "../support/borrowed_tile.h"

void run_kernel(const std::uint32_t* /*args*/) {
#if defined(LLK_TRISC_UNPACK)
  semaphore_post(kLoans);  // REPORTED
  if (!with_bug) load_blocking(semaphore_register(kLoans));
  mailbox_write(MathThreadId, input);
  wait_until_returned();
#elif defined(LLK_TRISC_MATH)
  borrow_tile();
#endif
}
