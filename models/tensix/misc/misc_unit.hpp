#pragma once

#include "models/tensix/config/config_registers.hpp"
#include "models/tensix/counter.hpp"
#include "models/tensix/execution_unit.hpp"
#include "models/tensix/math/src_registers.hpp"

namespace tensim {

struct AddressChannel {
  Counter<18> x;
  Counter<13> y;
  Counter<8> z;
  Counter<8> w;
};

// One thread's ADCs for one unit. Channel 0 addresses the input and channel 1 the output, except
// that channel 1's X is the last input column.
struct AddressCounters {
  std::array<AddressChannel, 2> channel;
  uint32_t src_row = 0;  // Unpackers only: added to the output row.
};

enum class AdcUser : uint8_t { unpacker0, unpacker1, packer };

class AdcStorage {
 public:
  AddressCounters& counters(unsigned thread, AdcUser user) {
    return counters_[thread][static_cast<unsigned>(user)];
  }
  const AddressCounters& counters(unsigned thread, AdcUser user) const {
    return counters_[thread][static_cast<unsigned>(user)];
  }

 protected:
  std::array<std::array<AddressCounters, 3>, kThreads> counters_;
};

class AddressCountersIf : public virtual sc_core::sc_interface {
 public:
  virtual AdcStorage& storage() = 0;
};
using AdcPort = DirectPort<AddressCountersIf, &AddressCountersIf::storage>;

// Holds the ADCs and executes the instructions that set them, SETDVALID and NOP. Each takes one
// cycle, and the threads do not contend.
class MiscUnit final : public sc_core::sc_module,
                       public ExecutionUnitIf,
                       public AddressCountersIf,
                       public AdcStorage {
 public:
  sc_core::sc_port<ConfigIf> config{"config"};
  SrcPort srca{"srca"};
  SrcPort srcb{"srcb"};

  explicit MiscUnit(const sc_core::sc_module_name& name) : sc_module(name) {}

  Admission try_issue(const Instruction& instruction, Cycle now) override;
  Stall drained(unsigned /*thread*/, Cycle /*now*/) override { return {}; }
  AdcStorage& storage() override { return *this; }
  void list_state(ControlState& state) const;

 private:
  void hand_over_banks(const Instruction& instruction);
};

// Where an unpacker's row offset returns to when a bank is handed over.
uint32_t first_src_row(const ConfigState& config, unsigned thread, unsigned unpacker);

}  // namespace tensim
