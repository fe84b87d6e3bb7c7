#include "models/tensix/dest/dest.hpp"

#include <cstring>

namespace tensim {

constinit const std::array<DestStorage::Identity, 2> DestStorage::kIdentities = [] {
  std::array<Identity, 2> identities{};
  for (DestRow& row : identities[static_cast<unsigned>(InvalidRows::ones)]) row.fill(0xFFFF);
  return identities;
}();

// The C library copies a run of rows with the host's widest instructions.
void DestStorage::read(const DestRows& rows, InvalidRows invalid, DestBlock& data) const {
  if (rows.adjacent && (invalid == InvalidRows::as_stored || all_valid(rows))) {
    const DestRow* from = &storage_[rows.storage[0]];
    std::memcpy(&data.high, from, rows.count * sizeof(DestRow));
    if (rows.wide) std::memcpy(&data.low, from + kLowHalfDistance, rows.count * sizeof(DestRow));
    return;
  }
  for (unsigned i = 0; i < rows.count; ++i) {
    const DestRow* from = view(rows, i, invalid);
    data.high[i] = from[0];
    if (rows.wide) data.low[i] = from[kLowHalfDistance];
  }
}

void DestStorage::write(const DestRows& rows, const DestBlock& data, unsigned validate) {
  if (rows.adjacent && bits(~validate, 0, rows.count) == 0) {
    DestRow* to = &storage_[rows.storage[0]];
    for (const unsigned first : {0U, rows.count - kDestGroupRows}) {
      std::memcpy(&valid_[rows.valid_bit[0] + first], &kValidGroup, sizeof kValidGroup);
    }
    std::memcpy(to, &data.high, rows.count * sizeof(DestRow));
    if (rows.wide) std::memcpy(to + kLowHalfDistance, &data.low, rows.count * sizeof(DestRow));
    return;
  }
  for (unsigned i = 0; i < rows.count; ++i) {
    DestRow* to = edit(rows, i, bit(validate, i));
    to[0] = data.high[i];
    if (rows.wide) to[kLowHalfDistance] = data.low[i];
  }
}

}  // namespace tensim
