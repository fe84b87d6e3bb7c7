#include "models/tile/debug_registers.hpp"

#include <fmt/format.h>

#include "models/isa/memory_map.hpp"
#include "models/tile/config_window.hpp"

namespace tensim {
namespace {

constexpr uint32_t kBusControl = map::kControlRegisters + 0x54;
constexpr uint32_t kConfigIndex = map::kControlRegisters + 0x58;
constexpr uint32_t kBusData = map::kControlRegisters + 0x5C;
constexpr uint32_t kArrayEnable = map::kControlRegisters + 0x60;
constexpr uint32_t kArrayCommand = map::kControlRegisters + 0x64;
constexpr uint32_t kArrayData = map::kControlRegisters + 0x6C;
constexpr uint32_t kConfigData = map::kControlRegisters + 0x78;

constexpr uint32_t kDestArray = 2;

}  // namespace

bool DebugRegisters::holds(uint32_t address) {
  return (address >= kBusControl && address <= kArrayCommand) || address == kArrayData ||
         address == kConfigData;
}

uint32_t DebugRegisters::read_register(uint32_t address, Cycle /*now*/) {
  switch (address) {
    case kBusControl: return bus_control_;
    case kBusData: return DebugBusSelection(bus_control_).read(tensix_, cores_);
    case kConfigIndex: return config_index_;
    case kConfigData: return config_data_;
    case kArrayEnable: return array_enable_;
    case kArrayCommand: return array_command_;
    default: return dest_word();
  }
}

void DebugRegisters::write_register(uint32_t address, uint32_t value) {
  switch (address) {
    case kBusControl: bus_control_ = value; break;
    case kConfigIndex:
      config_data_ = config_word(bits(value, 0, 11));
      config_index_ = value;
      break;
    case kArrayEnable: array_enable_ = value; break;
    case kArrayCommand: array_command_ = value; break;
    default: break;  // Software stores to a data register to order the load that follows.
  }
}

// In mid-cycle a parked core lags behind a running one, so the schedulers would disagree.
void DebugRegisters::check_load_by_core(uint32_t address) const {
  if (address == kBusData && DebugBusSelection(bus_control_).core_with_pc())
    throw_not_modelled("a core's load of a PC from the debug bus");
}

uint32_t DebugRegisters::config_word(uint32_t index) const {
  const ConfigState& state = tensix_.config.state();
  const ConfigWindow window(state.chip);
  if (4 * index >= window.bytes())
    throw_not_modelled(fmt::format("a debug read of configuration word {}", index));
  return ConfigWindow::read(state, window.place_of(4 * index));
}

// Two datums of a storage row: software applies DEST's mapping itself.
uint32_t DebugRegisters::dest_word() const {
  if (array_enable_ != 1) throw_not_modelled("DBG_ARRAY_RD_DATA unless DBG_ARRAY_RD_EN is 1");
  const uint32_t row = bits(array_command_, 0, 12);
  const uint32_t column = 2 * bits(array_command_, 12, 4);
  if (array_command_ >> 16 != kDestArray || row >= kDestRows || column >= kColumns) {
    throw_not_modelled(
        fmt::format("DBG_ARRAY_RD_CMD {:#x}, which names no word of DEST", array_command_));
  }
  const bool wormhole = tensix_.config.state().chip == Generation::wormhole;
  DestBlock data{};
  tensix_.dest.read(DestMapping{}.rows(row, 1, false),
                    wormhole ? InvalidRows::zeros : InvalidRows::as_stored, data);
  return uint32_t{data.high[0][column + 1]} << 16 | data.high[0][column];
}

}  // namespace tensim
