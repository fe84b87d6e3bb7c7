#include "models/noc/router_wiring.hpp"

namespace tensim {

RouterWiring::RouterWiring(const Floorplan& floorplan)
    : columns_(floorplan.columns()),
      places_(floorplan.places()),
      links_(size_t{kLinksPerRouter} * kNocs * places_),
      outputs_(links_.size()) {
  for (unsigned router = 0; router < kNocs * places_; ++router) {
    const unsigned noc = router / places_;
    const GridPoint own = floorplan.mirrored_for(noc, floorplan.place_of(router % places_));
    const unsigned x = (own.x + 1) % floorplan.columns();
    const unsigned y = (own.y + 1) % floorplan.rows();
    const auto at = [&](GridPoint next) {
      return router_at(floorplan.mirrored_for(noc, next), noc);
    };
    outputs_[output_of(router, false)] = {at({x, own.y}), x == 0};
    outputs_[output_of(router, true)] = {at({own.x, y}), y == 0};
    outputs_[from_tile(router) / kPerLink] = {router};
  }
}

[[gnu::noinline]] void RouterWiring::connect_class(unsigned which) {
  std::vector<VirtualChannel>& channels = classes_[which];
  channels.resize(kPerLink * links_.size());
  for (unsigned index = 0; index < channels.size(); ++index) {
    const unsigned link = index / kPerLink;
    const auto onward = [&](bool along_y, unsigned kept_bits) {
      const unsigned output = output_of(outputs_[link].router, along_y);
      return &channels[kPerLink * output + ((outputs_[output].wraps ? kWrapped : 0) | kept_bits)];
    };
    const bool along_y = link % kLinksPerRouter == 1;
    VirtualChannel& channel = channels[index];
    channel.link = &links_[link];
    channel.straight_on = onward(along_y, index % kPerLink);
    channel.round_corner = onward(!along_y, index % 2);
    if (which == kFirstResponseNumber / 2) channel.to_twin = index % 2 == 0 ? 1 : -1;
  }
}

}  // namespace tensim
