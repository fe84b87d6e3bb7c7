#pragma once

#include <optional>
#include <vector>

#include "models/chip/chip_description.hpp"
#include "models/memory/l1_memory.hpp"
#include "models/riscv/instruction_ram.hpp"
#include "models/tensix/config/config_registers.hpp"
#include "models/tensix/execution_unit.hpp"
#include "models/tensix/pack/sideband.hpp"
#include "models/tensix/register_bus.hpp"

namespace tensim {

// Copies or clears memory in units of 16 bytes, one transfer at a time. XMOV starts a transfer
// directly; the cores queue commands through the TDMA registers (tdma_registers.cpp).
class Mover final : public Stepper,
                    public sc_core::sc_module,
                    public ExecutionUnitIf,
                    public RegisterBusIf {
 public:
  sc_core::sc_port<ConfigIf> config{"config"};
  L1Port l1{"l1"};
  PackerSideband::Port sideband{"sideband"};
  riscv::InstructionRam instruction_ram;

  Mover(const sc_core::sc_module_name& name, const MoverParameters& parameters);

  Admission try_issue(const Instruction& instruction, Cycle now) override;
  // Stalls while there is work from anyone.
  Stall drained(unsigned thread, Cycle now) override;
  Cycle step(Cycle now) override;

  // The TDMA registers as a core sees them. A command waits for room in the queue.
  uint32_t read_for(CoreId core, uint32_t address) const;
  Stall try_write_for(CoreId core, uint32_t address, uint32_t value);
  // Null for the packers' registers, which change unannounced.
  Watchpoint* watchpoint(uint32_t address);
  // For the host and the scalar unit, which cannot be kept waiting.
  uint32_t read_register(uint32_t address, Cycle now) override;
  void write_register(uint32_t address, uint32_t value) override;

 private:
  static constexpr uint32_t kUnitBytes = 16;

  struct Transfer {
    enum class Target : uint8_t { l1, config, instruction_ram, nowhere };
    Target target;
    uint32_t destination;            // In bytes from the start of the target.
    std::optional<uint32_t> source;  // In L1. Without one, zeros are written.
    uint32_t units;
  };
  struct Command {
    bool has_parameters = false;
    bool waits_for_transfer = false;
    std::optional<Transfer> transfer = {};
    uint32_t l1_address = 0;
    uint64_t l1_value = 0;
    uint32_t l1_bytes = 0;
  };

  // Addresses count units. Throws Fault for a transfer that leaves its memories.
  Transfer plan(uint32_t destination, uint32_t source, uint32_t units, uint32_t direction) const;
  void start(const Transfer& transfer, Cycle now);
  Cycle next_unit_at() const;
  void move_unit();
  void run_command(Cycle now);
  void announce_change();

  Command decode_command(CoreId core, uint32_t word) const;
  void write_for(CoreId core, uint32_t address, uint32_t value);
  uint32_t status() const;
  unsigned commands_with_parameters() const;

  MoverParameters parameters_;
  std::optional<Transfer> transfer_;
  uint32_t units_moved_ = 0;
  Cycle first_unit_at_ = 0;
  std::vector<Command> commands_;
  std::array<uint32_t, 4> command_parameters_{};
  std::array<uint32_t, kCores> source_bases_{};
  uint32_t clock_gating_ = 0;
  uint32_t clock_gating_hysteresis_ = 0;
  WaitList changed_;
  Watchpoint watchpoint_;
};

}  // namespace tensim
