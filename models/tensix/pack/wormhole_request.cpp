#include "models/tensix/pack/wormhole_request.hpp"

#include "models/common/bits.hpp"

namespace tensim {
namespace {

// In bytes. The strides address whole lines, and X alone picks a datum within one.
uint32_t input_address(const WormholePackSettings& settings, const AddressChannel& input) {
  const uint32_t offset = settings.input.offset_of(input) + input.x.value() * settings.x_stride;
  return offset / kLineBytes * kLineBytes +
         input.x.value() * stride_bytes_of(settings.late_from) % kLineBytes;
}

}  // namespace

PackSpan span_of(isa::wormhole::PACR operands, const WormholePackSettings& settings,
                 const AddressCounters& counters) {
  const uint32_t address = input_address(settings, counters.channel[0]);
  PackSpan span{&counters, settings.late_from, address, datums_in(address, settings.late_from)};
  if (operands.flush() != 0) return span;
  const uint32_t first_x = counters.channel[0].x.value();
  const uint32_t end_x = counters.channel[1].x.value() + 1;
  if (end_x < first_x) throw_undefined("the packers' X range ends before it starts");
  span.datums = end_x - first_x;
  return span;
}

std::shared_ptr<const WormholePackSettings> decode_wormhole_pack_settings(
    const PackContext& context) {
  const PackerConfig& config = context.config();
  context.refuse_unmodelled_modes();
  auto settings = std::make_shared<WormholePackSettings>(context);
  settings->x_stride = config(cfg::PCK0_ADDR_CTRL_XY_REG_0_Xstride) % 16;
  settings->input = context.input_strides();
  settings->late_from = context.late_from();
  settings->reads_l1 = context.reads_l1();
  const uint16_t kept = context.get(cfg::THCON_SEC0_REG1_Downsample_mask);
  settings->kept = kept == 0 ? 0xFFFF : kept;
  settings->edge_masks = context.edge_masks();
  settings->rows_per_face =
      config(cfg::PACK_COUNTERS_SEC0_pack_reads_per_xy_plane, context.index());
  settings->faces_first = config.flag(cfg::PACK_COUNTERS_SEC0_pack_yz_transposed, context.index());
  settings->counts_header = context.displaced_flag(cfg::THCON_SEC0_REG1_Add_tile_header_size);
  settings->packs_rows = settings->row_packer && !settings->reads_l1 && settings->kept == 0xFFFF;
  if (!settings->row_packer.shares_exponent)
    settings->passing_bytes = settings->row_packer.row_bytes;
  return settings;
}

void plan_run(isa::wormhole::PACR operands, const PackContext& context,
              const AddressCounters& counters, PackSpan& span, PackRun& run) {
  const WormholePackSettings& settings = *run.settings;
  if (span.counters != &counters || span.format != settings.late_from)
    span = span_of(operands, settings, counters);
  if (settings.reads_l1) [[unlikely]] {
    run.next_datum = 0;
    run.l1_address = bits(
        context.get(cfg::THCON_SEC0_REG1_L1_source_addr) << 18 | bits(span.address, 0, 18), 0, 21);
  } else {
    run.next_datum = first_dest_datum(span, context.config(), context.index());
  }
  run.remaining = span.datums;
  run.kept = settings.kept;
  run.zeros = operands.zero_write() != 0;
  run.last = operands.last() != 0 || operands.flush() != 0;
  run.records_size = operands.last() != 0;
}

// Bit 31 of packer 0's address makes the other packers' addresses relative to it. The counters'
// offset is taken as lines, in steps of 16.
[[gnu::noinline]] PackOutputAddresses start_of_tile(PackerConfig config, unsigned index,
                                                    const AddressCounters& counters,
                                                    const PackerSideband& sideband) {
  const PackContext context(config, index);
  const bool offset = context.get(cfg::THCON_SEC0_REG1_Add_l1_dest_addr_offset) != 0;
  const uint32_t leader = PackContext(context.config(), 0).first_output_line();
  const bool relative = context.index() != 0 && bit(leader, 31);
  return context.output_addresses(context.first_output_line() + (relative ? leader : 0) +
                                  (context.output_strides().offset_of(counters.channel[1]) & ~15U) +
                                  (offset ? sideband.output_offset(context.index()) : 0));
}

}  // namespace tensim
