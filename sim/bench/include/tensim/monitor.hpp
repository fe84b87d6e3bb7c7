// Analysis ports and signals for one tile, or for a Backend. docs/benches.md is the reference.
#pragma once

#include <memory>
#include <systemc>
#include <tensim/transactions.hpp>
#include <tlm>

namespace tensim::bench {

class Backend;
class Chip;
class Tile;

// A unit is silent on the ports for what it never touches.
class UnitMonitor : public sc_core::sc_module {
 public:
  tlm::tlm_analysis_port<InstructionTransaction> instructions{"instructions"};
  tlm::tlm_analysis_port<L1Transaction> l1{"l1"};
  tlm::tlm_analysis_port<SrcTransaction> src{"src"};
  tlm::tlm_analysis_port<DestTransaction> dest{"dest"};
  tlm::tlm_analysis_port<LRegTransaction> lregs{"lregs"};

  sc_core::sc_signal<bool> busy{"busy"};
  sc_core::sc_signal<uint32_t> instruction{"instruction"};  // The last to issue.

  explicit UnitMonitor(const sc_core::sc_module_name& name) : sc_module(name) {}
};

// Construct it during elaboration. It changes no data and no timing.
class Monitor : public sc_core::sc_module {
 public:
  UnitMonitor unpacker0{"unpacker0"};
  UnitMonitor unpacker1{"unpacker1"};
  UnitMonitor matrix{"matrix"};
  UnitMonitor vector{"vector"};
  UnitMonitor packer{"packer"};
  // Everybody's, in the order in which they happen.
  tlm::tlm_analysis_port<InstructionTransaction> instructions{"instructions"};
  tlm::tlm_analysis_port<DestTransaction> dest{"dest"};

  // In the order of Core.
  sc_core::sc_vector<sc_core::sc_signal<bool>> running{"running", 5};
  sc_core::sc_vector<sc_core::sc_signal<uint32_t>> pc{"pc", 5};
  sc_core::sc_vector<sc_core::sc_signal<uint32_t>> semaphores{"semaphore", 8};
  // A bit for each bank that the matrix unit owns.
  sc_core::sc_signal<uint32_t> srca_valid{"srca_valid"};
  sc_core::sc_signal<uint32_t> srcb_valid{"srcb_valid"};
  sc_core::sc_signal<bool> remap{"remap"};
  sc_core::sc_signal<bool> swizzle{"swizzle"};

  Monitor(const sc_core::sc_module_name& name, Tile& tile);
  Monitor(const sc_core::sc_module_name& name, Chip& chip, Place place);
  Monitor(const sc_core::sc_module_name& name, Backend& backend);
  ~Monitor() override;

  // Every signal, under its full name.
  void trace(sc_core::sc_trace_file* file) const override;

 private:
  std::shared_ptr<Monitor*> self_ = std::make_shared<Monitor*>(this);  // Null once it is gone.
};

}  // namespace tensim::bench
