// Copies the tiles of _llk_unpack_A_ or _llk_unpack_tilize_ into DEST.
#pragma once

#include <cstdint>

#include "llk_math_common.h"

namespace ckernel {

namespace math {

inline std::uint32_t copied_faces;

// An addition of the zeros in the other register widens any format, and broadcasts. An exact move
// keeps NaNs and -0, but widens only floats that have eight exponent bits.
enum class CopyMethod { kMove, kExactMove, kAddition };

inline void program_copy(CopyMethod method, BroadcastType broadcast, std::uint32_t num_faces,
                         bool tilize) {
  constexpr std::uint32_t kNextBlock = ADDR_MOD_2;
  const bool by_addition = method == CopyMethod::kAddition;
  const bool one_bank = tilize && chip::kTilizeInterleavesFaces;
  const std::uint32_t banks = one_bank ? 1 : num_faces;
  const std::uint32_t rows_per_bank = one_bank ? kTileRegisterRows : FACE_R_DIM;
  copied_faces = num_faces;
  begin_operation(method == CopyMethod::kExactMove);
  addr_mod_t{.srca = {kBlockRows}, .srcb = {srcb_step(broadcast)}, .dest = {kBlockRows}}.set(
      kNextBlock);
  ckernel_template loop(banks, rows_per_bank / kBlockRows,
                        by_addition ? TT_OP_ELWADD(0, 0, broadcast, kNextBlock, 0)
                                    : TT_OP_MOVA2D(0, 0, kNextBlock, p_mova2d::MOV_8_ROWS, 0));
  if (by_addition) {
    loop.set_end_op(release());
  } else {
    loop.set_end_ops(await_banks(p_stall::SRCB_VLD), release());
  }
  loop.program();
}

// Tells the unpack thread where to write, once the section is ours and the matrix unit, which
// shares its path into DEST with the unpacker, is idle.
inline void receive_unpacked_tile(std::uint32_t row) {
  // This also makes tensix_sync wait out a SEMWAIT that nothing has run into yet.
  TTI_STALLWAIT(p_stall::STALL_SYNC, p_stall::MATH | p_stall::WAIT_SFPU);
  tensix_sync();
  mailbox_write(UnpackThreadId, row);
  t6_semaphore_wait_on_zero<p_stall::STALL_SYNC>(semaphore::UNPACK_TO_DEST);
  t6_semaphore_get(semaphore::UNPACK_TO_DEST);
}

}  // namespace math

// A2D copies SrcA. B2D copies SrcB, where _llk_unpack_A_ puts a tile that is to be broadcast.
template <DataCopyType type, bool is_fp32_dest_acc_en, BroadcastType broadcast = NONE,
          bool tilize = false, bool is_int_fpu_en = false>
inline void _llk_math_eltwise_unary_datacopy_init_(std::uint32_t num_faces = TILE_NUM_FACES,
                                                   std::uint32_t /*dst_format*/ = 0,
                                                   bool skip_bh_tilize_workaround = false) {
  static_assert(type == B2D || broadcast == NONE, "only SrcB is broadcast");
  static_assert(type == A2D || !tilize, "only SrcA is tilized");
  static_assert(is_fp32_dest_acc_en || !is_int_fpu_en, "integer arithmetic needs 32-bit DEST");
  LLK_ASSERT(!skip_bh_tilize_workaround, "8-bit formats cannot be tilized");
  require_whole_faces(FACE_R_DIM, num_faces);
  if (tilize) require_whole_tile(FACE_R_DIM, num_faces);
  using enum math::CopyMethod;
  math::program_copy(type == B2D || is_fp32_dest_acc_en ? kAddition : kMove, broadcast, num_faces,
                     tilize);
}

template <DataCopyType type, DstSync, bool is_fp32_dest_acc_en, BroadcastType = NONE,
          bool unpack_to_dest = false>
inline void _llk_math_eltwise_unary_datacopy_(std::uint32_t dst_index, std::uint32_t src_format,
                                              std::uint32_t dst_format,
                                              std::uint32_t num_faces = TILE_NUM_FACES) {
  LLK_ASSERT(num_faces >= math::copied_faces, "the init call sets the number of faces");
  LLK_ASSERT(type == A2D || !is_one_of<DataFormat::UInt16>(dst_format), "UInt16 needs A2D");
  math::require_dest_width(is_fp32_dest_acc_en);
  const std::uint32_t row = math::dest_row_of(dst_index);
  if (unpack_to_dest && is_32bit_input(src_format, dst_format)) {
    math::receive_unpacked_tile(row);
    return;
  }
  math::set_dest_row(row);
  ckernel_template::run();
  math::reset_counters();
}

template <BroadcastType = NONE, bool unpack_to_dest = false>
inline void _llk_math_eltwise_unary_datacopy_uninit_() {
  math::reset_counters();
}

}  // namespace ckernel
