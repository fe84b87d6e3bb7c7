#include "models/noc/stream_registers.hpp"

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"
#include "models/isa/memory_map.hpp"

namespace tensim {
namespace {

constexpr uint32_t kStreamStride = 0x1000;
constexpr unsigned kCountBits = 17;
constexpr unsigned kMulticastStreams = 4;

unsigned stream_at(uint32_t address) { return (address - map::kStreamRegisters) / kStreamStride; }

}  // namespace

StreamRegisters::StreamRegisters(const sc_core::sc_module_name& name, Generation chip)
    : sc_module(name),
      layout_(chip == Generation::wormhole ? Layout{0, 3, 4, 27, 34, 64}
                                           : Layout{4, 8, 10, 267, 270, 297}) {}

uint32_t StreamRegisters::read_register(uint32_t address, Cycle /*now*/) {
  const auto found = words_.find(address);
  return found == words_.end() ? 0 : found->second;
}

void StreamRegisters::write_register(uint32_t address, uint32_t value) {
  const uint32_t index = address % kStreamStride / 4;
  const uint32_t destinations = stream_at(address) < kMulticastStreams ? 32 : 1;
  const auto space = [&](uint32_t destination) -> uint32_t& {
    return words_[address + 4 * (layout_.space + destination - index)];
  };
  if (index == layout_.phase_advance) throw_not_modelled("running a NoC overlay stream");
  if (index - layout_.space < destinations) return;  // Read-only.

  watchpoint(address)->notify();
  if (index == layout_.space_update) {
    const uint32_t destination = bits(value, 0, 6);
    if (destination < destinations)
      space(destination) = bits(space(destination) + (value >> 6), 0, kCountBits);
    return;
  }
  if (index == layout_.remote_source) value = bits(value, 0, 24);
  if (index == layout_.buffer_start || index == layout_.buffer_size)
    value = bits(value, 0, kCountBits);
  words_[address] = value;
  for (uint32_t i = 0; index == layout_.buffer_size && i < destinations; ++i) space(i) = value;
}

Watchpoint* StreamRegisters::watchpoint(uint32_t address) {
  return &watchpoints_.at(stream_at(address));
}

}  // namespace tensim
