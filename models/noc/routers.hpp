#pragma once

#include "models/memory/controller_pace.hpp"
#include "models/noc/calendar.hpp"
#include "models/noc/credits.hpp"
#include "models/noc/network.hpp"
#include "models/noc/request_channels.hpp"
#include "models/noc/router_wiring.hpp"

namespace tensim {

// The routers of both NoCs, with wormhole switching: a packet whose header has to wait keeps the
// virtual channels that its flits lie in, and so holds up others and at last its sender. Only
// headers are simulated; the cycle in which a tail passes is worked out from them.
//
// routers.cpp moves packets from router to router, and router_ports.cpp takes them in and out.
class Routers {
 public:
  Routers(const ChipDescription& chip, const Floorplan& floorplan, Network::Deliver deliver);

  unsigned router_at(GridPoint place, unsigned noc) const { return wiring_.router_at(place, noc); }
  Credits& credits(unsigned router) { return ports_[router].credits; }

  // The header leaves its tile at `start`.
  void launch(PacketRef packet, unsigned router, Cycle start);
  void route_until(Cycle end);

  Cycle next_due() const {
    return std::min(last_flowing_ == nullptr ? kNever : last_flowing_->next_due->due,
                    delayed_.next_due());
  }
  Cycle idle_from() const { return next_due() == kNever ? last_work_at_ + 1 : kNever; }

 private:
  // Where a router meets its tile.
  struct alignas(64) Port {
    Link to_tile;
    GridPoint place;
    TileKind kind;
    uint32_t free_read_slots;
    WaitingLine waiting_reads;
    Credits credits;
  };

  // What the routers know of a DRAM channel: it takes writes no faster than it can do them.
  struct DramIntake {
    ControllerPace pace;
    std::vector<Cycle> written_at;  // By controller, at the earliest.
  };

  Flight& new_flight();
  void advance(Flight& flight, Cycle now);
  bool enter(Flight& flight, Cycle now);
  bool take_read_slot(Flight& flight, Cycle now);
  void free_read_slot(Port& port, Cycle at, Cycle now);
  Cycle eject(Flight& flight, Cycle now);
  Cycle eject_to_dram(const Flight& flight, Cycle free_at, Cycle now);
  void spread(Flight& flight, Cycle now);
  Cycle branch(const Flight& flight, bool along_y, Route rest, Cycle now);
  void finish(Flight& flight, Cycle left_at, Cycle now);

  Flight* first_to_stop_flowing(Cycle end);
  bool hop_unhindered(Flight& flight) const;
  void schedule(Flight& flight, Cycle cycle, Cycle now);
  void hop(Flight& flight, Cycle now);
  bool has_room(const VirtualChannel& channel) const;
  bool prefers(const VirtualChannel& other, const VirtualChannel& own, const Flight& flight) const;
  bool admits(VirtualChannel& channel, Flight& flight) const;
  uint32_t starve(Flight& flight, const VirtualChannel& channel) const;
  template <typename HeldBy>
  uint32_t cycles_lost_to_rivals(const VirtualChannel& own, uint32_t flits, HeldBy held_by) const;
  void cross(Flight& flight, VirtualChannel& channel, Cycle start, Cycle now);
  void leave_buffer(Flight& flight, Cycle start, Cycle now);
  void hold_back_tail(const Flight& flight, Cycle start) const;
  void release(VirtualChannel* channel, const Flight& flight, Cycle now);
  void call_waiting(VirtualChannel& channel, Cycle now);

  // Most hops find their link free. They all take equally long, so they need no sorting: these
  // flights form a ring, in which the last is followed by the first.
  Flight* last_flowing_ = nullptr;
  Cycle last_work_at_ = kNever;
  Cycle routed_until_ = 0;
  Cycle hop_latency_;
  int32_t buffer_flits_;
  int32_t harmless_flits_;  // While a link's channels hold no more, each can have a whole buffer.
  RouterWiring wiring_;
  std::vector<Port> ports_;
  // By router, the requests and the responses that have yet to enter.
  std::vector<VirtualChannel> request_lanes_;
  std::vector<VirtualChannel> response_lanes_;
  const Floorplan& floorplan_;
  NocParameters parameters_;
  uint32_t dram_request_cycles_;
  Network::Deliver deliver_;
  RequestChannels request_channels_;
  std::vector<DramIntake> dram_intakes_;
  std::vector<std::unique_ptr<Flight>> flights_;
  Flight* spare_flights_ = nullptr;  // A list, through next_due.
  Calendar delayed_;
};

// Beyond one flit each, the channels of a link take their buffers from one pool. A channel that is
// left fewer flits than a round trip of the link needs is that much slower.
template <typename HeldBy>
uint32_t Routers::cycles_lost_to_rivals(const VirtualChannel& own, uint32_t flits,
                                        HeldBy held_by) const {
  const uint32_t whole = parameters_.buffer_flits;
  uint32_t pool = parameters_.shared_buffer_flits;
  wiring_.for_each_rival(own, [&](const VirtualChannel& rival) {
    pool -= std::min(pool, std::clamp<uint32_t>(held_by(rival), 1, whole) - 1);
  });
  const uint32_t left = std::min(1 + pool, whole);
  return flits > left ? flits * whole / left - flits : 0;
}

}  // namespace tensim
