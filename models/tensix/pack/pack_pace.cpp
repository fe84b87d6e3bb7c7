#include "models/tensix/pack/pack_pace.hpp"

#include <algorithm>

#include "models/common/bits.hpp"

namespace tensim {

uint32_t PackPace::cycles_to_convert(const PackConversion& conversion, uint32_t datums) const {
  const FormatTraits& from = traits_of(conversion.intermediate);
  const FormatTraits& to = traits_of(conversion.out);
  uint32_t whole_beat = parameters_->convert_cycles;
  if (from.bits == 32 || to.bits == 32) {
    whole_beat = std::max(whole_beat, parameters_->convert_cycles_32b);
  }
  if (from.shares_exponent && !to.shares_exponent) {
    whole_beat = std::max(whole_beat, parameters_->convert_cycles_from_block);
  }
  return divide_rounding_up(datums * whole_beat, beat_datums_);
}

PackPace::Beat PackPace::beat(const PackConversion& conversion, uint32_t datums, bool accumulates,
                              Cycle now) {
  const uint32_t bytes = divide_rounding_up(datums * traits_of(conversion.out).bits, 8);
  const uint32_t slowdown = accumulates ? parameters_->accumulate_slowdown : 1;
  arbiter_->book(client_, {address_, bytes, parameters_->l1_bytes_per_cycle, slowdown}, now);
  address_ += bytes;

  const uint32_t cycles =
      std::max<uint32_t>({conversion.dest_32b ? parameters_->read_cycles_32b : 1,
                          cycles_to_convert(conversion, datums),
                          divide_rounding_up(bytes, parameters_->l1_bytes_per_cycle) * slowdown});
  busy_cycles_ += cycles;
  next_read_ = std::max(now + cycles, arbiter_->room_at(client_));
  held_by_l1_ = next_read_ > now + cycles;
  return {cycles,
          std::max(now + cycles, arbiter_->served_at(client_)) - 1 + parameters_->write_latency};
}

}  // namespace tensim
