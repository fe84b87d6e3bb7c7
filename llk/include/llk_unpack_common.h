// Setting the unpackers up, and changing their formats.
#pragma once

#include <cstdint>

#include "cunpack_common.h"
#include LLK_CHIP_HEADER(unpack.h)

namespace ckernel {

// Whether a change of format also changes the number of faces in a tile.
enum class p_dim_stride_target { IGNORE, FACE_ROW_MAJOR };

namespace unpacker {

// The other side of this exchange is math::receive_unpacked_tile.
inline void unpack_to_dest(std::uint32_t address) {
  aim_unpacker_0(true, mailbox_read(MathThreadId));
  t6_mutex_acquire(mutex::DEST_VALID_BITS);
  unpack_to_sources(address, address);
  t6_semaphore_post<p_stall::UNPACK0>(semaphore::UNPACK_TO_DEST);
  t6_mutex_release(mutex::DEST_VALID_BITS);
  aim_unpacker_0(false, 0);
  return_to_srca(address);
}

// Only 32-bit floats can be converted. Every other format has one expansion, which the hardware
// calls by the format's own name and kernels often by the name of the result.
inline std::uint32_t output_format(std::uint32_t l1_format, std::uint32_t register_format) {
  using enum DataFormat;
  if (is_one_of<Float32, Tf32>(l1_format)) {
    LLK_ASSERT((is_one_of<Float32, Tf32, Float16_b, Float16>(register_format)), "bad conversion");
    return register_format;
  }
  LLK_ASSERT(is_float_format(l1_format) || is_integer_format(l1_format), "unknown format");
  const std::uint32_t expansion = to_underlying(IS_A_FORMAT(l1_format) ? Float16 : Float16_b);
  LLK_ASSERT(
      register_format == l1_format || (is_float_format(l1_format) && register_format == expansion),
      "bad conversion");
  return l1_format;
}

template <Srcs kSource>
void set_formats(bool wide_dest, std::uint32_t l1_format, std::uint32_t register_format) {
  using enum DataFormat;
  LLK_ASSERT(wide_dest || !needs_32bit_dest(register_format), "this format needs 32-bit DEST");
  const std::uint32_t input = is_one_of<Tf32>(l1_format) ? to_underlying(Float32) : l1_format;
  drain_before_config(kSource == SrcA ? p_stall::UNPACK0 : p_stall::UNPACK1);
  write_config(field_of(kSource, field::THCON_SEC0_REG0_InDataFormat), input);
  write_config(field_of(kSource, field::THCON_SEC0_REG2_Out_data_format),
               output_format(l1_format, register_format));
  write_config(kSource == SrcA ? field::ALU_FORMAT_SPEC_REG0_SrcAUnsigned
                               : field::ALU_FORMAT_SPEC_REG0_SrcBUnsigned,
               is_one_of<UInt8>(l1_format));
}

// A face is one X row and the faces lie along Z. Their number places a BFP tile's mantissas.
template <Srcs kSource>
void set_face_count(std::uint32_t face_r_dim, std::uint32_t num_faces) {
  require_whole_faces(face_r_dim, num_faces);
  write_config_word(
      field_of(kSource, field::THCON_SEC0_REG0_ZDim),
      field::THCON_SEC0_REG0_YDim.place(1) | field::THCON_SEC0_REG0_ZDim.place(num_faces));
}

template <Srcs kSource>
void set_defaults() {
  using namespace field;
  constexpr std::uint32_t kFullSpeed = 2;
  write_config_word(
      field_of(kSource, THCON_SEC0_REG0_XDim),
      THCON_SEC0_REG0_IsUncompressed.place(1) | THCON_SEC0_REG0_XDim.place(kFaceDatums));
  write_config_word(field_of(kSource, THCON_SEC0_REG2_Throttle_mode),
                    THCON_SEC0_REG2_Throttle_mode.place(kFullSpeed));
  write_config_word(field_of(kSource, THCON_SEC0_REG2_Disable_zero_compress_cntx0),
                    THCON_SEC0_REG2_Disable_zero_compress_cntx0.mask() |
                        THCON_SEC0_REG2_Disable_zero_compress_cntx1.mask());
}

inline void reset() {
  using namespace field;
  drain_before_config(p_stall::UNPACK);
  set_defaults<SrcA>();
  set_defaults<SrcB>();
  write_config_word(THCON_SEC0_REG5_Tile_x_dim_cntx0,
                    THCON_SEC0_REG5_Tile_x_dim_cntx0.place(kFaceDatums) |
                        THCON_SEC0_REG5_Tile_x_dim_cntx1.place(kFaceDatums));
  // The output counter moves only while 32-bit faces go to DEST.
  write_config_word(UNP0_ADDR_CTRL_ZW_REG_1_Zstride,
                    UNP0_ADDR_CTRL_ZW_REG_1_Zstride.place(kFaceDatums * sizeof(float)));
  aim_unpacker_0(false, 0);
  TTI_SETADCXY(p_setadc::UNP_AB, 0, 0, 0, 0, 0b1111);
  select_context(next_context);
  prepare_zero_banks();
}

template <Srcs kSource>
void reconfigure(bool wide_dest, p_dim_stride_target target, std::uint32_t l1_format,
                 std::uint32_t register_format, std::uint32_t face_r_dim, std::uint32_t num_faces) {
  set_formats<kSource>(wide_dest, l1_format, register_format);
  if (target == p_dim_stride_target::FACE_ROW_MAJOR) set_face_count<kSource>(face_r_dim, num_faces);
}

}  // namespace unpacker

// A "src" format is the one in L1, a "dst" format the one in the register. Tile sizes are not
// needed here, because the operations that step through tiles take them.
template <bool is_fp32_dest_acc_en, bool disable_src_zero_flag = false>
inline void _llk_unpack_hw_configure_(std::uint32_t src_format_a, std::uint32_t src_format_b,
                                      std::uint32_t dst_format_a, std::uint32_t dst_format_b,
                                      std::uint32_t face_r_dim_a = FACE_R_DIM,
                                      std::uint32_t face_r_dim_b = FACE_R_DIM,
                                      std::uint32_t num_faces_a = TILE_NUM_FACES,
                                      std::uint32_t num_faces_b = TILE_NUM_FACES,
                                      std::uint32_t /*tile_size_a*/ = 0,
                                      std::uint32_t /*tile_size_b*/ = 0) {
  static_assert(!disable_src_zero_flag, "the math thread owns this flag and sets it for UInt16");
  constexpr auto kWithShape = p_dim_stride_target::FACE_ROW_MAJOR;
  unpacker::reset();
  unpacker::reconfigure<SrcA>(is_fp32_dest_acc_en, kWithShape, src_format_a, dst_format_a,
                              face_r_dim_a, num_faces_a);
  unpacker::reconfigure<SrcB>(is_fp32_dest_acc_en, kWithShape, src_format_b, dst_format_b,
                              face_r_dim_b, num_faces_b);
}

// These two handle 8-bit integers whatever `to_from_int8` says.
template <bool is_fp32_dest_acc_en, bool to_from_int8 = false,
          p_dim_stride_target target = p_dim_stride_target::IGNORE>
inline void _llk_unpack_reconfig_data_format_srca_impl_(std::uint32_t src_format,
                                                        std::uint32_t dst_format,
                                                        std::uint32_t /*tile_size*/,
                                                        std::uint32_t face_r_dim = FACE_R_DIM,
                                                        std::uint32_t num_faces = TILE_NUM_FACES) {
  unpacker::reconfigure<SrcA>(is_fp32_dest_acc_en, target, src_format, dst_format, face_r_dim,
                              num_faces);
}

template <bool is_fp32_dest_acc_en, bool to_from_int8 = false,
          p_dim_stride_target target = p_dim_stride_target::IGNORE>
inline void _llk_unpack_reconfig_data_format_srcb_impl_(std::uint32_t src_format,
                                                        std::uint32_t dst_format,
                                                        std::uint32_t /*tile_size*/,
                                                        std::uint32_t face_r_dim = FACE_R_DIM,
                                                        std::uint32_t num_faces = TILE_NUM_FACES) {
  unpacker::reconfigure<SrcB>(is_fp32_dest_acc_en, target, src_format, dst_format, face_r_dim,
                              num_faces);
}

// Lends math a bank of SrcA and of SrcB as working space, for one _llk_math_transpose_dest_.
inline void _llk_unpack_set_srcb_dummy_valid_() {
  issue_instruction(unpacker::zero_bank(SrcA));
  issue_instruction(unpacker::zero_bank(SrcB));
}

}  // namespace ckernel
