#include "models/tensix/pack/wormhole_request.hpp"

#include "models/common/bits.hpp"

namespace tensim {
namespace {

// In bytes. The strides address whole lines, and X alone picks a datum within one.
uint32_t input_address(const PackContext& context, const AddressChannel& input) {
  const uint32_t x_stride = context.config()(cfg::PCK0_ADDR_CTRL_XY_REG_0_Xstride) % 16;
  const uint32_t offset = context.input_offset(input) + input.x.value() * x_stride;
  return offset / kLineBytes * kLineBytes +
         input.x.value() * stride_bytes_of(context.late_from()) % kLineBytes;
}

// Bit 31 of packer 0's address makes the other packers' addresses relative to it. The counters'
// offset is taken as lines, in steps of 16.
uint32_t first_line(const PackContext& context, const AddressChannel& output) {
  const uint32_t leader = PackContext(context.config(), 0).first_output_line();
  const bool relative = context.index() != 0 && bit(leader, 31);
  return context.first_output_line() + (relative ? leader : 0) +
         (context.output_offset(output) & ~15U);
}

}  // namespace

PackRun plan_run(isa::wormhole::PACR operands, const PackContext& context,
                 const AddressCounters& counters, const PackerSideband& sideband) {
  const PackerConfig& config = context.config();
  context.refuse_unmodelled_modes();
  PackRun run;
  run.conversion = context.conversion();
  run.context_words = context.words();
  const uint32_t input = input_address(context, counters.channel[0]);
  if (context.reads_l1()) {
    run.l1_address =
        bits(context.get(cfg::THCON_SEC0_REG1_L1_source_addr) << 18 | bits(input, 0, 18), 0, 21);
  } else {
    run.next_datum = input / stride_bytes_of(context.late_from()) +
                     config(cfg::DEST_TARGET_REG_CFG_PACK_SEC0_Offset, context.index()) * kColumns;
  }
  if (operands.flush() == 0) {
    const uint32_t first_x = counters.channel[0].x.value();
    const uint32_t end_x = counters.channel[1].x.value() + 1;
    if (end_x < first_x) throw_undefined("the packers' X range ends before it starts");
    run.remaining = end_x - first_x;
  }
  run.zeros = operands.zero_write() != 0;
  const uint16_t kept = context.get(cfg::THCON_SEC0_REG1_Downsample_mask);
  run.kept = kept == 0 ? 0xFFFF : kept;
  run.edge_masks = context.edge_masks();
  run.rows_per_face = config(cfg::PACK_COUNTERS_SEC0_pack_reads_per_xy_plane, context.index());
  run.faces_first = config.flag(cfg::PACK_COUNTERS_SEC0_pack_yz_transposed, context.index());
  const bool offset = context.get(cfg::THCON_SEC0_REG1_Add_l1_dest_addr_offset) != 0;
  run.start = context.output_addresses(first_line(context, counters.channel[1]) +
                                       (offset ? sideband.output_offset(context.index()) : 0));
  run.last = operands.last() != 0 || operands.flush() != 0;
  run.records_size = operands.last() != 0;
  run.counts_header = context.displaced_flag(cfg::THCON_SEC0_REG1_Add_tile_header_size);
  return run;
}

}  // namespace tensim
