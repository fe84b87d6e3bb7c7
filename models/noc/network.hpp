#pragma once

#include <deque>
#include <functional>
#include <queue>

#include <systemc>

#include "models/memory/controller_pace.hpp"
#include "models/noc/flight.hpp"
#include "models/noc/link.hpp"

namespace tensim {

// A packet on the link from a router to its tile.
struct Arrival {
  Cycle header_at;
  GridPoint place;
  std::shared_ptr<const Packet> packet;
  // Not the packet itself, but word to its sender, which waits for room, that it has moved on.
  bool is_credit = false;

  Cycle tail_at() const { return header_at + packet->data_flits; }
};

class NetworkIf : public virtual sc_core::sc_interface {
 public:
  // Books the link from the packet's source to its router, and returns the cycle in which the
  // header leaves: `lead` cycles into its turn. `earliest` is at least the request or response
  // latency in the future.
  virtual Cycle send(std::shared_ptr<const Packet> packet, Cycle earliest, uint32_t lead) = 0;
  // The first cycle from `now` on in which the tile may send another request. After kNever, a
  // credit will arrive.
  virtual Cycle room_at(GridPoint place, unsigned noc, Cycle now) = 0;
};

// The routers and links of both NoCs, with wormhole switching: a packet whose header has to wait
// keeps the virtual channels that its flits lie in, and so holds up others and at last its sender.
// Only headers are simulated; the cycle in which a tail passes is worked out from them.
//
// The order of events depends only on cycles and senders, never on when send() was called. That is
// what lets tiles run out of step with each other.
class Network final : public sc_core::sc_module, public NetworkIf {
 public:
  // Called before the header arrives. A link's packets with data come in order of arrival.
  using Deliver = std::function<void(Arrival&&)>;

  Network(const sc_core::sc_module_name& name, const ChipDescription& chip, Deliver deliver);

  Cycle send(std::shared_ptr<const Packet> packet, Cycle earliest, uint32_t lead) override;
  Cycle room_at(GridPoint place, unsigned noc, Cycle now) override;

  // For this many cycles, nothing that one tile does can reach another.
  Cycle lookahead() const;
  // Announces every arrival before `end`, which is at most lookahead() past the slowest tile.
  void deliver_until(Cycle end);
  // Moves every header that is at a router before `end`.
  void route_until(Cycle end);

  Cycle next_due() const {
    return std::min(first_flowing_ == nullptr ? kNever : first_flowing_->due,
                    delayed_.empty() ? kNever : delayed_.top().cycle);
  }
  // The cycle after the last in which a router has work; kNever while that is still open.
  Cycle idle_from() const { return next_due() == kNever ? idle_from_ : kNever; }

 private:
  static constexpr unsigned kChannelNumbers = 8;

  struct Router {
    struct Output {
      Link link;
      uint16_t next;
      bool wraps;
    };
    std::array<Output, 2> outputs;  // Along X and along Y.
    Link to_tile;
    GridPoint place;
  };

  // A tile's end of the link to its router.
  struct Source {
    struct Lane {
      Cycle free_at = 0;
      FlightQueue queue;
    };
    struct Credit {
      Cycle arrives_at;
      uint32_t flits;
    };
    Link link;
    std::array<Lane, 2> lanes;  // Requests and responses.
    uint32_t uncredited_flits = 0;
    std::vector<Credit> credits;
    bool awaits_credit = false;
  };

  // What the routers know of a DRAM channel: it takes writes no faster than it can do them.
  struct DramIntake {
    ControllerPace pace;
    std::vector<Cycle> written_at;  // By controller, at the earliest.
  };

  struct Event {
    Cycle cycle;
    Flight* flight;

    bool operator>(const Event& other) const {
      return cycle != other.cycle ? cycle > other.cycle : flight->rank > other.flight->rank;
    }
  };

  unsigned router_at(GridPoint place, unsigned noc) const;
  VirtualChannel* channels_for(const Packet& packet);
  Flight& new_flight();
  void schedule(Flight& flight, Cycle cycle, Cycle now);

  void advance(Flight& flight, Cycle now);
  bool enter(Flight& flight, Cycle now);
  void hop(Flight& flight, Cycle now);
  Cycle eject(Flight& flight, Cycle now);
  Cycle eject_to_dram(const Flight& flight, Cycle channel_free_at, Cycle now);
  void spread(Flight& flight, Cycle now);
  Cycle branch(const Flight& flight, bool along_y, Route rest, Cycle now);
  void finish(Flight& flight, Cycle left_at, Cycle now);

  bool admits(VirtualChannel& channel, Flight& flight) const;
  void cross(Flight& flight, unsigned channel_index, Cycle start, Cycle now);
  void leave_queue(Flight& flight, Cycle start, Cycle now);
  void release_oldest(Flight& flight, Cycle now);
  void call_waiting(VirtualChannel& channel, Cycle now);

  Floorplan floorplan_;
  NocParameters parameters_;
  uint32_t buffer_flits_;
  uint32_t dram_request_cycles_;
  Deliver deliver_;
  std::vector<Router> routers_;
  std::vector<Source> sources_;
  std::vector<DramIntake> dram_intakes_;
  std::array<std::vector<VirtualChannel>, kChannelNumbers> channels_;  // Made when first used.
  std::deque<Flight> flights_;
  std::vector<Flight*> spare_flights_;
  // Most hops find their link free. They all take equally long, so they need no sorting.
  Flight* first_flowing_ = nullptr;
  Flight* last_flowing_ = nullptr;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> delayed_;
  Cycle idle_from_ = 0;
};

}  // namespace tensim
