// Single-tile products into one tile of DEST, timed on the math core. BRISC announces operand
// tiles without writing them. The arguments are where to put the cycles, and two runs' lengths.
#include <cstdint>

#ifdef LLK_BRISC
#include "dataflow_api.h"
#else
#include "compute_kernel_api/matmul.h"
#endif

namespace {

constexpr std::uint32_t kA = 0, kB = 1, kOut = 16;
constexpr std::uint32_t kBlockTiles = 8;
constexpr std::uint32_t kRuns = 2;

std::uint32_t blocks_in(std::uint32_t run) {
  return get_arg_val<std::uint32_t>(1 + run) / kBlockTiles;
}

}  // namespace

#ifdef LLK_BRISC

void kernel_main() {
  for (std::uint32_t blocks = blocks_in(0) + blocks_in(1); blocks > 0; --blocks) {
    for (std::uint32_t buffer = kA; buffer <= kB; ++buffer) {
      cb_reserve_back(buffer, kBlockTiles);
      cb_push_back(buffer, kBlockTiles);
    }
  }
}

#else

using namespace ckernel;

// The unpack core does what tt-llk does for each pair of tiles, which is less than matmul_tiles().
static void multiply_block() {
  if constexpr (compute::kOnUnpack) {
    const std::uint32_t a = compute::front_address(kA), b = compute::front_address(kB);
    const std::uint32_t words = compute::page_words(kA);
    for (std::uint32_t tile = 0; tile < kBlockTiles; ++tile) {
      unpacker::with_addresses(b + tile * words, a + tile * words, [] {
        issue_instruction(unpacker::fill_bank(SrcB));
        issue_instruction(unpacker::fill_bank(SrcA));
      });
    }
  } else {
    for (std::uint32_t tile = 0; tile < kBlockTiles; ++tile) matmul_tiles(kA, kB, tile, tile, 0);
  }
}

void kernel_main() {
  mm_init(kA, kB, kOut);
#ifdef LLK_TRISC_UNPACK
  // The benchmark's earlier phase has issued three SETDVALIDs, which leave the unpackers a bank
  // ahead of the matrix unit. From then on, unpacking and multiplying cannot overlap.
  constexpr std::uint32_t kBothSources = 3, kKeepReading = 2;
  TTI_SETDVALID(kBothSources);
  TTI_CLEARDVALID(kBothSources, kKeepReading);
  tensix_sync();
#endif
  for (std::uint32_t run = 0; run < kRuns; ++run) {
    tile_regs_acquire();
    const std::uint32_t start = reg_read(tensim::map::kWallClockLow);
    for (std::uint32_t blocks = blocks_in(run); blocks > 0; --blocks) {
      cb_wait_front(kA, kBlockTiles);
      cb_wait_front(kB, kBlockTiles);
      multiply_block();
      cb_pop_front(kA, kBlockTiles);
      cb_pop_front(kB, kBlockTiles);
    }
    const std::uint32_t cycles = reg_read(tensim::map::kWallClockLow) - start;
    if (compute::kOnMath) register_at(get_arg_val<std::uint32_t>(0))[run] = cycles;
    tile_regs_commit();
    tile_regs_wait();
    tile_regs_release();
  }
}

#endif
