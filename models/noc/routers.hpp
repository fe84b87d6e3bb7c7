#pragma once

#include "models/memory/controller_pace.hpp"
#include "models/noc/calendar.hpp"
#include "models/noc/credits.hpp"
#include "models/noc/link.hpp"
#include "models/noc/network.hpp"
#include "models/noc/request_channels.hpp"

namespace tensim {

// The routers and links of both NoCs, with wormhole switching: a packet whose header has to wait
// keeps the virtual channels that its flits lie in, and so holds up others and at last its sender.
// Only headers are simulated; the cycle in which a tail passes is worked out from them.
//
// routers.cpp moves packets from router to router, and router_ports.cpp takes them in and out.
class Routers {
 public:
  Routers(const ChipDescription& chip, const Floorplan& floorplan, Network::Deliver deliver);

  unsigned router_at(GridPoint place, unsigned noc) const {
    return noc * floorplan_.places() + floorplan_.index_of(place);
  }
  Credits& credits(unsigned router) { return ports_[router].credits; }

  // The header leaves its tile at `start`.
  void launch(PacketRef packet, unsigned router, Cycle start);
  void route_until(Cycle end);

  Cycle next_due() const {
    return std::min(first_flowing_ == nullptr ? kNever : first_flowing_->due, delayed_.next_due());
  }
  Cycle idle_from() const { return next_due() == kNever ? last_work_at_ + 1 : kNever; }

 private:
  static constexpr unsigned kClasses = 4;
  // Of each class, which has two numbers: see first_channel_of() and tile_channel().
  static constexpr unsigned kChannelsPerRouter = 12;

  struct alignas(32) Output {
    Link link;
    uint16_t next_channel;  // Of the output straight on, for a packet that has not wrapped.
    bool wraps;

    unsigned next() const { return next_channel / kChannelsPerLink; }
  };

  // Where a router meets its tile.
  struct alignas(64) Port {
    Link to_tile;
    GridPoint place;
    TileKind kind;
    Credits credits;
    std::array<VirtualChannel, 2>
        lanes{};  // The requests and the responses that have yet to enter.
  };

  // What the routers know of a DRAM channel: it takes writes no faster than it can do them.
  struct DramIntake {
    ControllerPace pace;
    std::vector<Cycle> written_at;  // By controller, at the earliest.
  };

  // A packet changes to a second channel as it wraps around the torus, so that those which wait for
  // each other never close a ring.
  unsigned first_channel_of(unsigned output) const {
    return kChannelsPerLink * output + (outputs_[output].wraps ? 2 : 0);
  }
  unsigned tile_channel(unsigned router, bool to_tile) const {
    return kChannelsPerLink * outputs_.size() + 4 * router + (to_tile ? 2 : 0);
  }
  VirtualChannel* channels_numbered(unsigned number);
  Flight& new_flight();

  void advance(Flight& flight, Cycle now);
  bool enter(Flight& flight, Cycle now);
  Cycle eject(const Flight& flight, PacketRef packet, Cycle now);
  Cycle eject_to_dram(const Flight& flight, const Packet& packet, Cycle free_at, Cycle now);
  uint32_t starved_cycles(const Flight& flight, Cycle now) const;
  void spread(Flight& flight, Cycle now);
  Cycle branch(const Flight& flight, bool along_y, Route rest, Cycle now);
  void finish(Flight& flight, Cycle left_at, Cycle now);

  void prefetch_hop(const Flight& flight) const;
  void prefetch_exit(const Flight& flight) const;
  void schedule(Flight& flight, Cycle cycle, Cycle now);
  void hop(Flight& flight, Cycle now);
  bool has_room(const VirtualChannel& channel) const;
  bool prefers(const VirtualChannel& other, const VirtualChannel& own, const Flight& flight) const;
  bool admits(VirtualChannel& channel, Flight& flight);
  bool admits_in_turn(VirtualChannel& channel, Flight& flight);
  void cross(Flight& flight, unsigned channel_index, Cycle start, Cycle now);
  void leave_buffer(Flight& flight, Cycle start, Cycle now);
  void hold_back_tail(const Flight& flight, Cycle start);
  void release_oldest(Flight& flight, Cycle now);
  void call_waiting(VirtualChannel& channel, Cycle now);

  // Most hops find their link free. They all take equally long, so they need no sorting.
  Flight* first_flowing_ = nullptr;
  Flight** flowing_end_ = &first_flowing_;
  Cycle last_work_at_ = kNever;
  Cycle routed_until_ = 0;
  Cycle hop_latency_;
  uint32_t buffer_flits_;
  std::vector<Output> outputs_;  // Of each router, along X and along Y.
  std::vector<Port> ports_;
  const Floorplan& floorplan_;
  NocParameters parameters_;
  uint32_t dram_request_cycles_;
  Network::Deliver deliver_;
  RequestChannels request_channels_;
  std::vector<DramIntake> dram_intakes_;
  std::array<std::vector<VirtualChannel>, kClasses> channels_;  // Made when first used.
  std::vector<std::unique_ptr<Flight>> flights_;                // By number.
  std::vector<Flight*> spare_flights_;
  Calendar delayed_;
};

}  // namespace tensim
