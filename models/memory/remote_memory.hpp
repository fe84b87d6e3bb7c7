#pragma once

#include "models/chip/node.hpp"
#include "models/common/ring.hpp"
#include "models/memory/controller_pace.hpp"

namespace tensim {

class SparseMemory;

// Memory that only answers NoC requests, through one tile or several: a DRAM channel, or the
// host's memory. Each controller serves whole requests in order of arrival.
class RemoteMemory final : public sc_core::sc_module, public Node, private Stepper {
 public:
  sc_core::sc_port<NetworkIf> network{"network"};

  // The controllers share out the first `bytes` addresses.
  RemoteMemory(const sc_core::sc_module_name& name, const ChipDescription& chip,
               const RemoteMemoryParameters& parameters, uint64_t bytes,
               std::unique_ptr<AddressSpace> contents);

  void read(uint64_t address, std::span<uint8_t> bytes) override;
  void write(uint64_t address, std::span<const uint8_t> bytes) override;
  void interrupt_on_write(uint32_t /*address*/) override { interrupts_ = true; }
  void expect(Arrival arrival) override;

 private:
  struct Controller {
    Cycle free_at = 0;
    uint64_t leftover_fractions = 0;
    Cycle last_access_at = 0;
    // Of the last write that had a short part.
    uint64_t short_part_address = 0;
    Cycle rewritable_at = 0;
  };

  struct Task {
    Cycle due = 0;
    GridPoint place;
    PacketRef packet;
    Cycle transfer_cycles = 0;
  };

  // In order of when they are due, and then of when they were added.
  struct Tasks : Ring<Task> {
    Cycle next_due() const { return empty() ? kNever : front().due; }
    // Takes the packet. Whoever pops a task has taken that in turn.
    Task& add(Cycle due, GridPoint place, PacketRef& packet);
  };

  Cycle step(Cycle now) override;
  Cycle first_chance(const Packet& packet, Cycle arrives_at) const;
  Cycle start_write(Controller& controller, const Packet& write, Cycle earliest);
  void schedule(Task& task);
  void serve(Task& task, Cycle now);
  void store(const Packet& write);
  void fetch(Packet& request);

  Tasks arriving_;
  Tasks scheduled_;
  Cycle busy_until_ = 0;
  bool interrupts_ = false;
  NocParameters noc_;
  RemoteMemoryParameters parameters_;
  ControllerPace pace_;
  std::vector<Controller> controllers_;
  std::unique_ptr<AddressSpace> contents_;
  const SparseMemory* pages_;  // The contents, if they are only memory.
};

}  // namespace tensim
