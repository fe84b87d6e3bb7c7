#pragma once

#include <map>

#include "models/common/ring.hpp"
#include "models/common/stepping.hpp"
#include "models/memory/l1_memory.hpp"
#include "models/noc/counters.hpp"
#include "models/noc/initiator.hpp"
#include "models/noc/network.hpp"
#include "models/noc/watched_registers.hpp"
#include "models/riscv/early_registers.hpp"

namespace tensim {

// A tile's interface unit on one NoC. It reads and writes the tile's memory a flit in each
// cycle and direction. niu_registers.cpp has what software sees of it, niu_sending.cpp and
// niu_receiving.cpp the two directions.
//
// Where the scheduler allows, it sleeps until a packet's last flit, with a claim on the packet's
// bytes of L1. It goes back to single flits if anything else touches them, or reads a counter that
// it is late with. niu_lending.cpp lets a core that runs ahead use the registers.
class Niu final : public Stepper,
                  public sc_core::sc_module,
                  public WatchedRegistersIf,
                  public riscv::EarlyRegistersIf,
                  private Claimant {
 public:
  static constexpr uint32_t kRegisterBytes = 0x10000;

  // A tile can be simulated without a network, until it sends something.
  sc_core::sc_port<NetworkIf, 1, sc_core::SC_ZERO_OR_MORE_BOUND> network{"network"};
  // Called as a command starts. Its first packet is booked in a later cycle.
  std::function<void()> on_command;

  Niu(const sc_core::sc_module_name& name, const ChipDescription& chip, GridPoint place,
      unsigned noc, AddressSpace& memory, L1Memory& l1);

  uint32_t read_register(uint32_t address, Cycle now) override;
  void write_register(uint32_t address, uint32_t value) override;
  Watchpoint* watchpoint(uint32_t address) override;

  bool may_lend(Cycle now) const override;
  void lend_to(EarlyReader& core) override { loan_.borrower = &core; }
  bool load_early(uint32_t address, Cycle at, uint32_t& word) override;
  bool store_early(uint32_t address, uint32_t value, Cycle lands_at) override;
  void give_back(Cycle end) override;
  // Brings the registers to the present, from wherever a core has taken them.
  void recall_loan() {
    if (rarely(loan_.borrower != nullptr)) loan_.borrower->take_back();
  }

  // For a register of a command buffer, the address of that buffer's NOC_CMD_CTRL.
  std::optional<uint32_t> command_register_for(uint32_t address) const;
  // What a store there would start, once `stored` has been written. Throws Fault.
  Request preview(uint32_t command_register, const std::map<uint32_t, uint32_t>& stored) const;

  void expect(Arrival&& arrival);
  Cycle step(Cycle now) override;

 private:
  static constexpr unsigned kInitiators = 4;
  static constexpr uint32_t kCounters = 0x200;

  // Register offsets that differ between generations.
  struct Layout {
    uint32_t initiator_bits;  // Of the offset within one command buffer's registers.
    uint32_t command;         // The fields come before it, and the two identifiers after.
    uint32_t clear_transaction_ids;

    unsigned initiator_at(uint32_t offset) const { return offset >> initiator_bits; }
    uint32_t field_at(uint32_t offset) const { return offset & ((1U << initiator_bits) - 1); }
  };

  // What it remembers of a packet that has a turn on the link. The network has the packet itself.
  struct Booking {
    uint32_t length;
    Packet::Kind kind;
    bool marked;
    bool has_data;
  };

  struct Command {
    Request request;                // What is left of it.
    std::optional<Booking> booked;  // Its next packet.
    unsigned initiator = 0;
  };

  // Lone headers in one direction, which pass the packets with data.
  template <typename What>
  struct Headers {
    Cycle due = kNever;
    Ring<std::pair<Cycle, What>> queue;

    What& add(Cycle at);
    What take();
  };

  // An inline write has been counted already, and only observers hear that it leaves.
  struct SentHeader {
    NocCounter counter{};
    PacketRef inline_write;
  };

  struct Body {
    Cycle header_at = 0;
    PacketRef packet;
    std::optional<uint64_t> from;  // Where the data is read, unless the packet holds it already.
  };

  // Packets with data in one direction, which follow each other.
  struct Bodies {
    Cycle due = kNever;
    uint32_t flits_done = 0;  // Of the first, with its header.
    bool claimed = false;
    Ring<Body> queue;

    Packet& packet() const { return *queue.front().packet; }
    Cycle next_flit_at() const { return queue.front().header_at + flits_done; }
    Cycle last_flit_at() const { return queue.front().header_at + packet().data_flits; }
    // The bytes of the flits that are still to move, up to the one of cycle `last`.
    Packet::Slice slice_until(Cycle last, uint32_t flit_bytes) const;
    void advance_past(Cycle last);
  };

  // What a core has done to the registers ahead of time. Fields take their values at once, and
  // commands wait decoded for their cycle.
  struct Loan {
    struct Start {
      Cycle at = 0;
      Request request;
      unsigned initiator = 0;
      bool must_be_prompt = false;  // The core has counted on that.
    };
    struct Overwritten {
      Cycle at;
      uint16_t initiator;
      uint16_t field;
      uint32_t value;
    };

    EarlyReader* borrower = nullptr;
    Cycle due = kNever;  // The cycle after the first start.
    // The command under way had to be prompt. Until the loan ends, only the core could tell that it
    // has been accepted.
    bool accepts_late = false;
    std::array<Cycle, 2> read_until{};  // The counters that commands leave alone, and the others.
    Cycle refused_until = 0;
    Ring<Start> starts;
    Ring<Overwritten> overwritten;
  };

  void end_of_elaboration() override;
  Cycle next_due() const;
  bool may_be_late() const { return may_run_ahead() && !late_counters_read_; }
  Cycle first_cycle_to_come() const;
  void give_up_claim(bool writes) override;
  void stop_being_late();

  static std::optional<NocCounter> counter_at(uint32_t offset) {
    if (offset - kCounters >= 4 * NocCounters::kCount) return std::nullopt;
    return static_cast<NocCounter>((offset - kCounters) / 4);
  }
  void start(unsigned initiator);
  void take_up(Request&& request, unsigned initiator);
  uint32_t read_other_register(uint32_t address);
  void write_other_register(uint32_t address, uint32_t value);
  uint32_t identifier(bool of_endpoint) const;
  void settle_response(unsigned transaction_id);

  Cycle prompt_acceptance(Cycle started_at) const;
  bool counts_on_free_buffer(Cycle at);
  bool start_early(unsigned initiator, Cycle at);
  void remember_field(unsigned initiator, uint32_t field, Cycle at);
  void undo_fields_from(Cycle cycle);
  void take_up_early_start();
  void refuse_loans();
  void break_loan();

  void serve_commands(Cycle now);
  void book(Command& command, Cycle now);
  PacketRef next_packet_of(Request& request) const;
  void count_accepted(Booking packet);
  uint32_t l1_waits(const Packet& packet) const;
  void respond(PacketRef response, std::optional<uint64_t> from, Cycle now);
  Cycle depart(PacketRef packet, Cycle earliest, uint32_t lead,
               const std::optional<uint64_t>& from);
  void send_headers_before(Cycle end);
  void plan_sending();
  void send_flits(Cycle now);
  void load(uint64_t address, std::span<uint8_t> bytes);

  void receive_header(const Packet& packet, Cycle now);
  void plan_receiving();
  void receive_flits_until(Cycle last);
  void finish_receiving(const Packet& packet, Cycle now);
  void answer_read(const Packet& request, Cycle now);
  void perform_atomic(const Packet& request, Cycle now);

  // When the first command's booked packet is accepted, or else when to ask for room again.
  Cycle command_due_ = kNever;
  Headers<PacketRef> arriving_headers_;
  Bodies arriving_;
  Headers<SentHeader> leaving_headers_;
  Bodies leaving_;
  Ring<Command> commands_;
  Loan loan_;
  bool receiving_ = false;  // It is in the part of its step that comes before all flits.
  bool refusing_ = false;   // The packet that is arriving is a multicast that it has opted out of.
  bool late_counters_read_ = false;
  bool in_linked_transaction_ = false;
  uint32_t busy_initiators_ = 0;
  uint32_t drained_transaction_ids_ = 0;  // Sticky.
  Watchpoint watchpoint_;                 // For everything but the counters.

  Layout layout_;
  GridPoint place_;
  unsigned noc_;
  AddressSpace& memory_;
  L1Memory& l1_;
  const Floorplan* shared_floorplan_ = nullptr;  // The network's, which is in the host's cache.
  NocParameters parameters_;
  NiuConfig config_;
  std::array<Initiator, kInitiators> initiators_;
  NocCounters counters_;
  Floorplan floorplan_;
};

}  // namespace tensim
