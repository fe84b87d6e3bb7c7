#pragma once

#include "models/chip/node.hpp"
#include "models/noc/niu.hpp"
#include "models/noc/stream_registers.hpp"
#include "models/riscv/core.hpp"
#include "models/tile/tile_registers.hpp"

namespace tensim {

// What Tensix and Ethernet tiles share: L1, RISC-V cores, registers and two NoC interface units.
// The interface units act first in a cycle, and the cores last.
class ProcessorTile : public sc_core::sc_module, public Node, private Watcher {
 public:
  sc_core::sc_port<NetworkIf, 1, sc_core::SC_ZERO_OR_MORE_BOUND> network{"network"};

  GridPoint place() const { return place_; }
  L1Memory& l1() { return l1_; }
  const Niu& niu(unsigned noc) const { return nius_[noc]; }

  void step_every_part() final;
  void run_due_parts(Cycle end) final;
  void interrupt_on_write(uint32_t address) final { l1_.watch(address, *this); }
  bool is_off_network() const final;
  void expect(Arrival arrival) final;

  // L1, local RAM through its alias, and whole registers.
  void write(uint64_t address, std::span<const uint8_t> bytes) final;
  void read(uint64_t address, std::span<uint8_t> bytes) final;

 protected:
  ProcessorTile(const sc_core::sc_module_name& name, GridPoint place, const ChipDescription& chip,
                uint32_t l1_bytes);

  // Call this once every other part has joined the agenda.
  void add_cores(std::span<const CoreId> ids, const ChipDescription& chip, riscv::CoreBusIf& bus);

  // Takes back the cores that have used an interface unit ahead of time.
  void recall_loans();

  // A bit of the soft reset register has changed.
  virtual void on_reset(CoreId core, bool held) = 0;
  // Agenda::run_due(), for a window that is long enough for more to be made of it.
  virtual void run_long_window(Cycle end) { agenda_.run_due(end); }
  // What lies above L1, from outside the tile.
  virtual riscv::Core* aliased_core(uint64_t /*address*/) { return nullptr; }
  virtual RegisterBusIf& outer_registers() { return registers_; }

  L1Memory l1_;
  TileRegisters registers_;
  sc_core::sc_vector<riscv::Core> cores_;
  riscv::SharedByCores shared_by_cores_;

 private:
  void before_change() final { agenda_.interrupt(); }
  template <typename Work>
  void run_parts(Work work);

  GridPoint place_;
  Generation chip_;
  sc_core::sc_vector<Niu> nius_;
  StreamRegisters streams_;
};

}  // namespace tensim
