#include "models/tensix/pack/pack_request.hpp"

#include "models/common/bits.hpp"

namespace tensim {
namespace {

constexpr uint32_t kLineBytes = 16;

// Contexts 0 and 2 are the REG1 of each THCON section, and 1 and 3 its REG8.
uint32_t section_words(const PackerConfig& config, unsigned context) {
  return context / 2 * config.section_stride();
}
uint32_t context_words(const PackerConfig& config, unsigned context) {
  const uint32_t to_reg8 =
      config.words_between(cfg::THCON_SEC0_REG1_L1_Dest_addr, cfg::THCON_SEC0_REG8_L1_Dest_addr);
  return section_words(config, context) + context % 2 * to_reg8;
}
// Two of a REG8's flags sit lower than a REG1's.
int displaced_bits(unsigned context) { return context % 2 == 0 ? 0 : -5; }

void refuse_unmodelled_modes(isa::PACR operands, const PackerConfig& config, unsigned context) {
  const uint32_t words = context_words(config, context);
  const auto refuse = [](bool used, const char* feature) {
    if (used) throw_not_modelled(feature);
  };
  if (operands.flush() != 0) throw_undefined("PACR with Flush; end a tile with Last instead");
  refuse(operands.row_pad_zero() > 4, "PACR padding to a running count");
  refuse(!config.flag(cfg::THCON_SEC0_REG1_Disable_zero_compress, words),
         "packing with compression (is Disable_zero_compress set?)");
  refuse(config.flag(cfg::THCON_SEC0_REG1_Source_interface_selection, words), "packing from L1");
  refuse(
      config.flag(cfg::THCON_SEC0_REG1_Add_l1_dest_addr_offset, words) ||
          config.flag(cfg::THCON_SEC0_REG1_Add_tile_header_size, words, displaced_bits(context)) ||
          config.flag(cfg::THCON_SEC0_REG1_Enable_out_fifo, words),
      "the packer's tile headers and metadata");
  refuse(config.flag(cfg::THCON_SEC0_REG1_Dis_shared_exp_assembler, words),
         "Dis_shared_exp_assembler");
  refuse(config.flag(cfg::THCON_SEC0_REG1_Auto_set_last_pacr_intf_sel, words),
         "Auto_set_last_pacr_intf_sel");
  const uint32_t kept = config(cfg::THCON_SEC0_REG1_Downsample_mask, words);
  refuse(kept != 0 && kept != 0xFFFF, "packer downsampling");
  refuse(config.flag(cfg::PACK_COUNTERS_SEC0_pack_yz_transposed, context), "pack_yz_transposed");
  refuse(config.flag(cfg::ALU_ROUNDING_MODE_Gasket_srnd_en) ||
             config.flag(cfg::ALU_ROUNDING_MODE_Packer_srnd_en),
         "stochastic rounding in the packer");
  refuse(config.flag(cfg::INT_DESCALE_Enable) && config.flag(cfg::INT_DESCALE_Mode),
         "integer descaling by face");
}

PackConversion conversion_of(const PackerConfig& config, unsigned context) {
  const uint32_t words = context_words(config, context);
  PackConversion conversion;
  conversion.dest_32b = config.flag(cfg::PCK_DEST_RD_CTRL_Read_32b_data);
  conversion.intermediate = config.flag(cfg::ALU_FORMAT_SPEC_REG_Dstacc_override)
                                ? config.format(cfg::ALU_FORMAT_SPEC_REG_Dstacc_val)
                                : config.format(cfg::ALU_FORMAT_SPEC_REG2_Dstacc);
  conversion.out = config.format(cfg::THCON_SEC0_REG1_Out_data_format, words);
  conversion.raw = config.flag(cfg::PCK_DEST_RD_CTRL_Read_int8);
  conversion.round_to_tf32 = config.flag(cfg::PCK_DEST_RD_CTRL_Round_10b_mant);
  conversion.int8_is_unsigned = config.flag(cfg::PCK_DEST_RD_CTRL_Read_unsigned);
  conversion.fp8_is_e4m3 =
      config.flag(cfg::THCON_SEC0_REG1_Pac_LF8_4b_exp, section_words(config, context));
  if (config.flag(cfg::INT_DESCALE_Enable)) {
    conversion.integer_shift = config(cfg::INT_DESCALE_VALUES_SEC0_Value) % 32;
  }
  conversion.mask_to_minus_infinity = config.flag(cfg::PCK_EDGE_MODE_mode);
  conversion.relu = static_cast<Relu>(config(cfg::STACC_RELU_ApplyRelu) % 4);
  conversion.relu_threshold = config(cfg::STACC_RELU_ReluThreshold);
  if (config.flag(cfg::THCON_SEC0_REG1_Exp_threshold_en, words)) {
    conversion.exponent_threshold = config(cfg::THCON_SEC0_REG1_Exp_threshold, words);
  }
  conversion.validate();
  return conversion;
}

void locate_input(PackRequest& request, isa::PACR operands, const PackerConfig& config,
                  unsigned context, const AddressCounters& counters) {
  const AddressChannel& input = counters.channel[0];
  const uint32_t first_x = input.x.value();
  const uint32_t end_x = counters.channel[1].x.value() + 1;
  request.zeros = operands.zero_write() != 0;
  request.strided = operands.dst_access_mode() != 0;
  request.interfaces = operands.read_intf_sel() == 0 ? 0xF : operands.read_intf_sel();
  if (request.zeros && operands.read_intf_sel() == 0) {
    // Here the X range counts datums over any number of rows.
    if (first_x != 0 || end_x % kColumns != 0)
      throw_not_modelled("PACR ZeroWrite of part of a row");
    request.rows = end_x / kColumns;
    request.columns = kColumns;
    return;
  }
  if (first_x >= end_x || end_x > kColumns) throw_not_modelled("a packer X range outside one row");
  request.rows = std::popcount(request.interfaces);
  request.first_column = first_x;
  request.columns = end_x - first_x;

  const uint32_t offset = config(cfg::PCK0_ADDR_BASE_REG_0_Base) +
                          input.y.value() * config(cfg::PCK0_ADDR_CTRL_XY_REG_0_Ystride) +
                          input.z.value() * config(cfg::PCK0_ADDR_CTRL_ZW_REG_0_Zstride) +
                          input.w.value() * config(cfg::PCK0_ADDR_CTRL_ZW_REG_0_Wstride);
  request.first_row = offset / stride_bytes_of(request.late_from) / kColumns +
                      config(cfg::DEST_TARGET_REG_CFG_PACK_SEC0_Offset, context);
}

PackOutputAddresses locate_output(const PackRequest& request, const PackerConfig& config,
                                  unsigned context, const AddressChannel& output) {
  const uint32_t offset = config(cfg::PCK0_ADDR_BASE_REG_1_Base) +
                          output.y.value() * config(cfg::PCK0_ADDR_CTRL_XY_REG_1_Ystride) +
                          output.z.value() * config(cfg::PCK0_ADDR_CTRL_ZW_REG_1_Zstride) +
                          output.w.value() * config(cfg::PCK0_ADDR_CTRL_ZW_REG_1_Wstride);
  const uint32_t header =
      config.flag(cfg::THCON_SEC0_REG1_Sub_l1_tile_header_size, request.context_words) ? 0 : 1;
  uint32_t line = config(cfg::THCON_SEC0_REG1_L1_Dest_addr, request.context_words) + header +
                  offset / kLineBytes;
  // The output buffer may be a ring, measured in pairs of lines.
  const uint32_t ring = section_words(config, context) + context % 2 * 2;
  if (line > 2 * config(cfg::THCON_SEC0_REG9_Pack_0_2_limit_address, ring) + 1) {
    line -= 2 * config(cfg::THCON_SEC0_REG9_Pack_0_2_fifo_size, ring);
  }
  // Every format under 16 bits leaves room for exponents, even those that have none.
  const uint32_t exponent_lines =
      traits_of(request.conversion.out).bits < 16
          ? config(cfg::THCON_SEC0_REG1_Exp_section_size, request.context_words)
          : 0;
  return {bits(line, 0, 17) * kLineBytes, bits(line + exponent_lines, 0, 17) * kLineBytes};
}

void apply_address_mode(const PackerConfig& config, unsigned mode, AddressCounters& counters) {
  AddressChannel& input = counters.channel[0];
  AddressChannel& output = counters.channel[1];
  input.y.advance(config(cfg::ADDR_MOD_PACK_SEC0_YsrcIncr, mode),
                  config.flag(cfg::ADDR_MOD_PACK_SEC0_YsrcCR, mode),
                  config.flag(cfg::ADDR_MOD_PACK_SEC0_YsrcClear, mode));
  input.z.advance(config(cfg::ADDR_MOD_PACK_SEC0_ZsrcIncr, mode), false,
                  config.flag(cfg::ADDR_MOD_PACK_SEC0_ZsrcClear, mode));
  output.y.advance(config(cfg::ADDR_MOD_PACK_SEC0_YdstIncr, mode),
                   config.flag(cfg::ADDR_MOD_PACK_SEC0_YdstCR, mode),
                   config.flag(cfg::ADDR_MOD_PACK_SEC0_YdstClear, mode));
  output.z.advance(config(cfg::ADDR_MOD_PACK_SEC0_ZdstIncr, mode), false,
                   config.flag(cfg::ADDR_MOD_PACK_SEC0_ZdstClear, mode));
}

bool pads_rows(isa::PACR operands) {
  switch (operands.row_pad_zero()) {
    case 1: return true;
    case 2: return operands.concat() == 0 || operands.last() != 0;
    case 3: return operands.last() != 0;
    default: return false;
  }
}

}  // namespace

std::optional<PackRequest> PackPlanner::plan(isa::PACR operands, const PackerConfig& config,
                                             unsigned config_bank, AddressCounters& counters) {
  // Bit 0 of the control cycles through the contexts, one for each output tile; 2 only rewinds.
  const bool cycles = bit(operands.ctxt_ctrl(), 0);
  const unsigned context = cycles ? next_context_[config_bank] : operands.cfg_context();
  next_context_[config_bank] = cycles ? (context + operands.last()) % 4 : 0;

  std::optional<PackRequest> planned;
  if (operands.ctxt_ctrl() != 2) {
    refuse_unmodelled_modes(operands, config, context);
    PackRequest& request = planned.emplace();
    request.conversion = conversion_of(config, context);
    request.context_words = context_words(config, context);
    request.late_from = config.format(cfg::THCON_SEC0_REG1_In_data_format, request.context_words);
    request.pad_rows = pads_rows(operands);
    request.last = operands.last() != 0;
    locate_input(request, operands, config, context, counters);
    if (!tile_open_) request.start = locate_output(request, config, context, counters.channel[1]);
    if (!request.zeros) choose_edge_masks(request, config, context);
    tile_open_ = !request.last;
    if (request.last) tile_row_ = tile_face_ = 0;
  }
  apply_address_mode(config, operands.addr_mode(), counters);
  return planned;
}

void PackPlanner::choose_edge_masks(PackRequest& request, const PackerConfig& config,
                                    unsigned context) {
  // A DEST offset that is not a whole number of row groups shifts the rows' positions.
  unsigned first = 0;
  if (!config.flag(cfg::THCON_SEC0_REG1_pack_dis_y_pos_start_offset, request.context_words,
                   displaced_bits(context))) {
    const uint32_t stride_rows = config(cfg::PCK0_ADDR_CTRL_XY_REG_0_Ystride) /
                                 stride_bytes_of(request.late_from) / kColumns;
    const unsigned shift = stride_rows == 0 ? 0 : std::countr_zero(stride_rows);
    first = bits(config(cfg::DEST_TARGET_REG_CFG_PACK_SEC0_Offset, context), shift, 2) * 4 |
            config(cfg::THCON_SEC0_REG1_pack_start_intf_pos, section_words(config, context));
  }
  for (unsigned i = 0; i < request.rows; ++i) {
    request.edge_masks[i] = edge_mask(config, context, (first + tile_row_ + i) % 16);
  }
  // The face ends only if the count lands exactly on its size.
  tile_row_ += request.rows;
  if (tile_row_ == config(cfg::PACK_COUNTERS_SEC0_pack_reads_per_xy_plane, context)) {
    tile_row_ = 0;
    ++tile_face_;
  }
}

// The face, or else the context, picks a table of rows; the row picks one of four masks.
uint16_t PackPlanner::edge_mask(const PackerConfig& config, unsigned context, unsigned row) const {
  uint32_t row_table = bits(config(cfg::PCK_EDGE_TILE_ROW_SET_SELECT_select), 2 * context, 2);
  if (config.flag(cfg::PCK_EDGE_TILE_FACE_SET_SELECT_enable)) {
    const uint32_t face_table =
        bits(config(cfg::PCK_EDGE_TILE_FACE_SET_SELECT_select), 2 * context, 2);
    const uint32_t face =
        (config(cfg::DEST_TARGET_REG_CFG_PACK_SEC0_ZOffset, context) + tile_face_) % 16;
    row_table = config(cfg::TILE_FACE_SET_MAPPING_0_face_set_mapping_0, face_table,
                       static_cast<int>(2 * face));
  }
  return config(
      cfg::PCK_EDGE_OFFSET_SEC0_mask,
      config(cfg::TILE_ROW_SET_MAPPING_0_row_set_mapping_0, row_table, static_cast<int>(2 * row)));
}

}  // namespace tensim
