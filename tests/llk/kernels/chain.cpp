// Four operations in a row, each on the result of the last and in other formats, so that any state
// which one leaves behind meets the next:
//
//   rows = untilize(a @ b)   tiles = tilize(rows)   maxima = row maxima of tiles   sum = maxima + c
#include "llk_math_eltwise_binary.h"
#include "llk_math_eltwise_unary_datacopy.h"
#include "llk_math_matmul.h"
#include "llk_math_reduce.h"
#include "llk_pack.h"
#include "llk_unpack_AB.h"
#include "llk_unpack_AB_matmul.h"
#include "llk_unpack_AB_reduce.h"
#include "llk_unpack_tilize.h"

namespace {

enum Buffer { kA, kB, kC, kOnes, kRows, kTiles, kMaxima, kSum };

constexpr std::uint32_t kBfp8 = to_underlying(DataFormat::Bfp8_b);
constexpr std::uint32_t kBf16 = to_underlying(DataFormat::Float16_b);
constexpr std::uint32_t kFp16 = to_underlying(DataFormat::Float16);
constexpr std::uint32_t kFp32 = to_underlying(DataFormat::Float32);
constexpr std::uint32_t kTf32 = to_underlying(DataFormat::Tf32);

#if defined(LLK_TRISC_UNPACK)

void await_packed_tile() {
  t6_semaphore_wait_on_zero<p_stall::STALL_SYNC>(semaphore::PACK_DONE);
  t6_semaphore_get(semaphore::PACK_DONE);
}

void run_thread(auto address) {
  _llk_unpack_hw_configure_<true>(kBfp8, kBf16, kBf16, kBf16);
  _llk_unpack_AB_matmul_init_();
  _llk_unpack_AB_matmul_(address(kA), address(kB), 0, 0, 0, 0);
  _llk_unpack_AB_matmul_uninit_(FACE_R_DIM, FACE_R_DIM);

  await_packed_tile();
  _llk_unpack_reconfig_data_format_srca_impl_<true>(kFp32, kFp32, 0);
  _llk_unpack_tilize_init_(kFp32, kFp32, 1);
  _llk_unpack_tilize_(address(kRows), 0, kFp32, kFp32);
  _llk_unpack_tilize_uninit_(kFp32);

  await_packed_tile();
  _llk_unpack_reconfig_data_format_srca_impl_<true>(kFp32, kTf32, 0);
  _llk_unpack_AB_reduce_init_<MAX, REDUCE_ROW>();
  _llk_unpack_AB_reduce_<MAX, REDUCE_ROW>(address(kTiles), address(kOnes));

  await_packed_tile();
  _llk_unpack_reconfig_data_format_srca_impl_<false>(kFp16, kFp16, 0);
  _llk_unpack_reconfig_data_format_srcb_impl_<false>(kFp16, kFp16, 0);
  _llk_unpack_AB_init_<COL>();
  _llk_unpack_AB_<COL>(address(kC), address(kMaxima));
}

#elif defined(LLK_TRISC_MATH)

template <DstSync kSync = SyncHalf, bool kWide = true>
void fill_section(auto compute) {
  _llk_math_wait_for_dest_available_<kSync>();
  compute();
  _llk_math_dest_section_done_<kSync, kWide>();
}

void run_thread(auto /*address*/) {
  constexpr MathFidelity kFidelity = MathFidelity::HiFi4;
  _llk_math_pack_sync_init_<SyncHalf, true>();
  _llk_math_hw_configure_<true, true>(kBf16, kBf16);
  _llk_math_matmul_init_<kFidelity>();
  fill_section([] { _llk_math_matmul_<kFidelity>(0); });

  _llk_math_hw_configure_<true>(kFp32, kBf16);  // Turns the remapping off.
  _llk_math_eltwise_unary_datacopy_init_<A2D, true, NONE, true>();
  fill_section(
      [] { _llk_math_eltwise_unary_datacopy_<A2D, SyncHalf, true, NONE, true>(1, kFp32, kFp32); });

  _llk_math_reconfig_data_format_srca_<true>(kTf32);
  _llk_math_reduce_init_<MAX, REDUCE_ROW, true, kFidelity>();
  fill_section([] { _llk_math_reduce_<MAX, REDUCE_ROW, true, kFidelity>(2); });

  _llk_math_pack_sync_init_<SyncFull, false>();
  _llk_math_hw_configure_<false>(kFp16, kFp16);
  _llk_math_eltwise_binary_init_<ELWADD, COL>(DEFAULT_TENSOR_SHAPE, false);
  fill_section<SyncFull, false>(
      [] { _llk_math_eltwise_binary_<ELWADD, COL, SyncFull, false>(DEFAULT_TENSOR_SHAPE, 15); });
}

#else

void pack_for_unpack(auto pack) {
  _llk_packer_wait_for_math_done_();
  pack();
  _llk_pack_dest_section_done_<SyncHalf, true>();
  t6_semaphore_post<p_stall::PACK>(semaphore::PACK_DONE);
}

void run_thread(auto address) {
  t6_semaphore_init(semaphore::PACK_DONE, 0, 1);
  _llk_pack_hw_configure_<true>(kFp32, kFp32);
  _llk_pack_dest_init_<SyncHalf, true>();
  _llk_pack_untilize_init_<1>(kFp32, kFp32);
  pack_for_unpack([&] { _llk_pack_untilize_<1>(address(kRows), kFp32); });
  _llk_pack_untilize_uninit_(kFp32);

  _llk_pack_init_<false, false, true>(kFp32);
  pack_for_unpack([&] { _llk_pack_<SyncHalf, true>(1, address(kTiles)); });

  _llk_pack_reconfig_data_format_<true, true>(kFp16, kFp16);
  _llk_pack_reduce_mask_config_<false, REDUCE_ROW>();
  pack_for_unpack([&] { _llk_pack_<SyncHalf, true>(2, address(kMaxima)); });
  _llk_pack_reduce_mask_clear_();

  _llk_pack_reconfig_data_format_<false>(kFp16, kFp32);
  _llk_pack_dest_init_<SyncFull, false>();
  _llk_packer_wait_for_math_done_();
  _llk_pack_<SyncFull, false>(15, address(kSum));
  _llk_pack_dest_section_done_<SyncFull, false>();
}

#endif

}  // namespace

void run_kernel(const std::uint32_t* args) {
  run_thread([args](Buffer buffer) { return L1_ADDRESS(args[buffer]); });
}
