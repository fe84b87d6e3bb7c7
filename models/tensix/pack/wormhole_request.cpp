#include "models/tensix/pack/wormhole_request.hpp"

#include "models/common/bits.hpp"

namespace tensim {
namespace {

// The strides address whole lines, and X alone picks a datum within one.
uint32_t first_datum(const PackContext& context, const AddressChannel& input) {
  const PackerConfig& config = context.config();
  const uint32_t datums_per_line = kLineBytes / stride_bytes_of(context.late_from());
  const uint32_t offset = context.input_offset(input) +
                          input.x.value() * (config(cfg::PCK0_ADDR_CTRL_XY_REG_0_Xstride) % 16);
  return offset / kLineBytes * datums_per_line + input.x.value() % datums_per_line +
         config(cfg::DEST_TARGET_REG_CFG_PACK_SEC0_Offset, context.index()) * kColumns;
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
                 const AddressCounters& counters) {
  const PackerConfig& config = context.config();
  context.refuse_unmodelled_modes();
  PackRun run;
  run.conversion = context.conversion();
  run.context_words = context.words();
  run.next_datum = first_datum(context, counters.channel[0]);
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
  run.start = context.output_addresses(first_line(context, counters.channel[1]));
  run.last = operands.last() != 0 || operands.flush() != 0;
  return run;
}

}  // namespace tensim
