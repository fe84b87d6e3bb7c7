#pragma once

#include <functional>
#include <unordered_map>

#include "models/common/fault.hpp"
#include "models/common/watchpoint.hpp"
#include "models/noc/watched_registers.hpp"
#include "models/tensix/config/config_registers.hpp"
#include "models/tensix/register_bus.hpp"

namespace tensim {

// The registers that the cores, the scalar unit and the host all reach: soft reset and reset
// addresses and the wall clock, and the way to those of the mover, the NoC and debuggers.
class TileRegisters final : public sc_core::sc_module, public RegisterBusIf {
 public:
  // An Ethernet tile has none of the first three, and keeps their addresses away.
  sc_core::sc_port<ConfigIf, 1, sc_core::SC_ZERO_OR_MORE_BOUND> config{"config"};
  sc_core::sc_port<RegisterBusIf, 1, sc_core::SC_ZERO_OR_MORE_BOUND> tdma{"tdma"};
  sc_core::sc_port<RegisterBusIf, 1, sc_core::SC_ZERO_OR_MORE_BOUND> debug{"debug"};
  sc_core::sc_port<WatchedRegistersIf, 2> nius{"nius"};
  sc_core::sc_port<WatchedRegistersIf> streams{"streams"};

  using ResetHandler = std::function<void(CoreId core, bool held)>;

  TileRegisters(const sc_core::sc_module_name& name, ResetHandler on_reset);

  uint32_t read_register(uint32_t address, Cycle now) override;
  void write_register(uint32_t address, uint32_t value) override;

  uint32_t reset_pc(CoreId core) const;
  bool keeps_local_ram(CoreId core) const;
  // Null for a register that changes by itself.
  Watchpoint* watchpoint(uint32_t address);

 private:
  bool is_wormhole() const { return config->state().chip == Generation::wormhole; }
  WatchedRegistersIf* noc_device_at(uint32_t address);
  void check_is_storage(uint32_t address) const;
  uint32_t stored(uint32_t address) const;

  ResetHandler on_reset_;
  std::unordered_map<uint32_t, uint32_t> storage_;
  uint32_t latched_clock_high_ = 0;
  Watchpoint watchpoint_;
};

}  // namespace tensim
