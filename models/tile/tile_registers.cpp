#include "models/tile/tile_registers.hpp"

#include <fmt/format.h>

#include <utility>

#include "models/common/bits.hpp"
#include "models/isa/memory_map.hpp"

namespace tensim {
namespace {

constexpr uint32_t kAllCoresInReset = map::kSoftResetBit[0] | map::kSoftResetBit[1] |
                                      map::kSoftResetBit[2] | map::kSoftResetBit[3] |
                                      map::kSoftResetBit[4];
constexpr uint32_t kSoftResetBitsWithEffect = 0xFFFFFF;
// Clock gating saves power and changes nothing else.
constexpr uint32_t kTdmaClockGating = map::kTdmaRegisters + 0x24;
constexpr uint32_t kDestClockGating = map::kControlRegisters + 0x240;

bool within(uint32_t address, uint32_t first, uint32_t end) {
  return first <= address && address < end;
}

bool is_wall_clock(uint32_t address) {
  return within(address, map::kWallClockLow, map::kWallClockHighLatched + 4);
}

void check_is_storage(uint32_t address) {
  if (address == map::kSoftReset || address == map::kFeatureDisable ||
      address == kTdmaClockGating || address == kDestClockGating ||
      within(address, map::kKeepAcrossReset, map::kNcriscResetPcOverride + 4) ||
      within(address, map::kStreamRegisters, map::kMopConfig)) {
    return;
  }
  const auto refuse = [address](uint32_t first, uint32_t end, const char* device) {
    if (within(address, first, end))
      throw_not_modelled(fmt::format("the {} register at {:#x}", device, address));
  };
  refuse(map::kTdmaRegisters, map::kControlRegisters, "TDMA");
  refuse(map::kControlRegisters, map::kInterruptController, "debug");
  refuse(map::kInterruptController, map::kLocalRamAliases, "interrupt controller");
  refuse(map::kNocRegisters, map::kStreamRegisters, "NoC");
  throw_undefined(fmt::format("nothing answers at address {:#x}", address));
}

}  // namespace

TileRegisters::TileRegisters(const sc_core::sc_module_name& name, ResetHandler on_reset)
    : sc_module(name),
      on_reset_(std::move(on_reset)),
      storage_{{map::kSoftReset, kAllCoresInReset}} {}

uint32_t TileRegisters::stored(uint32_t address) const {
  const auto found = storage_.find(address);
  return found == storage_.end() ? 0 : found->second;
}

uint32_t TileRegisters::read_register(uint32_t address, Cycle now) {
  switch (address) {
    case map::kWallClockLow: latched_clock_high_ = now >> 32; return static_cast<uint32_t>(now);
    case map::kWallClockHighLive: return now >> 32;
    case map::kWallClockHighLatched: return latched_clock_high_;
    default: check_is_storage(address); return stored(address);
  }
}

void TileRegisters::write_register(uint32_t address, uint32_t value) {
  if (is_wall_clock(address)) return;
  check_is_storage(address);
  if (address == map::kFeatureDisable && value != 0) throw_not_modelled("DBG_FEATURE_DISABLE");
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

uint32_t TileRegisters::reset_pc(CoreId core) const {
  if (core == CoreId::ncrisc && bit(stored(map::kNcriscResetPcOverride), 0))
    return stored(map::kNcriscResetPc);
  if (is_trisc(core) && bit(stored(map::kTriscResetPcOverride), thread_of(core))) {
    return stored(map::kTriscResetPc + 4 * thread_of(core));
  }
  return map::kDefaultResetPc[index_of(core)];
}

bool TileRegisters::keeps_local_ram(CoreId core) const {
  return (stored(map::kKeepAcrossReset) & map::kKeepLocalRamBit[index_of(core)]) != 0;
}

Watchpoint* TileRegisters::watchpoint(uint32_t address) {
  return is_wall_clock(address) ? nullptr : &watchpoint_;
}

}  // namespace tensim
