#include "models/tensix/pack/blackhole_request.hpp"

#include "models/common/bits.hpp"

namespace tensim {
namespace {

void refuse_unmodelled_modes(isa::PACR operands, const PackContext& context) {
  if (operands.flush() != 0) throw_undefined("PACR with Flush; end a tile with Last instead");
  context.refuse_unmodelled_modes();
  const auto refuse = [](bool used, const char* feature) {
    if (used) throw_not_modelled(feature);
  };
  refuse(operands.row_pad_zero() > 4, "PACR padding to a running count");
  refuse(context.get(cfg::THCON_SEC0_REG1_Source_interface_selection) != 0,
         "packing from L1 on Blackhole");
  refuse(context.displaced_flag(cfg::THCON_SEC0_REG1_Add_tile_header_size) ||
             context.get(cfg::THCON_SEC0_REG1_Add_l1_dest_addr_offset) != 0,
         "the sizes and offsets that Blackhole's packer shares with the cores");
  refuse(context.get(cfg::THCON_SEC0_REG1_Auto_set_last_pacr_intf_sel) != 0,
         "Auto_set_last_pacr_intf_sel");
  const uint32_t kept = context.get(cfg::THCON_SEC0_REG1_Downsample_mask);
  refuse(kept != 0 && kept != 0xFFFF, "downsampling in Blackhole's packer");
  refuse(context.config().flag(cfg::PACK_COUNTERS_SEC0_pack_yz_transposed, context.index()),
         "pack_yz_transposed on Blackhole");
}

void locate_input(PackRequest& request, isa::PACR operands, const PackContext& context,
                  const AddressCounters& counters) {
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

  request.first_row = context.input_offset(input) / stride_bytes_of(request.late_from) / kColumns +
                      context.config()(cfg::DEST_TARGET_REG_CFG_PACK_SEC0_Offset, context.index());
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
  const PackContext context(config, cycles ? next_context_[config_bank] : operands.cfg_context());
  next_context_[config_bank] = cycles ? (context.index() + operands.last()) % 4 : 0;

  std::optional<PackRequest> planned;
  if (operands.ctxt_ctrl() != 2) {
    refuse_unmodelled_modes(operands, context);
    PackRequest& request = planned.emplace();
    request.conversion = context.conversion();
    request.context_words = context.words();
    request.late_from = context.late_from();
    request.pad_rows = pads_rows(operands);
    request.last = operands.last() != 0;
    locate_input(request, operands, context, counters);
    if (!tile_open_) {
      request.start = context.output_addresses(
          context.first_output_line() + context.output_offset(counters.channel[1]) / kLineBytes);
    }
    if (!request.zeros) choose_edge_masks(request, context);
    tile_open_ = !request.last;
    if (request.last) tile_row_ = tile_face_ = 0;
  }
  apply_pack_address_mode(config, operands.addr_mode(), counters);
  return planned;
}

void PackPlanner::choose_edge_masks(PackRequest& request, const PackContext& context) {
  const PackerConfig& config = context.config();
  // A DEST offset that is not a whole number of row groups shifts the rows' positions.
  unsigned first = 0;
  if (!context.displaced_flag(cfg::THCON_SEC0_REG1_pack_dis_y_pos_start_offset)) {
    const uint32_t stride_rows = config(cfg::PCK0_ADDR_CTRL_XY_REG_0_Ystride) /
                                 stride_bytes_of(request.late_from) / kColumns;
    const unsigned shift = stride_rows == 0 ? 0 : std::countr_zero(stride_rows);
    first = bits(config(cfg::DEST_TARGET_REG_CFG_PACK_SEC0_Offset, context.index()), shift, 2) * 4 |
            config(cfg::THCON_SEC0_REG1_pack_start_intf_pos, context.section_words());
  }
  const EdgeMasks masks = context.edge_masks();
  for (unsigned i = 0; i < request.rows; ++i) {
    request.edge_masks[i] = masks.at(tile_face_, first + tile_row_ + i);
  }
  // The face ends only if the count lands exactly on its size.
  tile_row_ += request.rows;
  if (tile_row_ == config(cfg::PACK_COUNTERS_SEC0_pack_reads_per_xy_plane, context.index())) {
    tile_row_ = 0;
    ++tile_face_;
  }
}

}  // namespace tensim
