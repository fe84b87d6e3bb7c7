#pragma once

#include "models/tile/processor_tile.hpp"

namespace tensim {

// An Ethernet tile with no link and none of the vendor's firmware: its cores run what the host
// loads. They stand in the places of cores B and, on Blackhole, NC.
class EthernetTile final : public ProcessorTile, private riscv::CoreBusIf, private RegisterBusIf {
 public:
  EthernetTile(const sc_core::sc_module_name& name, GridPoint place, const ChipDescription& chip);

 private:
  void on_reset(CoreId core, bool held) override;
  RegisterBusIf& outer_registers() override { return *this; }

  riscv::BusReply load(const riscv::BusAccess& access, Cycle now) override;
  Stall store(const riscv::BusAccess& access, uint32_t value, Cycle now) override;
  riscv::InstructionRam* instruction_ram(CoreId /*core*/) override { return nullptr; }
  uint32_t read_register(uint32_t address, Cycle now) override;
  void write_register(uint32_t address, uint32_t value) override;

  uint32_t* reset_pc_at(uint32_t address);

  bool wormhole_;
  uint32_t load_latency_;
  std::array<uint32_t, 2> reset_pcs_{};
};

}  // namespace tensim
