#pragma once

#include <queue>

#include "models/chip/node.hpp"
#include "models/memory/controller_pace.hpp"

namespace tensim {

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
  };

  struct Task {
    Cycle due;
    uint64_t rank;  // Breaks ties.
    Arrival arrival;
    Cycle transfer_cycles = 0;

    bool operator>(const Task& other) const {
      return std::tie(due, rank) > std::tie(other.due, other.rank);
    }
  };
  struct Tasks : std::priority_queue<Task, std::vector<Task>, std::greater<>> {
    uint64_t added = 0;

    Cycle next_due() const { return empty() ? kNever : top().due; }
  };

  Cycle step(Cycle now) override;
  void schedule(const Arrival& arrival, Cycle now);
  void serve(const Task& task, Cycle now);

  NocParameters noc_;
  RemoteMemoryParameters parameters_;
  ControllerPace pace_;
  std::vector<Controller> controllers_;
  std::unique_ptr<AddressSpace> contents_;
  Tasks arriving_;
  Tasks scheduled_;
  Cycle busy_until_ = 0;
  bool interrupts_ = false;
};

}  // namespace tensim
