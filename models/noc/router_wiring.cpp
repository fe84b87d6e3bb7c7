#include "models/noc/router_wiring.hpp"

namespace tensim {

RouterWiring::RouterWiring(const Floorplan& floorplan)
    : columns_(floorplan.columns()),
      places_(floorplan.places()),
      routers_(kNocs * places_),
      links_(size_t{3} * routers_),
      ends_(links_.size()) {
  for (unsigned router = 0; router < routers_; ++router) {
    const unsigned noc = router / places_;
    const GridPoint own = floorplan.mirrored_for(noc, floorplan.place_of(router % places_));
    const unsigned x = (own.x + 1) % floorplan.columns();
    const unsigned y = (own.y + 1) % floorplan.rows();
    const auto at = [&](GridPoint next) {
      return router_at(floorplan.mirrored_for(noc, next), noc);
    };
    ends_[to_neighbour(router, false)] = {at({x, own.y}), x == 0};
    ends_[to_neighbour(router, true)] = {at({own.x, y}), y == 0};
    ends_[from_tile(router)] = {router};
  }
}

[[gnu::noinline]] void RouterWiring::connect_class(unsigned which) {
  const auto links = static_cast<int16_t>(links_.size());
  std::vector<VirtualChannel>& channels = classes_[which];
  channels.resize(kLayers * links_.size());
  for (unsigned index = 0; index < channels.size(); ++index) {
    const unsigned layer = index / links;
    const unsigned link = index % links;
    const auto onward = [&](bool along_y, unsigned same_layer) {
      const unsigned next = to_neighbour(ends_[link].router, along_y);
      return &channels[(same_layer | (ends_[next].wraps ? kWrapped : 0)) * links + next];
    };
    const bool along_y = link / routers_ == 1;
    VirtualChannel& channel = channels[index];
    channel.link = &links_[link];
    channel.straight_on = onward(along_y, layer);
    channel.round_corner = onward(!along_y, layer % kWrapped);
    if (which == kFirstResponseNumber / 2)
      channel.to_twin = static_cast<int16_t>(layer % 2 == 0 ? links : -links);
  }
}

}  // namespace tensim
