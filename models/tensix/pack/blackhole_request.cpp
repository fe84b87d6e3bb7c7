#include "models/tensix/pack/blackhole_request.hpp"

#include "models/common/bits.hpp"

namespace tensim {
namespace {

const PackContext& refusing_unmodelled_modes(const PackContext& context) {
  context.refuse_unmodelled_modes();
  refuse_if(context.get(cfg::THCON_SEC0_REG1_Source_interface_selection) != 0,
            "packing from L1 on Blackhole");
  refuse_if(context.displaced_flag(cfg::THCON_SEC0_REG1_Add_tile_header_size) ||
                context.get(cfg::THCON_SEC0_REG1_Add_l1_dest_addr_offset) != 0,
            "the sizes and offsets that Blackhole's packer shares with the cores");
  refuse_if(context.get(cfg::THCON_SEC0_REG1_Auto_set_last_pacr_intf_sel) != 0,
            "Auto_set_last_pacr_intf_sel");
  const uint32_t kept = context.get(cfg::THCON_SEC0_REG1_Downsample_mask);
  refuse_if(kept != 0 && kept != 0xFFFF, "downsampling in Blackhole's packer");
  refuse_if(context.config().flag(cfg::PACK_COUNTERS_SEC0_pack_yz_transposed, context.index()),
            "pack_yz_transposed on Blackhole");
  return context;
}

void choose_interfaces(PackRequest& request, isa::PACR operands) {
  request.strided = operands.dst_access_mode() != 0;
  request.interfaces = operands.read_intf_sel() == 0 ? 0xF : operands.read_intf_sel();
  request.rows = 0x4332322132212110 >> request.interfaces * 4 & 0xF;  // The bits that are set.
}

// Returns the configured offset into DEST.
uint32_t locate_rows(PackRequest& request, const PackContext& context,
                     const AddressChannel& input) {
  const PackSettings& settings = *request.settings;
  const uint32_t offset =
      context.config()(cfg::DEST_TARGET_REG_CFG_PACK_SEC0_Offset, context.index());
  request.first_row =
      datums_in(settings.input.offset_of(input), settings.late_from) / kColumns + offset;
  return offset;
}

// Returns the configured offset into DEST, if that matters.
uint32_t locate_input(PackRequest& request, isa::PACR operands, const PackContext& context,
                      const AddressCounters& counters) {
  const AddressChannel& input = counters.channel[0];
  const uint32_t first_x = input.x.value();
  const uint32_t end_x = counters.channel[1].x.value() + 1;
  request.zeros = operands.zero_write() != 0;
  choose_interfaces(request, operands);
  if (request.zeros && operands.read_intf_sel() == 0) {
    // Here the X range counts datums over any number of rows.
    if (first_x != 0 || end_x % kColumns != 0)
      throw_not_modelled("PACR ZeroWrite of part of a row");
    request.rows = end_x / kColumns;
    request.first_column = 0;
    request.columns = kColumns;
    return 0;
  }
  if (first_x >= end_x || end_x > kColumns) throw_not_modelled("a packer X range outside one row");
  request.first_column = first_x;
  request.columns = end_x - first_x;
  return locate_rows(request, context, input);
}

[[gnu::noinline]] PackOutputAddresses locate_output(PackerConfig view, unsigned index,
                                                    const AddressCounters& counters) {
  return view.specialised([index, &counters](const PackerConfig& config) {
    const PackContext context(config, index);
    return context.output_addresses(context.first_output_line() +
                                    context.output_strides().offset_of(counters.channel[1]) /
                                        kLineBytes);
  });
}

constexpr uint32_t kUnusualOperands = [] {
  uint32_t mask = 0;
  for (uint32_t word = 1; word != 0; word <<= 1) {
    const isa::PACR operands{word};
    if ((operands.ctxt_ctrl() | operands.flush() | operands.zero_write() | operands.row_pad_zero() |
         operands.ovrd_thread_id()) != 0)
      mask |= word;
  }
  return mask;
}();

constexpr uint32_t settings_key(bool addresses_dest, bool reads_dest) {
  return (addresses_dest ? 2 : 0) | (reads_dest ? 1 : 0);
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

BlackholePackSettings::BlackholePackSettings(const PackContext& context, bool addresses_dest,
                                             bool reads_dest)
    : PackSettings(refusing_unmodelled_modes(context)) {
  const PackerConfig& config = context.config();
  late_from = context.late_from();
  if (addresses_dest) input = context.input_strides();
  if (!reads_dest) return;
  offset_shifts_rows = !context.displaced_flag(cfg::THCON_SEC0_REG1_pack_dis_y_pos_start_offset);
  if (offset_shifts_rows) {
    const uint32_t stride_rows = datums_in(input.y, late_from) / kColumns;
    row_group_bit = stride_rows == 0 ? 0 : std::countr_zero(stride_rows);
    first_interface = config(cfg::THCON_SEC0_REG1_pack_start_intf_pos, context.section_words());
  }
  edge_masks = context.edge_masks();
  packs_rows = row_packer && !edge_masks.any;
  rows_per_face = config(cfg::PACK_COUNTERS_SEC0_pack_reads_per_xy_plane, context.index());
}

void PackPlanner::plan(isa::PACR operands, const PackerConfig& config, AddressCounters& counters,
                       PackRequest* request) {
  // Bit 0 of the control cycles through the contexts, one for each output tile.
  const bool cycles = bit(operands.ctxt_ctrl(), 0);
  uint8_t& next_context = next_context_[config.bank()];
  const unsigned context = cycles ? next_context : operands.cfg_context();
  next_context = cycles ? (context + operands.last()) % 4 : 0;
  if (request != nullptr) fill(*request, operands, {config, context}, counters);
  apply_pack_address_mode(config, operands.addr_mode(), counters);
}

bool PackPlanner::can_plan_plain(isa::PACR operands, const PackerConfig& config,
                                 const AddressCounters& counters) const {
  const auto& settings = settings_[operands.cfg_context()];
  return (operands.word & kUnusualOperands) == 0 &&
         settings.is_current(settings.stamp_of(config, settings_key(true, true))) &&
         settings.value()->packs_rows && counters.channel[0].x.value() == 0 &&
         counters.channel[1].x.value() == kColumns - 1;
}

void PackPlanner::plan_plain(isa::PACR operands, const PackerConfig& config,
                             AddressCounters& counters, PackRequest& request) {
  latch(request.settings, settings_[operands.cfg_context()].value());
  choose_interfaces(request, operands);
  locate_rows(request, {config, operands.cfg_context()}, counters.channel[0]);
  count_rows(request);
  continue_tile(request, operands, {config, operands.cfg_context()}, counters);
  apply_pack_address_mode(config, operands.addr_mode(), counters);
  next_context_[config.bank()] = 0;
  if (std::exchange(request.is_plain, true)) [[likely]]
    return;  // As was the last in its place.
  request.edge_masks.fill(kNoEdges);
  request.first_column = 0;
  request.columns = kColumns;
  request.pad_rows = request.zeros = false;
}

void PackPlanner::fill(PackRequest& request, isa::PACR operands, const PackContext& context,
                       const AddressCounters& counters) {
  if (operands.flush() != 0) throw_undefined("PACR with Flush; end a tile with Last instead");
  refuse_if(operands.row_pad_zero() > 4, "PACR padding to a running count");
  const bool reads_dest = operands.zero_write() == 0;
  const bool addresses_dest = reads_dest || operands.read_intf_sel() != 0;
  latch(request.settings,
        settings_[context.index()].get(context.config(), settings_key(addresses_dest, reads_dest),
                                       [=, index = context.index()](const PackerConfig& view) {
                                         return std::make_shared<const BlackholePackSettings>(
                                             PackContext(view, index), addresses_dest, reads_dest);
                                       }));
  request.is_plain = false;
  request.pad_rows = pads_rows(operands);
  const uint32_t dest_offset = locate_input(request, operands, context, counters);
  if (reads_dest) choose_edge_masks(request, dest_offset);
  continue_tile(request, operands, context, counters);
}

void PackPlanner::continue_tile(PackRequest& request, isa::PACR operands,
                                const PackContext& context, const AddressCounters& counters) {
  request.start.reset();
  if (rarely(!tile_open_))
    request.start = locate_output(context.config(), context.index(), counters);
  request.last = operands.last() != 0;
  tile_open_ = !request.last;
  if (rarely(request.last)) tile_row_ = tile_face_ = 0;
}

void PackPlanner::choose_edge_masks(PackRequest& request, uint32_t dest_offset) {
  const BlackholePackSettings& settings = *request.settings;
  request.edge_masks.fill(kNoEdges);
  if (settings.edge_masks.any) {
    const unsigned first =
        settings.offset_shifts_rows
            ? bits(dest_offset, settings.row_group_bit, 2) * 4 | settings.first_interface
            : 0;
    for (unsigned i = 0; i < request.rows; ++i) {
      request.edge_masks[i] = settings.edge_masks.at(tile_face_, first + tile_row_ + i);
    }
  }
  count_rows(request);
}

// The face ends only if the count lands exactly on its size.
void PackPlanner::count_rows(const PackRequest& request) {
  tile_row_ += request.rows;
  if (tile_row_ == request.settings->rows_per_face) {
    tile_row_ = 0;
    ++tile_face_;
  }
}

}  // namespace tensim
