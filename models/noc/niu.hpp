#pragma once

#include <deque>
#include <map>

#include "models/common/stepping.hpp"
#include "models/memory/l1_memory.hpp"
#include "models/noc/counters.hpp"
#include "models/noc/initiator.hpp"
#include "models/noc/network.hpp"
#include "models/noc/watched_registers.hpp"

namespace tensim {

// A tile's interface unit on one NoC. It reads and writes the tile's memory a flit in each
// cycle and direction. niu_registers.cpp has what software sees of it.
class Niu final : public sc_core::sc_module, public Stepper, public WatchedRegistersIf {
 public:
  static constexpr uint32_t kRegisterBytes = 0x10000;

  // A tile can be simulated without a network, until it sends something.
  sc_core::sc_port<NetworkIf, 1, sc_core::SC_ZERO_OR_MORE_BOUND> network{"network"};
  // Called as a command starts. Its first packet is booked in a later cycle.
  std::function<void()> on_command;

  Niu(const sc_core::sc_module_name& name, const ChipDescription& chip, GridPoint place,
      unsigned noc, AddressSpace& memory, const L1Memory& l1);

  uint32_t read_register(uint32_t address, Cycle now) override;
  void write_register(uint32_t address, uint32_t value) override;
  Watchpoint* watchpoint(uint32_t address) override;

  // For a register of a command buffer, the address of that buffer's NOC_CMD_CTRL.
  std::optional<uint32_t> command_register_for(uint32_t address) const;
  // What a store there would start, once `stored` has been written. Throws Fault.
  Request preview(uint32_t command_register, const std::map<uint32_t, uint32_t>& stored) const;

  void expect(Arrival arrival);
  Cycle step(Cycle now) override;

 private:
  static constexpr unsigned kInitiators = 4;

  // Register offsets that differ between generations.
  struct Layout {
    uint32_t initiator_stride;
    uint32_t command;  // The fields come before it, and the two identifiers after.
    uint32_t clear_transaction_ids;
  };

  struct Command {
    unsigned initiator;
    Request request;
    std::shared_ptr<Packet> booked = nullptr;  // Its next packet, once that has a turn on the link.
    Cycle due = 0;  // When that is accepted, or else when to ask for room again.
  };

  struct Departure {
    Cycle header_at;
    std::shared_ptr<Packet> packet;
    std::optional<uint64_t> from;  // Where the data is read, unless the packet holds it already.
  };

  // Packets in one direction. Those with data follow each other, and lone headers pass them.
  template <typename Transfer>
  struct Traffic {
    std::deque<Transfer> headers;
    std::deque<Transfer> bodies;
    uint32_t flits_done = 0;  // Of the first body.
    Cycle header_due = kNever;
    Cycle flit_due = kNever;

    void add(Transfer&& transfer);
    Transfer take_header();
    void advance(uint32_t flits);
  };

  void start(unsigned initiator);
  uint32_t identifier(bool of_endpoint) const;
  void settle_response(unsigned transaction_id);

  void serve_commands(Cycle now);
  void book(Command& command, Cycle now);
  void count_accepted(const Packet& packet);
  uint32_t l1_waits(const Packet& packet) const;
  void send_flits(uint32_t count);
  void count_sent(const Packet& packet);
  void receive_header(const Packet& packet, Cycle now);
  void receive_flits(uint32_t count, Cycle now);
  void run_ahead(Cycle now, Cycle other_work_at);
  void finish_receiving(const Packet& packet, Cycle now);
  void answer_read(const Packet& request, Cycle now);
  void perform_atomic(const Packet& request, Cycle now);
  void respond(std::shared_ptr<Packet> response, std::optional<uint64_t> from, Cycle now);
  void load(uint64_t address, std::span<uint8_t> bytes);

  Floorplan floorplan_;
  NocParameters parameters_;
  Layout layout_;
  GridPoint place_;
  unsigned noc_;
  AddressSpace& memory_;
  const L1Memory& l1_;

  NiuConfig config_;
  std::array<Initiator, kInitiators> initiators_;
  uint32_t busy_initiators_ = 0;
  uint32_t drained_transaction_ids_ = 0;  // Sticky.
  Watchpoint watchpoint_;                 // For everything but the counters.
  NocCounters counters_;

  bool in_linked_transaction_ = false;
  std::deque<Command> commands_;
  Traffic<Departure> departures_;
  Traffic<Arrival> arrivals_;
  bool flit_counts_polled_ = false;  // A core has been parked on a count of arriving flits.
  bool refusing_ = false;  // The packet that is arriving is a multicast that it has opted out of.
};

}  // namespace tensim
