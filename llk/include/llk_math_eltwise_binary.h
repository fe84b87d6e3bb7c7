// Element-wise A + B, A - B and A * B. A product always adds to what DEST holds.
#pragma once

#include <cstdint>

#include "llk_math_common.h"

namespace ckernel {

namespace math {

// One MOP computes `faces` faces: both blocks of a face for each fidelity phase in turn.
inline void program_eltwise(EltwiseBinaryType type, BroadcastType broadcast, std::uint32_t phases,
                            bool accumulate, std::uint32_t faces) {
  enum : std::uint32_t { kLowerBlock = ADDR_MOD_2, kNextPhase = ADDR_MOD_4, kNextFace, kLastFace };
  constexpr CounterStep kClear{.clr = true};
  const auto after_lower_block = [kClear](CounterStep dest, CounterStep fidelity) {
    return addr_mod_t{kClear, kClear, dest, fidelity, kFlipBias};
  };
  begin_operation();
  addr_mod_t{
      .srca = {kBlockRows}, .srcb = {srcb_step(broadcast)}, .dest = {kBlockRows}, .bias = kFlipBias}
      .set(kLowerBlock);
  after_lower_block({-int{kBlockRows}}, {1}).set(kNextPhase);
  after_lower_block({kBlockRows}, kClear).set(kNextFace);
  after_lower_block(kClear, kClear).set(kLastFace);

  const auto compute = [=](std::uint32_t address_mode,
                           std::uint32_t released = p_setrwc::CLR_NONE) {
    const std::uint32_t mode = mode_operand(address_mode);
    if (type == ELWMUL) return TT_OP_ELWMUL(released, 0, broadcast, mode, 0);
    if (type == ELWADD) return TT_OP_ELWADD(released, accumulate, broadcast, mode, 0);
    return TT_OP_ELWSUB(released, accumulate, broadcast, mode, 0);
  };
  ckernel_template loop(faces, phases, compute(kLowerBlock), compute(kNextPhase));
  loop.set_last_inner_loop_instr(compute(kNextFace, p_setrwc::CLR_AB));
  loop.set_last_outer_loop_instr(compute(kLastFace, p_setrwc::CLR_AB));
  loop.program();
}

// Moves each face of a tile into the bank of zeros that stands in for it, then computes that face.
template <Srcs kReplaced>
void eltwise_from_dest(std::uint32_t first_row, std::uint32_t faces, bool multiply) {
  require_dest_usable_as_operand();
  for (std::uint32_t face = 0; face < faces; ++face) {
    const std::uint32_t face_row = first_row + face * FACE_R_DIM;
    set_dest_row(face_row);
    issue_instruction(await_banks(kReplaced == SrcA ? p_stall::SRCA_VLD : p_stall::SRCB_VLD));
    TT_UNROLL
    for (std::uint32_t row = 0; row < FACE_R_DIM; row += kMoveRows) {
      issue_instruction(kReplaced == SrcA ? TT_OP_MOVD2A(0, row, kStay, p_movd2a::MOV_4_ROWS, row)
                                          : TT_OP_MOVD2B(0, row, kStay, p_movd2b::MOV_4_ROWS, row));
    }
    if (multiply) clear_face(face_row);
    ckernel_template::run();
  }
}

}  // namespace math

// With `acc_to_dest`, a sum or difference also adds to DEST. With `reuse`, the tile in DEST is one
// of the operands, and the result replaces it.
template <EltwiseBinaryType type, BroadcastType broadcast,
          MathFidelity fidelity = MathFidelity::LoFi,
          EltwiseBinaryReuseDestType reuse = EltwiseBinaryReuseDestType::NONE>
inline void _llk_math_eltwise_binary_init_(const TensorShape& shape, std::uint32_t acc_to_dest) {
  using Reuse = EltwiseBinaryReuseDestType;
  static_assert(type == ELWMUL || fidelity == MathFidelity::LoFi, "only products have phases");
  static_assert(broadcast == NONE || reuse != Reuse::DEST_TO_SRCB, "DEST cannot be broadcast");
  require_whole_faces(shape);
  LLK_ASSERT(!(type == ELWMUL && reuse != Reuse::NONE && acc_to_dest), "not supported");
  math::program_eltwise(type, broadcast, fidelity_phases(fidelity), acc_to_dest != 0,
                        reuse == Reuse::NONE ? shape.total_num_faces() : 1);
}

// DEST is cleared in its real width whatever `clear_fp32_dst_acc` says.
template <EltwiseBinaryType type, BroadcastType, DstSync, bool is_fp32_dest_acc_en,
          MathFidelity = MathFidelity::LoFi,
          EltwiseBinaryReuseDestType reuse = EltwiseBinaryReuseDestType::NONE>
inline void _llk_math_eltwise_binary_(const TensorShape& shape, std::uint32_t dst_index,
                                      bool /*clear_fp32_dst_acc*/ = false) {
  const std::uint32_t row = math::dest_row_of(dst_index);
  if constexpr (reuse == EltwiseBinaryReuseDestType::NONE) {
    math::set_dest_row(row);
    ckernel_template::run();
  } else {
    constexpr Srcs kReplaced = reuse == EltwiseBinaryReuseDestType::DEST_TO_SRCA ? SrcA : SrcB;
    math::eltwise_from_dest<kReplaced>(row, shape.total_num_faces(), type == ELWMUL);
  }
}

inline void _llk_math_eltwise_binary_uninit_() { math::reset_counters(); }

}  // namespace ckernel
