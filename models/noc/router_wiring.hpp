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
    return outputs_[output_of(router, along_y)].router;
  }

  // All channels with this number. The next three functions find one among them.
  VirtualChannel* channels_numbered(unsigned number) {
    if (classes_[number / 2].empty()) [[unlikely]]
      connect_class(number / 2);
    return &classes_[number / 2][number % 2];
  }
  static unsigned to_neighbour(unsigned router, bool along_y) {
    return kPerLink * output_of(router, along_y);
  }
  static unsigned from_tile(unsigned router) { return kPerLink * (kLinksPerRouter * router + 2); }
  static unsigned to_tile(unsigned router) { return from_tile(router) + kWrapped; }

  // Calls `visit` with each channel that shares this one's link.
  template <typename Visit>
  void for_each_rival(const VirtualChannel& own, Visit visit) const {
    const size_t first = kPerLink * (own.link - links_.data());
    for (const std::vector<VirtualChannel>& channels : classes_) {
      for (size_t index = first; index < first + kPerLink && !channels.empty(); ++index) {
        if (&channels[index] != &own) visit(channels[index]);
      }
    }
  }

 private:
  // A class is two numbers. On a link it has a channel for each, and another two for packets that
  // have wrapped around the torus, so that those which wait for each other never close a ring.
  static constexpr unsigned kPerLink = 4;
  static constexpr unsigned kWrapped = 2;
  static constexpr unsigned kLinksPerRouter = 3;  // Along X, along Y, and with its tile.

  struct Output {
    unsigned router = 0;
    bool wraps = false;
  };

  static unsigned output_of(unsigned router, bool along_y) {
    return kLinksPerRouter * router + (along_y ? 1 : 0);
  }
  void connect_class(unsigned which);

  unsigned columns_;
  unsigned places_;
  std::array<std::vector<VirtualChannel>, 4> classes_;  // Made when first used.
  std::vector<BufferedLink> links_;
  std::vector<Output> outputs_;  // Where each link leads.
};

}  // namespace tensim
