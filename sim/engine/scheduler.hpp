#pragma once

#include <exception>
#include <systemc>

#include "models/chip/chip.hpp"

namespace tensim {

// Moves a chip through time, with one SystemC process for all of it.
class Scheduler : public sc_core::sc_module {
 public:
  // Runs until `end`. With a `watched` node, it stops sooner: after a cycle in which that node is
  // interrupted, or which leaves the chip quiescent. Rethrows what the chip throws.
  void run(Cycle end, Node* watched);

 protected:
  Scheduler(const sc_core::sc_module_name& name, Chip& chip, uint32_t clock_mhz);

  // Lets SystemC run the process until the chip has reached its end.
  virtual void run_kernel() = 0;
  // Runs the kernel up to the start of a cycle.
  void pass_time_until(Cycle cycle) const;

  Chip& chip_;
  sc_core::sc_time period_;
  Cycle end_ = 0;
  Node* watched_ = nullptr;
  // Kept from the kernel, which would turn it into a report.
  std::exception_ptr failure_;
};

// The reference: every part of every tile in use is stepped on every rising edge of a clock.
class ClockedScheduler final : public Scheduler {
 public:
  SC_HAS_PROCESS(ClockedScheduler);
  ClockedScheduler(const sc_core::sc_module_name& name, Chip& chip, uint32_t clock_mhz);

 private:
  void run_kernel() override;
  void on_edge();

  sc_core::sc_clock clock_;
};

// For a bench that owns the clock: every part is stepped in the caller, and no SystemC time passes.
class EmbeddedScheduler final : public Scheduler {
 public:
  EmbeddedScheduler(const sc_core::sc_module_name& name, Chip& chip, uint32_t clock_mhz)
      : Scheduler(name, chip, clock_mhz) {}

 private:
  void run_kernel() override;
};

// The chip runs ahead of SystemC's time, stepping only the parts that are due.
class FastScheduler final : public Scheduler {
 public:
  SC_HAS_PROCESS(FastScheduler);
  FastScheduler(const sc_core::sc_module_name& name, Chip& chip, uint32_t clock_mhz);

 private:
  void run_kernel() override;
  void run_chip();

  sc_core::sc_event started_;
};

}  // namespace tensim
