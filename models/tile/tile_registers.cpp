#include "models/tile/tile_registers.hpp"

#include <fmt/format.h>

#include <utility>

#include "models/common/bits.hpp"
#include "models/isa/memory_map.hpp"
#include "models/tile/debug_registers.hpp"

namespace tensim {
namespace {

constexpr uint32_t kAllCoresInReset = map::kSoftResetBit[0] | map::kSoftResetBit[1] |
                                      map::kSoftResetBit[2] | map::kSoftResetBit[3] |
                                      map::kSoftResetBit[4];
constexpr uint32_t kSoftResetBitsWithEffect = 0xFFFFFF;
// Clock gating saves power and changes nothing else.
constexpr uint32_t kDestClockGating = map::kControlRegisters + 0x240;

bool within(uint32_t address, uint32_t first, uint32_t end) {
  return first <= address && address < end;
}

bool is_wall_clock(uint32_t address) {
  return within(address, map::kWallClockLow, map::kWallClockHighLatched + 4);
}

bool is_tdma(uint32_t address) {
  return within(address, map::kTdmaRegisters, map::kControlRegisters);
}

}  // namespace

void TileRegisters::check_is_storage(uint32_t address) const {
  if (address == map::kSoftReset || address == map::kFeatureDisable ||
      (!is_wormhole() && within(address, map::kKeepAcrossReset, kDestClockGating + 4))) {
    return;
  }
  const auto refuse = [address](uint32_t first, uint32_t end, const char* device) {
    if (within(address, first, end))
      throw_not_modelled(fmt::format("the {} register at {:#x}", device, address));
  };
  refuse(map::kControlRegisters, map::kInterruptController, "debug");
  refuse(map::kInterruptController, map::kLocalRamAliases, "interrupt controller");
  throw_undefined(fmt::format("nothing answers at address {:#x}", address));
}

TileRegisters::TileRegisters(const sc_core::sc_module_name& name, ResetHandler on_reset)
    : sc_module(name),
      on_reset_(std::move(on_reset)),
      storage_{{map::kSoftReset, kAllCoresInReset}} {}

// Null for any other address.
WatchedRegistersIf* TileRegisters::noc_device_at(uint32_t address) {
  if (!within(address, map::kNocRegisters, map::kMopConfig)) return nullptr;
  if (address >= map::kStreamRegisters) return streams[0];
  return nius[bit(address, 16) ? 1 : 0];
}

uint32_t TileRegisters::stored(uint32_t address) const {
  const auto found = storage_.find(address);
  return found == storage_.end() ? 0 : found->second;
}

uint32_t TileRegisters::read_register(uint32_t address, Cycle now) {
  if (auto* device = noc_device_at(address)) return device->read_register(address, now);
  if (is_tdma(address)) return tdma->read_register(address, now);
  if (DebugRegisters::holds(address)) return debug->read_register(address, now);
  switch (address) {
    case map::kWallClockLow: latched_clock_high_ = now >> 32; return static_cast<uint32_t>(now);
    case map::kWallClockHighLive: return now >> 32;
    case map::kWallClockHighLatched: return latched_clock_high_;
    default: check_is_storage(address); return stored(address);
  }
}

void TileRegisters::write_register(uint32_t address, uint32_t value) {
  if (auto* device = noc_device_at(address)) return device->write_register(address, value);
  if (is_tdma(address)) return tdma->write_register(address, value);
  if (DebugRegisters::holds(address)) return debug->write_register(address, value);
  if (is_wall_clock(address)) return;
  check_is_storage(address);
  if (address == map::kFeatureDisable) config->set_feature_disable(value);
  if (address == map::kSoftReset && (value & kSoftResetBitsWithEffect & ~kAllCoresInReset) != 0) {
    throw_not_modelled("soft reset of anything but the RISC-V cores");
  }
  watchpoint_.notify();
  const uint32_t changed = std::exchange(storage_[address], value) ^ value;
  for (unsigned core = 0; address == map::kSoftReset && core < kCores; ++core) {
    const uint32_t mask = map::kSoftResetBit[core];
    if ((changed & mask) != 0) on_reset_(static_cast<CoreId>(core), (value & mask) != 0);
  }
}

// Wormhole keeps these addresses in the Tensix configuration, and Blackhole in registers here.
uint32_t TileRegisters::reset_pc(CoreId core) const {
  const auto setting = [this](cfg::Name field, uint32_t address, unsigned index = 0) {
    return is_wormhole() ? config->state().get(0, field, index) : stored(address + 4 * index);
  };
  const uint32_t ncrisc_override =
      setting(cfg::NCRISC_RESET_PC_OVERRIDE_Reset_PC_Override_en, map::kNcriscResetPcOverride);
  const uint32_t trisc_overrides =
      setting(cfg::TRISC_RESET_PC_OVERRIDE_Reset_PC_Override_en, map::kTriscResetPcOverride);
  if (core == CoreId::ncrisc && bit(ncrisc_override, 0))
    return setting(cfg::NCRISC_RESET_PC_PC, map::kNcriscResetPc);
  if (is_trisc(core) && bit(trisc_overrides, thread_of(core)))
    return setting(cfg::TRISC_RESET_PC_SEC0_PC, map::kTriscResetPc, thread_of(core));
  return map::kDefaultResetPc[index_of(core)];
}

bool TileRegisters::keeps_local_ram(CoreId core) const {
  return is_wormhole() ||
         (stored(map::kKeepAcrossReset) & map::kKeepLocalRamBit[index_of(core)]) != 0;
}

Watchpoint* TileRegisters::watchpoint(uint32_t address) {
  if (auto* device = noc_device_at(address)) return device->watchpoint(address);
  const bool changes = is_wall_clock(address) || is_tdma(address) || DebugRegisters::holds(address);
  return changes ? nullptr : &watchpoint_;
}

}  // namespace tensim
