#pragma once

#include <deque>
#include <functional>

#include <systemc>

#include "models/chip/floorplan.hpp"
#include "models/noc/packet.hpp"

namespace tensim {

// A packet on the link from a router to its tile.
struct Arrival {
  Cycle header_at;
  GridPoint place;
  std::shared_ptr<const Packet> packet;

  Cycle tail_at() const { return header_at + packet->data_flits; }
};

class NetworkIf : public virtual sc_core::sc_interface {
 public:
  // Books the link from the packet's source to its router, and returns the cycle in which the
  // header leaves. `earliest` is at least the request or response latency in the future.
  virtual Cycle send(std::shared_ptr<const Packet> packet, Cycle earliest) = 0;
};

// The routers and links of both NoCs. Packets cut through, and each link carries whole packets in
// the order in which their headers reach it.
//
// The order of events depends only on cycles and senders, never on when send() was called. That is
// what lets tiles run out of step with each other.
class Network final : public sc_core::sc_module, public NetworkIf {
 public:
  // Called before the header arrives, in order of arrival for each link.
  using Deliver = std::function<void(Arrival)>;

  Network(const sc_core::sc_module_name& name, const ChipDescription& chip, Deliver deliver);

  Cycle send(std::shared_ptr<const Packet> packet, Cycle earliest) override;

  // For this many cycles, nothing that one tile does can reach another.
  Cycle lookahead() const;
  // Announces every arrival before `end`, which is at most lookahead() past the slowest tile.
  void deliver_until(Cycle end);
  // Moves every header that is at a router before `end`.
  void route_until(Cycle end);

  Cycle next_due() const {
    return std::min(flowing_.empty() ? kNever : flowing_.front().cycle,
                    delayed_.empty() ? kNever : delayed_.front().cycle);
  }
  // The cycle after the last in which a router has work; kNever while that is still open.
  Cycle idle_from() const { return next_due() == kNever ? idle_from_ : kNever; }

 private:
  enum Link { along_x, along_y, to_tile, from_tile };
  // A multicast goes to its first corner, down the rectangle's edge, and across from there.
  enum class Leg : uint8_t { approach, edge, across };

  struct Router {
    std::array<Cycle, 4> free_at{};  // By link.
    uint64_t packets_sent = 0;
  };

  struct Header {
    Cycle cycle;
    uint64_t rank;  // Breaks ties.
    std::shared_ptr<const Packet> packet;
    GridPoint at;
    Leg leg;

    bool operator>(const Header& other) const {
      return std::tie(cycle, rank, leg) > std::tie(other.cycle, other.rank, other.leg);
    }
  };

  Router& router(unsigned noc, GridPoint place);
  Cycle book(const Packet& packet, GridPoint place, Link link, Cycle earliest);
  void delay(Header&& header);
  Header take_earliest();
  void route(Header&& header);
  void spread(Header&& header, Link major, Link minor);
  void hop(Header&& header, Link link);
  void eject(Header&& header);

  Floorplan floorplan_;
  NocParameters parameters_;
  Deliver deliver_;
  std::vector<Router> routers_;
  // Most hops find their link free. They all take equally long, so they need no sorting.
  std::deque<Header> flowing_;
  std::vector<Header> delayed_;  // A heap of the rest, the earliest in front.
  Cycle idle_from_ = 0;
};

}  // namespace tensim
