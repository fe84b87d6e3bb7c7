#pragma once

#include "models/tensix/misc/misc_unit.hpp"

namespace tensim {

// How an unpacker or a packer turns a channel's Y, Z and W counters into bytes.
struct ChannelStrides {
  uint32_t base = 0;
  uint32_t y = 0;
  uint32_t z = 0;
  uint32_t w = 0;

  uint32_t offset_of(const AddressChannel& channel) const {
    return base + channel.y.value() * y + channel.z.value() * z + channel.w.value() * w;
  }
};

}  // namespace tensim
