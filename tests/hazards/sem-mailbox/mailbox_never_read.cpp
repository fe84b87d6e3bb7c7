// Math tells unpack where each tile went, and unpack never listens. The mailbox fills up.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
  copy_tiles_then([](std::uint32_t slot) {
    if (with_bug) mailbox_write(UnpackThreadId, math::dest_row_of(slot));  // REPORTED
  });
}
