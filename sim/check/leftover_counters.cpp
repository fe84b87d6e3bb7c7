#include "sim/check/leftover_counters.hpp"

#include "models/chip/chip.hpp"

namespace tensim::check {

CounterBits leftover_counters(Chip& chip, GridPoint tile) {
  const Coprocessor& tensix = chip.tile(tile).coprocessor();
  CounterBits nonzero{};
  for (unsigned thread = 0; thread < kThreads; ++thread) {
    unsigned index = 0;
    const auto add = [&](const auto&... counters) {
      ((nonzero[thread] |= (counters.value() != 0 ? 1U : 0U) << index++), ...);
    };
    for (const AdcUser user : {AdcUser::unpacker0, AdcUser::unpacker1, AdcUser::packer}) {
      for (const AddressChannel& channel : tensix.misc_unit.counters(thread, user).channel)
        add(channel.x, channel.y, channel.z, channel.w);
    }
    const RowCounters& rows = tensix.matrix_unit.row_counters(thread);
    add(rows.srca, rows.srcb, rows.dest, rows.phase);
  }
  return nonzero;
}

}  // namespace tensim::check
