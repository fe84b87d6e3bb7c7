#pragma once

#include "models/tile/tile_bus.hpp"

namespace tensim {

// One Tensix tile: L1, five RISC-V cores and the coprocessor.
//
// Within a cycle the parts act in this order: the backend units, the threads, the cores' store
// queues, the cores. So every write to shared state comes before every load of the same cycle.
class TensixTile final : public sc_core::sc_module, private Watcher {
 public:
  TensixTile(const sc_core::sc_module_name& name, GridPoint place, const ChipDescription& chip);

  GridPoint place() const { return place_; }
  // The next cycle to simulate.
  Cycle now() const { return agenda_.now(); }
  // Nothing can happen here any more without the host.
  bool quiescent() const { return agenda_.quiescent(); }

  // The two ways to advance, which end in the same state. Both throw Fault.
  void step_every_part();
  // Stops early when quiescent, or after the cycle of an interrupting write.
  void run_due_parts(Cycle end);
  // Only while quiescent.
  void skip_to(Cycle cycle) { agenda_.skip_to(cycle); }

  // The next write to this L1 word, or to one near it, interrupts.
  void interrupt_on_write(uint32_t address) { l1_.watch(address, *this); }
  bool take_interrupt() { return agenda_.take_interrupt(); }

  // Between cycles.
  void host_write(uint64_t address, std::span<const uint8_t> bytes);
  void host_read(uint64_t address, std::span<uint8_t> bytes);
  std::vector<UnitActivity> activity();
  std::vector<Wait> waits();

 private:
  void before_change() override { agenda_.interrupt(); }
  void on_reset(CoreId core, bool held);
  template <typename Work>
  void locating_faults(Work work);

  GridPoint place_;
  Agenda agenda_;
  L1Memory l1_;
  TileRegisters registers_;
  Coprocessor tensix_;
  sc_core::sc_vector<riscv::Core> cores_;
  TileBus bus_;
};

}  // namespace tensim
