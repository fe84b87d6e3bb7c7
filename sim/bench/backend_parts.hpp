// The inside of a Backend: a coprocessor whose threads stay empty, and the drivers in their place.
#pragma once

#include <functional>
#include <set>
#include <tensim/units.hpp>

#include "sim/bench/tap.hpp"
#include "sim/coverage/collector.hpp"

namespace tensim::bench::detail {

class BackendParts final : public sc_core::sc_module, private RegisterBusIf, private Stepper {
 public:
  SC_HAS_PROCESS(BackendParts);
  BackendParts(const sc_core::sc_module_name& name, Backend& backend, const Options& options);

  // As in a Device, the cycle runs a delta after its edge.
  void on_clock() { due_.notify(sc_core::SC_ZERO_TIME); }
  void watch(const MonitorLink& monitor);
  void push(Unit unit, uint32_t word, std::optional<unsigned> thread);
  bool has_queued(Unit unit) const { return !port_of(unit).queue.empty(); }
  bool is_busy(Unit unit) const { return has_queued(unit) || port_of(unit).working; }
  void wait_for_cycle() { wait(stepped_); }
  // Maps the row, calls `work` with it, and tells the monitors.
  void access_dest(DestTransaction::Kind kind, unsigned row, bool wide,
                   const std::function<void(const DestRows&)>& work);
  void write_coverage();

  const ChipDescription chip;
  L1Memory l1;
  Coprocessor tensix;

 private:
  struct Port {
    std::deque<Instruction> queue;
    Cycle free_at = 0;
    std::set<ExecutionUnitIf*> units_used;
    bool working = false;
  };

  const Port& port_of(Unit unit) const { return ports_.at(static_cast<unsigned>(unit)); }
  void attach(ChipObserver& observer);
  ExecutionUnitIf* executor_of(const Instruction& instruction);
  void offer(Port& port, Cycle now);
  Cycle step(Cycle now) override;
  void act();
  void end_of_simulation() override { write_coverage(); }
  uint32_t read_register(uint32_t address, Cycle now) override;
  void write_register(uint32_t address, uint32_t value) override;

  Backend& backend_;
  std::filesystem::path coverage_file_;
  Agenda agenda_;
  std::array<Port, 5> ports_;
  NodeObservers observers_;
  std::optional<coverage::Collector> collector_;
  std::deque<Tap> taps_;
  bool faulted_ = false;
  sc_core::sc_event due_;
  sc_core::sc_event stepped_;
};

}  // namespace tensim::bench::detail
