#include "sim/debug/print_operands.hpp"

#include <fmt/format.h>

namespace tensim::debug {
namespace {

std::string cannot_read(uint32_t address) { return fmt::format("<cannot read {:#x}>", address); }

void read_text(PrintValue& value, const CoreView& core) {
  constexpr size_t kMaxTextBytes = 4096;
  for (uint32_t address = value.operands[0]; value.text.size() < kMaxTextBytes; ++address) {
    const std::optional<uint8_t> byte = core.byte(address);
    if (!byte) value.problem = cannot_read(address);
    if (byte.value_or(0) == 0) return;
    value.text += static_cast<char>(*byte);
  }
}

// The semaphore between math and pack counts up to the number of sections that DEST is split into.
bool uses_upper_half(const CoreView& core, uint32_t math_offset) {
  constexpr unsigned kMathPackSemaphore = 1;
  const Coprocessor& tensix = core.tile->coprocessor();
  const ConfigState& config = tensix.config.state();
  const uint32_t offset = core.id == CoreId::trisc2
                              ? config.get(config.bank_of(thread_of(core.id)),
                                           cfg::DEST_TARGET_REG_CFG_PACK_SEC0_Offset)
                              : math_offset;
  return tensix.sync_unit.semaphore_max(kMathPackSemaphore) == 2 && offset >= kDestRows / 2;
}

void read_dest_tile(PrintValue& value, const CoreView& core, uint32_t math_offset) {
  const Table dest = read_dest(core.tile->coprocessor()).as_tiles();
  const size_t tiles = dest.values.size() / job::kTileValues;
  const size_t tile =
      value.operands[kSliceTile] + (uses_upper_half(core, math_offset) ? tiles / 2 : 0);
  if (tile >= tiles) {
    value.problem = fmt::format("<DEST has no tile {}>\n", value.operands[kSliceTile]);
    return;
  }
  const auto values = std::span(dest.values).subspan(tile * job::kTileValues, job::kTileValues);
  value.tile = {dest.format, job::kTileSide, {values.begin(), values.end()}};
}

void read_l1_tile(PrintValue& value, const CoreView& core) {
  const job::DataFormat* format = format_of_code(value.operands[kSliceFormat]);
  if (format == nullptr) {
    value.problem = fmt::format("<{} is not a DataFormat>\n", value.operands[kSliceFormat]);
    return;
  }
  const uint64_t address = value.operands[kSliceAddress] +
                           uint64_t{value.operands[kSliceTile]} * value.operands[kSliceTileBytes];
  job::Bytes bytes(format->bytes_for(job::kTileValues));
  if (address + bytes.size() > core.tile->l1().size()) {
    value.problem = value.operands[kSliceAddress] == ~0U
                        ? "<the math thread cannot see circular buffers>\n"
                        : fmt::format("<a tile at {:#x} is not in L1>\n", address);
    return;
  }
  for (size_t at = 0; at < bytes.size(); ++at) bytes[at] = core.byte(address + at).value_or(0);
  value.tile = table_of(*format, bytes, kColumns);
  if (value.operands[kSliceIsUntilized] != 0) value.tile = value.tile.as_tiles();
}

}  // namespace

PrintValue read_operands(const job::PrintSite& site, std::span<const uint32_t, 32> registers,
                         const CoreView& core) {
  using Kind = job::PrintOperand::Kind;
  PrintValue value{site.item, site.bytes};
  bool has_text = site.item == print::Item::text || site.item == print::Item::format;
  for (size_t index = 0; index < std::min(site.operands.size(), value.operands.size()); ++index) {
    const job::PrintOperand& operand = site.operands[index];
    uint32_t& number = value.operands[index] = registers[operand.base_register] + operand.offset;
    if (operand.kind == Kind::literal) {
      value.text = operand.literal.substr(0, operand.literal.find('\0'));
      has_text = false;
    } else if (operand.kind == Kind::memory) {
      const std::optional<uint32_t> loaded = core.value(number, std::min(site.bytes, 4U));
      if (!loaded) value.problem = cannot_read(number);
      number = loaded.value_or(0);
    }
  }
  if (has_text && value.problem.empty()) read_text(value, core);
  return value;
}

void read_tile(PrintValue& value, const CoreView& core, uint32_t math_offset) {
  if (value.item == print::Item::dest_slice) return read_dest_tile(value, core, math_offset);
  read_l1_tile(value, core);
}

uint32_t math_offset_of(const CoreView& core) {
  return core.tile->coprocessor().config.state().get(thread_of(CoreId::trisc1),
                                                     cfg::DEST_TARGET_REG_CFG_MATH_Offset);
}

}  // namespace tensim::debug
