#include "models/tensix/pack/pack_context.hpp"

#include "models/common/bits.hpp"

namespace tensim {

bool PackContext::compresses() const {
  if (config_.on_wormhole() &&
      config_.flag(cfg::THCON_SEC0_REG1_All_pack_disable_zero_compress_ovrd)) {
    return !bit(config_(cfg::THCON_SEC0_REG1_All_pack_disable_zero_compress), index_);
  }
  return get(cfg::THCON_SEC0_REG1_Disable_zero_compress) == 0;
}

void PackContext::refuse_unmodelled_modes() const {
  refuse_if(compresses(), "packing with compression (is Disable_zero_compress set?)");
  refuse_if(get(cfg::THCON_SEC0_REG1_Enable_out_fifo) != 0, "the packers' metadata FIFO");
  refuse_if(get(cfg::THCON_SEC0_REG1_Dis_shared_exp_assembler) != 0, "Dis_shared_exp_assembler");
  refuse_if(config_.flag(cfg::INT_DESCALE_Enable) && config_.flag(cfg::INT_DESCALE_Mode),
            "integer descaling by face");
}

PackConversion PackContext::conversion() const {
  config_.will_read(cfg::THCON_SEC0_REG1_Pack_L1_Acc, words_);
  config_.will_map_dest();
  PackConversion conversion;
  conversion.dest_32b = config_.flag(cfg::PCK_DEST_RD_CTRL_Read_32b_data);
  conversion.intermediate = config_.flag(cfg::ALU_FORMAT_SPEC_REG_Dstacc_override)
                                ? config_.format(cfg::ALU_FORMAT_SPEC_REG_Dstacc_val)
                                : config_.format(cfg::ALU_FORMAT_SPEC_REG2_Dstacc);
  conversion.out = config_.format(cfg::THCON_SEC0_REG1_Out_data_format, words_);
  conversion.raw = config_.flag(cfg::PCK_DEST_RD_CTRL_Read_int8);
  conversion.round_to_tf32 = config_.flag(cfg::PCK_DEST_RD_CTRL_Round_10b_mant);
  conversion.int8_is_unsigned = config_.flag(cfg::PCK_DEST_RD_CTRL_Read_unsigned);
  conversion.fp8_is_e4m3 = config_.flag(cfg::THCON_SEC0_REG1_Pac_LF8_4b_exp, section_words());
  conversion.stochastic_early = config_.flag(cfg::ALU_ROUNDING_MODE_Gasket_srnd_en);
  conversion.stochastic_blocks = config_.flag(cfg::ALU_ROUNDING_MODE_Packer_srnd_en);
  if (config_.flag(cfg::INT_DESCALE_Enable)) {
    conversion.integer_shift = config_(cfg::INT_DESCALE_VALUES_SEC0_Value) % 32;
  }
  conversion.mask_to_minus_infinity = config_.flag(cfg::PCK_EDGE_MODE_mode);
  conversion.relu = static_cast<Relu>(config_(cfg::STACC_RELU_ApplyRelu) % 4);
  conversion.relu_threshold = config_(cfg::STACC_RELU_ReluThreshold);
  if (get(cfg::THCON_SEC0_REG1_Exp_threshold_en) != 0) {
    conversion.exponent_threshold = get(cfg::THCON_SEC0_REG1_Exp_threshold);
  }
  if (reads_l1()) {
    if (traits_of(late_from()).bits != traits_of(conversion.intermediate).bits) {
      throw_not_modelled("packing from L1 with a change of width before the late conversion");
    }
    conversion.dest_32b = traits_of(late_from()).bits == 32;
  }
  conversion.validate();
  return conversion;
}

EdgeMasks PackContext::edge_masks() const {
  constexpr uint32_t kEveryFace = 0x55555555;
  EdgeMasks edge;
  if (config_.flag(cfg::PCK_EDGE_TILE_FACE_SET_SELECT_enable)) {
    edge.table_of_face =
        config_(cfg::TILE_FACE_SET_MAPPING_0,
                bits(config_(cfg::PCK_EDGE_TILE_FACE_SET_SELECT_select), 2 * index_, 2));
    edge.first_face = config_(cfg::DEST_TARGET_REG_CFG_PACK_SEC0_ZOffset, index_);
  } else {
    edge.table_of_face =
        kEveryFace * bits(config_(cfg::PCK_EDGE_TILE_ROW_SET_SELECT_select), 2 * index_, 2);
  }
  for (unsigned i = 0; i < 4; ++i) {
    edge.mask_of_row[i] = config_(cfg::TILE_ROW_SET_MAPPING_0, i);
    edge.masks[i] = config_(cfg::PCK_EDGE_OFFSET_SEC0_mask, i);
  }
  for (unsigned face = 0; face < 16; ++face) {
    const uint32_t rows = edge.mask_of_row[bits(edge.table_of_face, 2 * face, 2)];
    for (unsigned row = 0; row < (rows == 0 ? 1 : kFaceRows); ++row) {
      edge.any |= edge.masks[bits(rows, 2 * row, 2)] != kNoEdges;
    }
  }
  return edge;
}

ChannelStrides PackContext::input_strides() const {
  return {config_(cfg::PCK0_ADDR_BASE_REG_0_Base), config_(cfg::PCK0_ADDR_CTRL_XY_REG_0_Ystride),
          config_(cfg::PCK0_ADDR_CTRL_ZW_REG_0_Zstride),
          config_(cfg::PCK0_ADDR_CTRL_ZW_REG_0_Wstride)};
}

ChannelStrides PackContext::output_strides() const {
  return {config_(cfg::PCK0_ADDR_BASE_REG_1_Base), config_(cfg::PCK0_ADDR_CTRL_XY_REG_1_Ystride),
          config_(cfg::PCK0_ADDR_CTRL_ZW_REG_1_Zstride),
          config_(cfg::PCK0_ADDR_CTRL_ZW_REG_1_Wstride)};
}

uint32_t PackContext::first_output_line() const {
  return get(cfg::THCON_SEC0_REG1_L1_Dest_addr) +
         (get(cfg::THCON_SEC0_REG1_Sub_l1_tile_header_size) != 0 ? 0 : 1);
}

PackOutputAddresses PackContext::output_addresses(uint32_t line) const {
  // The output buffer may be a ring, measured in pairs of lines.
  const uint32_t ring = section_words() + index_ % 2 * 2;
  if (line > 2 * config_(cfg::THCON_SEC0_REG9_Pack_0_2_limit_address, ring) + 1) {
    line -= 2 * config_(cfg::THCON_SEC0_REG9_Pack_0_2_fifo_size, ring);
  }
  // Every format under 16 bits leaves room for exponents, even those that have none.
  const bool narrow =
      traits_of(config_.format(cfg::THCON_SEC0_REG1_Out_data_format, words_)).bits < 16;
  const uint32_t exponent_lines = narrow ? get(cfg::THCON_SEC0_REG1_Exp_section_size) : 0;
  return {uint64_t{bits(line, 0, 17)} * kLineBytes,
          uint64_t{bits(line + exponent_lines, 0, 17)} * kLineBytes};
}

}  // namespace tensim
