#pragma once

#include <exception>
#include <systemc>

#include "models/tile/tensix_tile.hpp"

namespace tensim {

// Moves tiles through time, with one SystemC process for all of them.
class Scheduler : public sc_core::sc_module {
 public:
  // Only tiles that the host has touched are simulated; the rest have nothing to do.
  void include(TensixTile& tile);
  Cycle now() const { return now_; }
  bool quiescent() const;

  // Runs until `end`. With a `watched` tile, it stops sooner: after a cycle in which that tile is
  // interrupted, or which leaves every tile quiescent. Rethrows what a tile throws.
  void run(Cycle end, TensixTile* watched);

 protected:
  Scheduler(const sc_core::sc_module_name& name, uint32_t clock_mhz);

  // Lets SystemC run the process until now_ has reached its end.
  virtual void run_kernel() = 0;
  // Runs the kernel up to the start of a cycle.
  void pass_time_until(Cycle cycle) const;

  sc_core::sc_time period_;
  std::vector<TensixTile*> tiles_;
  Cycle now_ = 0;
  Cycle end_ = 0;
  TensixTile* watched_ = nullptr;
  // Kept from the kernel, which would turn it into a report.
  std::exception_ptr failure_;
};

// The reference: every part of every tile is stepped on every rising edge of a clock.
class ClockedScheduler final : public Scheduler {
 public:
  SC_HAS_PROCESS(ClockedScheduler);
  ClockedScheduler(const sc_core::sc_module_name& name, uint32_t clock_mhz);

 private:
  void run_kernel() override;
  void on_edge();

  sc_core::sc_clock clock_;
};

// Each tile runs ahead of SystemC's time, stepping only the parts that are due.
class FastScheduler final : public Scheduler {
 public:
  SC_HAS_PROCESS(FastScheduler);
  FastScheduler(const sc_core::sc_module_name& name, uint32_t clock_mhz);

 private:
  void run_kernel() override;
  void run_tiles();
  void run_tile(TensixTile& tile);

  sc_core::sc_event started_;
};

}  // namespace tensim
