// Unpack lends a tile to the math core: a mailbox brings its address, and a semaphore counts the
// loan.
#pragma once

#include "arguments.h"
#include "ckernel.h"

inline constexpr std::uint32_t kLoans = semaphore::UNPACK_OPERAND_SYNC;

// On math: copies the tile's first word to `output`, and returns the tile.
TT_ALWAYS_INLINE void borrow_tile() {
  reg_write(output, reg_read(mailbox_read(UnpackThreadId)));
  semaphore_get(kLoans);
}

TT_ALWAYS_INLINE void wait_until_returned() {
  while (semaphore_read(kLoans) != 0) continue;
}
