#pragma once

#include <span>
#include <systemc>

#include "models/common/fault.hpp"
#include "models/common/stall.hpp"
#include "models/observe/observer.hpp"
#include "models/riscv/bus_access.hpp"
#include "models/riscv/instruction_ram.hpp"

namespace tensim::riscv {

struct BusReply {
  Stall stall;
  uint32_t word = 0;  // The aligned word around the address.
  uint32_t latency = 0;
  // Set if the load has no effect and gives the same word until this watchpoint fires.
  Watchpoint* stable_until = nullptr;
  bool auto_synced = false;
};

class CoreBusIf : public virtual sc_core::sc_interface {
 public:
  virtual BusReply load(const BusAccess& access, Cycle now) = 0;
  virtual Stall store(const BusAccess& access, uint32_t value, Cycle now) = 0;
  // Inline Tensix words, more than one if fused. They enter the FIFO together or not at all.
  virtual Stall push(const BusAccess& /*access*/, std::span<const uint32_t> /*words*/) {
    throw_undefined("this tile has no coprocessor to push an instruction to");
  }
  // One of the CSRs that show the coprocessor and the streams, counted from tt_cfg_qstatus.
  virtual uint32_t read_status(CoreId /*core*/, unsigned /*index*/, Cycle /*now*/) {
    throw_not_modelled("the status CSRs of a tile without a coprocessor");
  }
  // Whether the target is wholly in the tile's ControlState.
  virtual bool can_tape(const BusAccess& /*access*/) const { return false; }
  // Null for a core that has none.
  virtual InstructionRam* instruction_ram(CoreId core) = 0;
};

}  // namespace tensim::riscv
