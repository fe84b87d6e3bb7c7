#pragma once

#include "models/chip/node.hpp"
#include "models/noc/niu.hpp"
#include "models/noc/stream_registers.hpp"
#include "models/tile/tile_bus.hpp"

namespace tensim {

// One Tensix tile: L1, five RISC-V cores, the coprocessor and two NoC interface units.
//
// Within a cycle the parts act in this order: the interface units, the backend units, the threads,
// the cores' store queues, the cores. So every write to shared state comes before every load of the
// same cycle.
class TensixTile final : public sc_core::sc_module, public Node, private Watcher {
 public:
  sc_core::sc_port<NetworkIf, 1, sc_core::SC_ZERO_OR_MORE_BOUND> network{"network"};

  TensixTile(const sc_core::sc_module_name& name, GridPoint place, const ChipDescription& chip);

  GridPoint place() const { return place_; }

  void step_every_part() override;
  void run_due_parts(Cycle end) override;
  void interrupt_on_write(uint32_t address) override { l1_.watch(address, *this); }
  void expect(Arrival arrival) override;

  // L1, local RAM through its alias, and whole registers.
  void write(uint64_t address, std::span<const uint8_t> bytes) override;
  void read(uint64_t address, std::span<uint8_t> bytes) override;

  // Between cycles.
  std::vector<UnitActivity> activity();
  std::vector<Wait> waits();

 private:
  void before_change() override { agenda_.interrupt(); }
  void on_reset(CoreId core, bool held);
  template <typename Work>
  void locating_faults(Work work);

  GridPoint place_;
  L1Memory l1_;
  sc_core::sc_vector<Niu> nius_;
  StreamRegisters streams_;
  TileRegisters registers_;
  Coprocessor tensix_;
  sc_core::sc_vector<riscv::Core> cores_;
  TileBus bus_;
};

}  // namespace tensim
