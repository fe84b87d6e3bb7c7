#include "models/tensix/dest/dest.hpp"

#include "models/common/bits.hpp"

namespace tensim {

Dest::Dest(const sc_core::sc_module_name& name) : sc_module(name) { valid_.fill(true); }

void Dest::read(const DestRows& rows, InvalidRows invalid, DestBlock& data) const {
  for (unsigned i = 0; i < rows.count; ++i) {
    if (valid_[rows.valid_bit[i]] || invalid == InvalidRows::as_stored) {
      data.high[i] = storage_[rows.storage[i]];
      if (rows.wide) data.low[i] = storage_[rows.storage[i] + kLowHalfDistance];
    } else {
      data.high[i].fill(invalid == InvalidRows::ones ? 0xFFFF : 0);
      data.low[i] = data.high[i];
    }
  }
}

void Dest::write(const DestRows& rows, const DestBlock& data, unsigned validate) {
  for (unsigned i = 0; i < rows.count; ++i) {
    storage_[rows.storage[i]] = data.high[i];
    if (rows.wide) storage_[rows.storage[i] + kLowHalfDistance] = data.low[i];
    if (bit(validate, i)) valid_[rows.valid_bit[i]] = true;
  }
}

void Dest::set_valid_bits(unsigned first, unsigned count, bool valid) {
  std::fill_n(valid_.begin() + first, count, valid);
}

void Dest::reserve(DestClient client, const DestRows& rows, Cycle until) {
  std::array<Cycle, 2>& ends = reserved_until_[static_cast<unsigned>(client)];
  for (unsigned half = 0; half < 2; ++half) {
    if (bit(rows.halves(), half)) ends[half] = std::max(ends[half], until);
  }
}

bool Dest::is_reserved(DestClient by, const DestRows& rows, Cycle now) const {
  const std::array<Cycle, 2>& ends = reserved_until_[static_cast<unsigned>(by)];
  return (bit(rows.halves(), 0) && now < ends[0]) || (bit(rows.halves(), 1) && now < ends[1]);
}

}  // namespace tensim
