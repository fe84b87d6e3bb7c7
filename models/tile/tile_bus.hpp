#pragma once

#include "models/riscv/core.hpp"
#include "models/tensix/coprocessor.hpp"
#include "models/tile/config_window.hpp"
#include "models/tile/debug_registers.hpp"
#include "models/tile/mailboxes.hpp"
#include "models/tile/tile_registers.hpp"

namespace tensim {

// The memory map above L1, as each core sees it, with the mailboxes and PC buffers.
class TileBus final : public sc_core::sc_module, public riscv::CoreBusIf {
 public:
  TileBus(const sc_core::sc_module_name& name, const RiscvParameters& parameters,
          Coprocessor& tensix, TileRegisters& registers, const DebugRegisters& debug,
          sc_core::sc_vector<riscv::Core>& cores);

  riscv::BusReply load(const riscv::BusAccess& access, Cycle now) override;
  Stall store(const riscv::BusAccess& access, uint32_t value, Cycle now) override;
  Stall push(const riscv::BusAccess& access, std::span<const uint32_t> words) override;
  uint32_t read_status(CoreId core, unsigned index, Cycle now) override;
  bool can_tape(const riscv::BusAccess& access) const override;
  riscv::InstructionRam* instruction_ram(CoreId core) override;
  void list_state(ControlState& state) const;

  // What a load would give, with no effect. Empty if it would have one, or the word changes by
  // itself.
  std::optional<uint32_t> peek(CoreId core, uint32_t address, Cycle now);

  const Mailboxes& mailboxes() const { return mailboxes_; }
  const WordQueue& pc_buffer(unsigned thread) const { return pc_buffers_[thread].queue; }

  // The core whose local RAM appears at this address, if any. The host can use these addresses on
  // Wormhole too, where the cores cannot.
  riscv::Core* aliased_core(uint64_t address);
  void announce_to(NodeObserver& observer) { observer_ = &observer; }

  // What a core's soft reset does to the queues that it feeds and drains.
  void on_core_reset(CoreId core, bool held);

 private:
  enum class Region {
    registers,
    tdma,
    instruction_ram,
    local_ram_alias,
    mop_config,
    dest,
    gprs,
    push,
    pc_buffer,
    mailbox,
    config
  };

  Region region_of(const riscv::BusAccess& access) const;
  static unsigned thread_addressed(const riscv::BusAccess& access, uint32_t base);
  static RegisterStore gpr_addressed(const riscv::BusAccess& access);
  riscv::BusReply load_from_tensix(const riscv::BusAccess& access, Region region, Cycle now);
  Stall store_to_tensix(const riscv::BusAccess& access, Region region, uint32_t value, Cycle now);
  bool is_auto_synced(const riscv::BusAccess& access, Region region) const;
  // Passes `stall` on, and announces the store unless that holds it back.
  Stall announced(Stall stall, const riscv::BusAccess& access, uint32_t value) const;
  Resources resources_of(const riscv::BusAccess& access, Region region) const;
  RegisterStore register_addressed(const riscv::BusAccess& access, Region region) const;
  riscv::BusReply load_mailbox(const riscv::BusAccess& access);
  riscv::BusReply load_from_trisc_page(const riscv::BusAccess& access, Cycle now);
  Stall await_idle_trisc(unsigned thread, Cycle now);
  Stall store_to_pc_buffer_page(const riscv::BusAccess& access, uint32_t value, Cycle now);

  RiscvParameters parameters_;
  riscv::CoreTraits traits_;
  ConfigWindow config_window_;
  Coprocessor& tensix_;
  TileRegisters& registers_;
  const DebugRegisters& debug_;
  sc_core::sc_vector<riscv::Core>& cores_;
  Mailboxes mailboxes_;
  NodeObserver* observer_ = nullptr;
  struct PcBuffer {
    WordQueue queue;
    bool reader_waits = false;
  };
  std::array<PcBuffer, kThreads> pc_buffers_;
};

}  // namespace tensim
