#pragma once

#include "models/tile/debug_bus.hpp"

namespace tensim {

// The registers through which dprint and debuggers read a Tensix tile's configuration, DEST and
// debug bus. What they show changes without notice, so they have no watchpoint.
class DebugRegisters final : public sc_core::sc_module, public RegisterBusIf {
 public:
  static bool holds(uint32_t address);

  DebugRegisters(const sc_core::sc_module_name& name, Coprocessor& tensix,
                 sc_core::sc_vector<riscv::Core>& cores)
      : sc_module(name), tensix_(tensix), cores_(cores) {}

  uint32_t read_register(uint32_t address, Cycle now) override;
  void write_register(uint32_t address, uint32_t value) override;

  // Throws Fault for what only a reader from outside the cores may see.
  void check_load_by_core(uint32_t address) const;

 private:
  uint32_t config_word(uint32_t index) const;
  uint32_t dest_word() const;

  Coprocessor& tensix_;
  sc_core::sc_vector<riscv::Core>& cores_;
  uint32_t bus_control_ = 0;
  uint32_t config_index_ = 0;
  uint32_t config_data_ = 0;
  uint32_t array_enable_ = 0;
  uint32_t array_command_ = 0;
};

}  // namespace tensim
