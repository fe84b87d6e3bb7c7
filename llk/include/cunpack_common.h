// What the unpack operations are built from. Unpacker 0 fills SrcA or DEST, unpacker 1 fills SrcB.
#pragma once

#include <cstdint>

#include "ckernel.h"

namespace ckernel::unpacker {

// Each unpacker has two address contexts, so that the core can prepare the next tile while the
// thread works on this one.
inline constexpr std::uint32_t kContexts = 2;
inline std::uint32_t next_context;

// Unpacker 0 counts its output from four rows before the register's first.
inline constexpr std::uint32_t kLeadingRows = 4;

constexpr field::Field field_of(Srcs source, field::Field of_unpacker_0) {
  return of_unpacker_0.plus(source * field::layout_of(tensim::kKernelGeneration).section_stride);
}

constexpr std::uint32_t counters_of(Srcs source) {
  return source == SrcA ? p_setadc::UNP_A : p_setadc::UNP_B;
}

constexpr std::uint32_t base_address_word(Srcs source, std::uint32_t context) {
  return field_of(source, field::THCON_SEC0_REG3_Base_address).word + context;
}

inline void select_context(std::uint32_t context) {
  constexpr std::uint32_t kSelectFirst =
      TT_OP_SETC16(field::UNPACK_MISC_CFG_CfgContextOffset_0.word, 0);
  constexpr std::uint32_t kSecond = field::UNPACK_MISC_CFG_CfgContextOffset_0.place(1) |
                                    field::UNPACK_MISC_CFG_CfgContextOffset_1.place(1);
  next_context = context;
  issue_instruction(kSelectFirst + context * kSecond);
}

// Points the unpackers at two tiles for the instructions that `issue_unpacks` issues.
TT_ALWAYS_INLINE void with_addresses(std::uint32_t address_a, std::uint32_t address_b,
                                     auto issue_unpacks) {
  const std::uint32_t context = next_context;
  while (semaphore_read(semaphore::UNPACK_SYNC) >= kContexts) {
  }
  get_cfg_pointer()[base_address_word(SrcA, context)] = address_a;
  get_cfg_pointer()[base_address_word(SrcB, context)] = address_b;
  semaphore_post(semaphore::UNPACK_SYNC);
  TTI_SETADCZW(p_setadc::UNP_AB, 0, 0, 0, 0, 0b1111);
  TTI_STALLWAIT(p_stall::STALL_UNPACK, p_stall::TRISC_CFG);
  issue_unpacks();
  // An UNPACR has computed its address by the time the next instruction issues.
  t6_semaphore_get(semaphore::UNPACK_SYNC);
  select_context(context ^ 1);
}

inline void unpack_to_sources(std::uint32_t address_a, std::uint32_t address_b) {
  with_addresses(address_a, address_b, ckernel_template::run);
}

inline void aim_unpacker_0(bool at_dest, std::uint32_t row) {
  const std::uint32_t datum = (kLeadingRows + row) * FACE_C_DIM;
  drain_before_config(p_stall::UNPACK0);
  write_config(field::SRCA_SET_SetOvrdWithAddr, !at_dest);
  write_config(field::THCON_SEC0_REG2_Unpack_if_sel_cntx0, at_dest);
  write_config(field::THCON_SEC0_REG2_Unpack_if_sel_cntx1, at_dest);
  write_config(field::THCON_SEC0_REG5_Dest_cntx0_address, datum);
  write_config(field::THCON_SEC0_REG5_Dest_cntx1_address, datum);
}

// Fills a bank, hands it to the matrix unit, and moves on by `face_step` faces of the input.
constexpr std::uint32_t fill_bank(Srcs source, std::uint32_t face_step = 0) {
  return TT_OP_UNPACR(source, face_step, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 1);
}

// Writes the next face of the tile in DEST.
constexpr std::uint32_t fill_dest_face(std::uint32_t face_step = 0) {
  constexpr std::uint32_t kNextOutputFace = 1 << 4;
  return TT_OP_UNPACR(SrcA, kNextOutputFace | face_step, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1);
}

// How much one UNPACR reads, and how.
struct ReadMode {
  std::uint32_t datums_a = kFaceDatums;
  std::uint32_t datums_b = kFaceDatums;
  bool transpose_a = false;       // Within each face.
  std::uint32_t row_pitch_a = 0;  // If set, read rows of 32 datums this many L1 words apart.
};

// Every operation starts with this, so none depends on what ran before it.
inline void set_read_mode(const ReadMode& mode) {
  constexpr field::Field kFirstShift = field::THCON_SEC0_REG2_Shift_amount_cntx0;
  constexpr field::Field kRowPitch{kFirstShift.word, kFirstShift.shift, 12};
  LLK_ASSERT(mode.row_pitch_a >> kRowPitch.width == 0, "a row must be shorter than 64 KiB");
  drain_before_config(p_stall::UNPACK);
  write_config(field::THCON_SEC0_REG2_Haloize_mode, mode.transpose_a);
  write_config(field::THCON_SEC0_REG2_Tileize_mode, mode.row_pitch_a != 0);
  write_config(kRowPitch, mode.row_pitch_a);
  TTI_SETADCXX(p_setadc::UNP_A, mode.datums_a - 1, 0);
  TTI_SETADCXX(p_setadc::UNP_B, mode.datums_b - 1, 0);
}

// Which face of an operand goes with each face of the result.
struct FaceOrder {
  std::uint32_t step;        // From the left face to the right one.
  std::uint32_t lower_left;  // The upper left is always face 0.
};

inline FaceOrder face_order(const TensorShape& shape, BroadcastType broadcast,
                            bool transposed = false) {
  if (transposed) {
    LLK_ASSERT(shape.num_faces_r_dim == shape.num_faces_c_dim, "only square tiles transpose");
    return {.step = shape.num_faces_c_dim, .lower_left = 1};
  }
  const bool varies_across = broadcast == NONE || broadcast == ROW;
  const bool varies_down = broadcast == NONE || broadcast == COL;
  return {.step = varies_across, .lower_left = varies_down ? shape.num_faces_c_dim : 0U};
}

struct FaceStream {
  std::uint32_t instruction;
  std::uint32_t lower_left = 0;
};

constexpr FaceStream faces_of(Srcs source, FaceOrder order) {
  return {fill_bank(source, order.step), order.lower_left};
}

// Programs the MOP to issue each unpacker's instruction once for every face.
inline void program_faces(const TensorShape& shape, FaceStream a, FaceStream b) {
  const auto go_to_face = [](Srcs source, std::uint32_t face) {
    return TT_OP_SETADCZW(counters_of(source), 0, 0, 0, face, 0b0001);
  };
  require_whole_faces(shape);
  ckernel_template loop(shape.num_faces_r_dim, shape.num_faces_c_dim, a.instruction, b.instruction);
  loop.set_end_ops(go_to_face(SrcA, a.lower_left), go_to_face(SrcB, b.lower_left));
  loop.program();
}

}  // namespace ckernel::unpacker
