// Stands in for firmware on brisc: it launches the TRISCs twice, and resets nothing in between.
#include "arguments.h"

using namespace ckernel;

namespace {

enum Argument { kTriscsOfFirstKernel = 6, kDoneWords };
constexpr std::uint32_t kTriscs = 3;

void launch(std::uint32_t triscs, const std::uint32_t* done_words) {
  volatile std::uint32_t* const reset = register_at(tensim::map::kSoftReset);
  const std::uint32_t all_held = *reset;
  for (std::uint32_t trisc = 0; trisc < kTriscs; ++trisc) {
    store_blocking(register_at(done_words[trisc]), (triscs >> trisc & 1) != 0 ? 0 : 1);
  }
  store_blocking(reset, all_held & ~(triscs * tensim::map::kSoftResetBit[1]));
  for (std::uint32_t trisc = 0; trisc < kTriscs; ++trisc) {
    while (reg_read(done_words[trisc]) == 0) invalidate_data_cache();
  }
  store_blocking(reset, all_held);
}

}  // namespace

void run_kernel(const std::uint32_t* args) {
  launch(args[kTriscsOfFirstKernel], args + kDoneWords);
  store_blocking(register_at(flag), 1);
  launch(0b111, args + kDoneWords);
}
