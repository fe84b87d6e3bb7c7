#include "models/tile/ethernet_tile.hpp"

#include <fmt/format.h>

#include "models/isa/memory_map.hpp"

namespace tensim {
namespace {

constexpr std::array kCoreIds = {CoreId::brisc, CoreId::ncrisc};
// Blackhole only.
constexpr std::array<uint32_t, 2> kResetPcs = {0xFFB14000, 0xFFB14008};
constexpr uint32_t kInterruptModes = 0xFFB14020;
constexpr uint32_t kInterrupts = 5;

// Passes the addresses that mean the same in a Tensix tile.
uint32_t shared(uint32_t address) {
  if (address != map::kSoftReset &&
      (address < map::kWallClockLow || address > map::kWallClockHighLatched) &&
      (address < map::kNocRegisters || address >= map::kMopConfig)) {
    throw_not_modelled(fmt::format("address {:#x} of an Ethernet tile", address));
  }
  return address;
}

}  // namespace

EthernetTile::EthernetTile(const sc_core::sc_module_name& name, GridPoint place,
                           const ChipDescription& chip)
    : ProcessorTile(name, place, chip, ethernet_l1_bytes(chip.generation)),
      wormhole_(chip.generation == Generation::wormhole),
      load_latency_(chip.riscv.load_latency_control) {
  add_cores(std::span(kCoreIds).first(wormhole_ ? 1 : 2), chip, *this);
}

// The cores' reset bits are those of B and T0 in a Tensix tile.
void EthernetTile::on_reset(CoreId core, bool held) {
  const unsigned index = index_of(core);
  if (index >= cores_.size()) return;
  if (held) return cores_[index].enter_reset();
  // Without a reset address, a Blackhole core would idle in the vendor's firmware.
  if (wormhole_ || reset_pcs_[index] != 0) cores_[index].leave_reset(reset_pcs_[index], false);
}

uint32_t* EthernetTile::reset_pc_at(uint32_t address) {
  const auto* found = std::ranges::find(kResetPcs, address);
  return wormhole_ || found == kResetPcs.end() ? nullptr : &reset_pcs_[found - kResetPcs.begin()];
}

uint32_t EthernetTile::read_register(uint32_t address, Cycle now) {
  const uint32_t* reset_pc = reset_pc_at(address);
  return reset_pc != nullptr ? *reset_pc : registers_.read_register(shared(address), now);
}

void EthernetTile::write_register(uint32_t address, uint32_t value) {
  const bool turns_interrupt_off =
      !wormhole_ && address - kInterruptModes < 4 * kInterrupts && value == 0;
  if (uint32_t* reset_pc = reset_pc_at(address)) {
    *reset_pc = value;
  } else if (!turns_interrupt_off) {
    registers_.write_register(shared(address), value);
  }
}

riscv::BusReply EthernetTile::load(const riscv::BusAccess& access, Cycle now) {
  const uint32_t address = access.address & ~3U;
  const uint32_t word = read_register(address, now);
  Watchpoint* stable_until =
      reset_pc_at(address) == nullptr ? registers_.watchpoint(address) : nullptr;
  return {{}, word, load_latency_, stable_until};
}

Stall EthernetTile::store(const riscv::BusAccess& access, uint32_t value, Cycle /*now*/) {
  if (access.bytes != 4)
    throw_undefined(fmt::format("a store of less than a word to address {:#x}", access.address));
  if (listener_ != nullptr) listener_->on(event::CoreStore{access, value, 0});
  write_register(access.address, value);
  return {};
}

}  // namespace tensim
