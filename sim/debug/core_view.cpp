#include "sim/debug/core_view.hpp"

#include <fmt/format.h>

#include "models/isa/memory_map.hpp"
#include "sim/job/tile_set.hpp"

namespace tensim::debug {

std::string CoreView::name() const {
  return fmt::format("{} {}", job::describe(tile->place()), name_of(id));
}

std::optional<uint8_t> CoreView::byte(uint32_t address) const {
  if (const std::optional<uint8_t> pending = core->stores.pending_byte(address)) return pending;
  if (address - map::kLocalRamAliases < kCores * map::kLocalRamAliasStride) {
    uint8_t aliased = 0;
    tile->read(address, {&aliased, 1});
    return aliased;
  }
  std::optional<uint32_t> word = core->instruction_at(address & ~3U);
  if (!word) word = tile->peek(id, address & ~3U);
  if (!word) return std::nullopt;
  return *word >> address % 4 * 8;
}

std::optional<uint32_t> CoreView::value(uint32_t address, unsigned bytes) const {
  uint32_t whole = 0;
  for (unsigned index = 0; index < bytes; ++index) {
    const std::optional<uint8_t> part = byte(address + index);
    if (!part) return std::nullopt;
    whole |= uint32_t{*part} << 8 * index;
  }
  return whole;
}

bool is_scalar_load(const riscv::Decoded& instruction) {
  return instruction.op == riscv::Op::float_load ||
         (instruction.format == riscv::Format::load && instruction.op != riscv::Op::jalr);
}

}  // namespace tensim::debug
