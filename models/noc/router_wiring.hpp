#pragma once

#include "models/noc/flight.hpp"

namespace tensim {

// The links into the routers of both NoCs, and their virtual channels. A router's number counts the
// places of NoC 0, and then those of NoC 1.
class RouterWiring {
 public:
  // Channels are numbered as in NOC_CTRL. A response may change between the last two.
  static constexpr unsigned kFirstMulticastNumber = 4;
  static constexpr unsigned kFirstResponseNumber = 6;

  explicit RouterWiring(const Floorplan& floorplan);

  unsigned router_at(GridPoint place, unsigned noc) const {
    return noc * places_ + place.y * columns_ + place.x;
  }
  unsigned neighbour_of(unsigned router, bool along_y) const {
    return ends_[to_neighbour(router, along_y)].router;
  }

  // All channels with this number. The next three functions find one among them.
  VirtualChannel* channels_numbered(unsigned number) {
    if (classes_[number / 2].empty()) [[unlikely]]
      connect_class(number / 2);
    return &classes_[number / 2][number % 2 * links_.size()];
  }
  unsigned to_neighbour(unsigned router, bool along_y) const {
    return (along_y ? routers_ : 0) + router;
  }
  unsigned from_tile(unsigned router) const { return 2 * routers_ + router; }
  // No packet wraps on its way from a tile, so that channel serves for the way back.
  unsigned to_tile(unsigned router) const { return kWrapped * links_.size() + from_tile(router); }

  // Calls `visit` with each channel that shares this one's link.
  template <typename Visit>
  void for_each_rival(const VirtualChannel& own, Visit visit) const {
    for (const std::vector<VirtualChannel>& channels : classes_) {
      for (size_t index = own.link - links_.data(); index < channels.size();
           index += links_.size()) {
        if (&channels[index] != &own) visit(channels[index]);
      }
    }
  }

 private:
  // A class has four layers, each with a channel for every link: one for each of its two numbers,
  // and two more for packets that have wrapped around the torus, so that those which wait for each
  // other never close a ring. Most traffic stays in a few layers, which suits the host's cache.
  static constexpr unsigned kLayers = 4;
  static constexpr unsigned kWrapped = 2;

  struct LinkEnd {
    unsigned router = 0;
    bool wraps = false;
  };

  void connect_class(unsigned which);

  unsigned columns_;
  unsigned places_;
  unsigned routers_;
  std::array<std::vector<VirtualChannel>, 4> classes_;  // Made when first used.
  std::vector<BufferedLink>
      links_;  // From each router along X, along Y, and to each from its tile.
  std::vector<LinkEnd> ends_;
};

}  // namespace tensim
