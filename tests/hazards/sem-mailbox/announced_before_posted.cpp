// Unpack announces a loan and then counts it. If math is quick, its decrement comes at zero and is
// lost, and unpack waits for ever.
#include "../support/borrowed_tile.h"

void run_kernel(const std::uint32_t* /*args*/) {
#if defined(LLK_TRISC_UNPACK)
  if (with_bug) mailbox_write(MathThreadId, input);
  store_blocking(semaphore_register(kLoans), 0);
  if (!with_bug) mailbox_write(MathThreadId, input);
  wait_until_returned();
#elif defined(LLK_TRISC_MATH)
  borrow_tile();  // REPORTED
#endif
}
