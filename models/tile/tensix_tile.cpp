#include "models/tile/tensix_tile.hpp"

#include "models/steady/control_state.hpp"

namespace tensim {

TensixTile::TensixTile(const sc_core::sc_module_name& name, GridPoint place,
                       const ChipDescription& chip)
    : ProcessorTile(name, place, chip, chip.l1_bytes),
      tensix_("tensix", chip),
      debug_("debug", tensix_, cores_),
      bus_("bus", chip.riscv, tensix_, registers_, debug_, cores_) {
  registers_.config(tensix_.config);
  registers_.tdma(tensix_.mover);
  registers_.debug(debug_);
  tensix_.l1(l1_);
  tensix_.registers(registers_);
  tensix_.join(agenda_);
  tensix_.config.on_core_control = std::bind_front(&TensixTile::on_core_control, this);
  add_cores(
      std::array{CoreId::brisc, CoreId::trisc0, CoreId::trisc1, CoreId::trisc2, CoreId::ncrisc},
      chip, bus_);
}

void TensixTile::announce_to(NodeObserver& observer) {
  ProcessorTile::announce_to(observer);
  bus_.announce_to(observer);
  tensix_.config.log_reads();
  tensix_.sync_unit.observer = tensix_.srca.observer = tensix_.srcb.observer = &observer;
}

void TensixTile::on_reset(CoreId core, bool held) {
  if (held) {
    cores_[index_of(core)].enter_reset();
  } else {
    cores_[index_of(core)].leave_reset(registers_.reset_pc(core),
                                       !registers_.keeps_local_ram(core));
  }
  bus_.on_core_reset(core, held);
}

// Both controls have a bit for each core, in the order of CoreId.
void TensixTile::on_core_control(uint32_t word, uint32_t ones) {
  const ConfigState& config = tensix_.config.state();
  const bool invalidates = word == cfg::RISCV_IC_INVALIDATE_InvalidateAll.on(config.chip).word;
  const uint32_t unpredicted = config.get(0, cfg::DISABLE_RISC_BP_Disable_main) |
                               config.get(0, cfg::DISABLE_RISC_BP_Disable_trisc) << 1 |
                               config.get(0, cfg::DISABLE_RISC_BP_Disable_ncrisc) << 4;
  for (unsigned index = 0; index < kCores; ++index) {
    if (invalidates && bit(ones, index)) cores_[index].invalidate_instruction_cache();
    cores_[index].allow_branch_prediction(!bit(unpredicted, index));
  }
}

ControlState TensixTile::control_state() {
  ControlState state(now());
  recall_loans();
  state.require(is_off_network());
  for (riscv::Core& core : cores_) core.list_state(state);
  shared_by_cores_.store_ports.list_state(state);
  l1_.list_state(state);
  bus_.list_state(state);
  tensix_.list_state(state);
  return state;
}

void TensixTile::start_taping(Tape& tape) {
  for (riscv::Core& core : cores_) core.clear_trace();
  for (Unpacker& unpacker : tensix_.unpackers) unpacker.stop_streaming();
  agenda_.tape_on(&tape);
}

void TensixTile::stop_taping() {
  tensix_.sfpu.tape_end_of_turn();
  agenda_.tape_on(nullptr);
}

bool TensixTile::retrace_cores() {
  for (unsigned index = 0; index < kCores; ++index) {
    if (cores_[index].retrace()) continue;
    for (unsigned undone = 0; undone <= index; ++undone) cores_[undone].undo_retrace();
    return false;
  }
  return true;
}

std::vector<UnitActivity> TensixTile::activity() {
  std::vector<UnitActivity> activity;
  for (riscv::Core& core : cores_) {
    core.settle();
    activity.push_back({core.basename(), core.busy_cycles()});
  }
  tensix_.report_activity(activity);
  return activity;
}

std::optional<CoreRegisters> TensixTile::registers_of(CoreId core) {
  cores_[index_of(core)].settle();
  return cores_[index_of(core)].registers();
}

std::vector<Wait> TensixTile::waits() {
  std::vector<Wait> waits;
  for (riscv::Core& core : cores_) {
    core.settle();
    if (std::optional<Wait> wait = core.wait(now())) waits.push_back(std::move(*wait));
  }
  tensix_.report_waits(now(), waits);
  for (Wait& wait : waits) wait.site.tile = place();
  return waits;
}

}  // namespace tensim
