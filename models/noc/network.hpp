#pragma once

#include <functional>
#include <systemc>

#include "models/chip/floorplan.hpp"
#include "models/noc/packet.hpp"

namespace tensim {

// A packet on the link from a router to its tile.
struct Arrival {
  Cycle header_at = 0;
  GridPoint place;
  PacketRef packet;
  // Not the packet itself, but word to its sender, which waits for room, that it has moved on.
  bool is_credit = false;

  Cycle tail_at() const { return header_at + packet->data_flits; }
};

// Different nodes may call it at the same time, from different threads.
class NetworkIf : public virtual sc_core::sc_interface {
 public:
  virtual const Floorplan& floorplan() const = 0;
  // Books the link from the packet's source to its router, and returns the cycle in which the
  // header leaves: `lead` cycles into its turn. `earliest` is at least the request or response
  // latency in the future.
  virtual Cycle send(PacketRef packet, Cycle earliest, uint32_t lead) = 0;
  // The first cycle from `now` on in which the tile may send another request. After kNever, a
  // credit will arrive.
  virtual Cycle room_at(GridPoint place, unsigned noc, Cycle now) = 0;
};

class Routers;

// Both NoCs. The routers run while no node does. Where nodes run on several threads, a packet waits
// in its sender's outbox until then.
//
// The order of events depends only on cycles and senders, never on when send() was called. That is
// what lets tiles run out of step with each other.
class Network final : public sc_core::sc_module, public NetworkIf {
 public:
  // Called before the header arrives. A link's packets with data come in order of arrival.
  using Deliver = std::function<void(Arrival&&)>;

  Network(const sc_core::sc_module_name& name, const ChipDescription& chip, Deliver deliver);
  ~Network() override;

  const Floorplan& floorplan() const override { return floorplan_; }
  Cycle send(PacketRef packet, Cycle earliest, uint32_t lead) override;
  Cycle room_at(GridPoint place, unsigned noc, Cycle now) override;

  void allow_concurrent_senders(bool allowed) { has_concurrent_senders_ = allowed; }

  // For this many cycles, nothing that one tile does can reach another.
  Cycle lookahead() const;
  // Announces every arrival before `end`, which is at most lookahead() past the slowest tile.
  void deliver_until(Cycle end);
  // Moves every header that is at a router before `end`.
  void route_until(Cycle end);

  Cycle next_due();
  // The cycle after the last in which a router has work; kNever while that is still open.
  Cycle idle_from() const;

 private:
  struct Source;

  bool has_mail() const { return sender_count_.load(std::memory_order_relaxed) != 0; }
  void empty_outboxes();

  bool has_concurrent_senders_ = false;
  Floorplan floorplan_;
  NocParameters parameters_;
  std::unique_ptr<Routers> routers_;
  std::vector<Source> sources_;    // By router.
  std::vector<uint16_t> senders_;  // The first sender_count_ have something in their outboxes.
  alignas(64) std::atomic<unsigned> sender_count_ = 0;
};

}  // namespace tensim
