// C = A @ B for Float16_b matrices, accumulated in 32 bits. Three threads form a pipeline: unpack
// moves tiles from L1 to the source registers, math multiplies them into DEST, and pack writes
// DEST back to L1. They work through C one row of tiles at a time.
#include <cstdint>

#include "llk_math_matmul.h"
#include "llk_pack.h"
#include "llk_unpack_AB_matmul.h"
#include "profiler.h"

namespace {

// In the order of the job's `arguments`. The sizes count 32x32 tiles; N may be 4 at most.
struct Arguments {
  std::uint32_t a, b, c;
  std::uint32_t m, k, n;
};

constexpr bool kFp32Dest = true;
constexpr std::uint32_t kInput = to_underlying(DataFormat::Float16_b);

#if defined(LLK_TRISC_UNPACK)

void run_thread(const Arguments& job) {
  constexpr std::uint32_t kTileSize = GET_L1_HEADERLESS_TILE_SIZE(kInput);
  _llk_unpack_hw_configure_<kFp32Dest>(kInput, kInput, kInput, kInput);
  _llk_unpack_AB_matmul_init_(false, job.n, 1, job.k);
  ZONE_SCOPED("unpack")
  for (std::uint32_t row = 0; row < job.m; ++row) {
    for (std::uint32_t step = 0; step < job.k; ++step) {
      _llk_unpack_AB_matmul_(L1_ADDRESS(job.a), L1_ADDRESS(job.b), row * job.k + step, step * job.n,
                             kTileSize, kTileSize, false, false, job.n, 1, job.k);
    }
  }
  PROFILER_SYNC();
}

#elif defined(LLK_TRISC_MATH)

void run_thread(const Arguments& job) {
  constexpr MathFidelity kFidelity = MathFidelity::HiFi4;
  _llk_math_pack_sync_init_<SyncHalf, kFp32Dest>();
  _llk_math_hw_configure_<kFp32Dest>(kInput, kInput);
  _llk_math_matmul_init_<kFidelity>(32, 32, 32, 32, false, false, job.n, 1);
  ZONE_SCOPED("math")
  for (std::uint32_t row = 0; row < job.m; ++row) {
    _llk_math_wait_for_dest_available_<SyncHalf>();
    for (std::uint32_t step = 0; step < job.k; ++step) _llk_math_matmul_<kFidelity>(0, job.n, 1);
    _llk_math_dest_section_done_<SyncHalf, kFp32Dest>();
  }
  PROFILER_SYNC();
}

#elif defined(LLK_TRISC_PACK)

void run_thread(const Arguments& job) {
  constexpr std::uint32_t kOutput = to_underlying(DataFormat::Float32);
  _llk_pack_hw_configure_<kFp32Dest>(kOutput, kOutput);
  _llk_pack_init_(kOutput);
  _llk_pack_dest_init_<SyncHalf, kFp32Dest>();
  ZONE_SCOPED("pack")
  std::uint32_t address = L1_ADDRESS(job.c);
  for (std::uint32_t row = 0; row < job.m; ++row) {
    _llk_packer_wait_for_math_done_();
    for (std::uint32_t column = 0; column < job.n; ++column) {
      _llk_pack_<SyncHalf, kFp32Dest>(column, address);
      address += GET_L1_HEADERLESS_TILE_SIZE(kOutput);
    }
    _llk_pack_dest_section_done_<SyncHalf, kFp32Dest>();
  }
  PROFILER_SYNC();
}

#endif

}  // namespace

void run_kernel(const std::uint32_t* args) {
  run_thread({args[0], args[1], args[2], args[3], args[4], args[5]});
}
