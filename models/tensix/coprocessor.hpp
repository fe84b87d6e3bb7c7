#pragma once

#include "models/tensix/frontend/tensix_thread.hpp"
#include "models/tensix/math/matrix_unit.hpp"
#include "models/tensix/mover/mover.hpp"
#include "models/tensix/pack/packers.hpp"
#include "models/tensix/scalar/scalar_unit.hpp"
#include "models/tensix/sfpu/sfpu.hpp"
#include "models/tensix/unpack/unpacker.hpp"

namespace tensim {

// The Tensix coprocessor: three threads, the units that they share, and the wiring between them.
class Coprocessor final : public sc_core::sc_module {
 public:
  sc_core::sc_port<L1If> l1{"l1"};
  sc_core::sc_port<RegisterBusIf> registers{"registers"};

  Coprocessor(const sc_core::sc_module_name& name, const ChipDescription& chip);

  // Units go first, so that work which finishes in a cycle frees a thread in the same cycle.
  void join(Agenda& agenda);
  void report_activity(std::vector<UnitActivity>& activity) const;
  void report_waits(Cycle now, std::vector<Wait>& waits) const;
  // No data is between two registers or memories, so a taped turn could start.
  bool is_at_pause() const;
  void list_state(ControlState& state);
  // A quick digest of that state, which tells most cycles of a loop apart. Empty unless at a pause.
  std::optional<uint64_t> outline() const;

  ConfigRegisters config;
  Gprs gprs{"gprs"};
  SrcRegisters srca{"srca", SrcRegisters::Which::a};
  SrcRegisters srcb{"srcb", SrcRegisters::Which::b};
  Dest dest{"dest"};
  MiscUnit misc_unit{"misc_unit"};
  SyncUnit sync_unit{"sync_unit"};
  ConfigUnit config_unit;
  ScalarUnit scalar_unit;
  L1Arbiter l1_arbiter;
  UnpackerPorts unpacker_ports;
  sc_core::sc_vector<Unpacker> unpackers;
  MatrixUnit matrix_unit;
  Sfpu sfpu;
  std::unique_ptr<Packers> packers;
  Mover mover;
  sc_core::sc_vector<TensixThread> threads;
};

}  // namespace tensim
