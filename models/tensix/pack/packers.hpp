#pragma once

#include <memory>

#include "models/chip/chip_description.hpp"
#include "models/memory/l1_memory.hpp"
#include "models/tensix/dest/dest.hpp"
#include "models/tensix/l1_arbiter.hpp"
#include "models/tensix/pack/sideband.hpp"
#include "models/tensix/register_bus.hpp"

namespace tensim {

class PackersIf : public ExecutionUnitIf {
 public:
  // Like drained(), for one of Wormhole's four.
  virtual Stall packer_drained(unsigned index, unsigned thread) = 0;
};

// What takes rows from DEST to L1: one packer on Blackhole, and four on Wormhole.
class Packers : public Stepper, public sc_core::sc_module, public PackersIf {
 public:
  ConfigPort config{"config"};
  AdcPort adcs{"adcs"};
  DestPort dest{"dest"};
  L1Port l1{"l1"};
  sc_core::sc_port<RegisterBusIf, 1, sc_core::SC_ZERO_OR_MORE_BOUND> registers{"registers"};

  virtual Cycle busy_cycles() const = 0;
  // It holds no data, and its next instruction will start an output tile.
  virtual bool is_between_tiles() const = 0;
  virtual void list_state(ControlState& state) = 0;
  virtual PackerSideband* sideband() { return nullptr; }

 protected:
  explicit Packers(const sc_core::sc_module_name& name) : sc_module(name) {}

  // For new work, which can start in cycle `due` if nothing is ahead of it.
  void expect_work(Cycle due, bool is_next) {
    if (observer_ != nullptr) {
      wake();  // To say what it waits for.
    } else if (is_next) {
      wake_at(due);
    }
  }

  // At the end of each step, with the oldest instruction that it has.
  void announce_state(const Instruction* oldest, bool refused_by_dest, bool held_by_l1) {
    const StallReason waiting = refused_by_dest ? StallReason::dest_half
                                : held_by_l1    ? StallReason::l1_contention
                                                : StallReason::latency;
    announce_activity(observer_, Part::packer, 0, oldest != nullptr ? waiting : StallReason::idle,
                      oldest);
  }
};

std::unique_ptr<Packers> make_packers(const char* name, const ChipDescription& chip,
                                      L1Arbiter& arbiter);

}  // namespace tensim
