#pragma once

#include "models/chip/floorplan.hpp"
#include "models/noc/packet.hpp"

namespace tensim {

// The hops that a packet has still to make. It goes along its major axis and then its minor one.
// From its first corner a multicast goes on down the rectangle's edge, and across from there.
struct Route {
  bool y_first = false;
  uint8_t major = 0;
  uint8_t minor = 0;
  uint8_t edge = 0;
  uint8_t across = 0;

  Route() = default;
  Route(const Packet& packet, const Floorplan& floorplan)
      : y_first(packet.multicast ? packet.multicast->y_first : packet.noc == 1) {
    // NoC 0 flows towards higher coordinates, and NoC 1 towards lower ones.
    const auto hops = [&](GridPoint from, GridPoint to, bool along_y) {
      if (packet.noc == 1) std::swap(from, to);
      const unsigned length = along_y ? floorplan.rows() : floorplan.columns();
      const unsigned ahead = along_y ? to.y - from.y : to.x - from.x;
      return static_cast<uint8_t>(ahead < length ? ahead : ahead + length);
    };
    major = hops(packet.source, packet.to.place, y_first);
    minor = hops(packet.source, packet.to.place, !y_first);
    if (!packet.multicast) return;
    edge = hops(packet.to.place, packet.multicast->last, !y_first);
    across = hops(packet.to.place, packet.multicast->last, y_first);
  }

  // To the farthest receiver.
  unsigned length() const { return major + minor + edge + across; }
};

}  // namespace tensim
