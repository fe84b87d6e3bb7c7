#pragma once

#include "models/tile/processor_tile.hpp"
#include "models/tile/steady_loop.hpp"
#include "models/tile/tile_bus.hpp"

namespace tensim {

// One Tensix tile: L1, five RISC-V cores, the coprocessor and two NoC interface units.
//
// Within a cycle the parts act in this order: the interface units, the backend units, the threads,
// the cores' store queues, the cores. So every write to shared state comes before every load of the
// same cycle.
class TensixTile final : public ProcessorTile {
 public:
  TensixTile(const sc_core::sc_module_name& name, GridPoint place, const ChipDescription& chip);

  // Between cycles.
  std::vector<UnitActivity> activity();
  std::vector<Wait> waits();
  std::optional<CoreRegisters> registers_of(CoreId core);
  riscv::Core& core(CoreId id);
  const Coprocessor& coprocessor() const { return tensix_; }
  Coprocessor& coprocessor() { return tensix_; }
  // The aligned word that a load would give. Empty if that has an effect, or changes by itself.
  std::optional<uint32_t> peek(CoreId core, uint32_t address);
  const TileBus& bus() const { return bus_; }
  bool only_cores_act();
  // Neither the core nor its store queue will act until something wakes it.
  bool is_asleep(CoreId core) const;

  const SteadyLoop& steady_loop() const { return steady_loop_; }

 private:
  friend class SteadyLoop;
  ControlState control_state();
  void start_taping(Tape& tape);
  void stop_taping();
  // All or none.
  bool retrace_cores();

  void run_long_window(Cycle end) override { steady_loop_.run_until(end); }
  void announce_to(NodeObserver& observer) override;
  void on_reset(CoreId core, bool held) override;
  void on_core_control(uint32_t word, uint32_t ones);
  riscv::Core* aliased_core(uint64_t address) override { return bus_.aliased_core(address); }

  Coprocessor tensix_;
  DebugRegisters debug_;
  TileBus bus_;
  SteadyLoop steady_loop_{*this, agenda_};
};

}  // namespace tensim
