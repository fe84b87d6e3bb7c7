#include "sim/job/kernel_context.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "llk/include/tensim_page_counters.h"
#include "models/chip/floorplan.hpp"
#include "sim/input/input_error.hpp"

namespace tensim::job {
namespace {

void require_bank_count(size_t count, size_t most, const char* memory) {
  if (count <= most) return;
  throw InputError(
      fmt::format("there are {} banks of {}, and kernels can address {}", count, memory, most));
}

context::Bank bank_at(GridPoint place, uint64_t offset_mebibytes) {
  if (offset_mebibytes >= 4096) {
    throw InputError("a DRAM controller starts past the 4 GiB that kernels can address");
  }
  return {static_cast<uint8_t>(place.x), static_cast<uint8_t>(place.y),
          static_cast<uint16_t>(offset_mebibytes)};
}

// The values of DataFormat in llk/include/ckernel_defs.h.
uint16_t hardware_code(const DataFormat& format) {
  static const std::map<std::string_view, uint16_t> kCodes = {
      {"float32", 0}, {"float16", 1}, {"bfp8_a", 2},  {"bfp4_a", 3}, {"tf32", 4}, {"bfloat16", 5},
      {"bfp8_b", 6},  {"bfp4_b", 7},  {"int32", 8},   {"uint16", 9}, {"fp8", 10}, {"bfp2_a", 11},
      {"int8", 14},   {"bfp2_b", 15}, {"uint32", 24}, {"uint8", 30}};
  return kCodes.at(format.name);
}

}  // namespace

std::optional<uint32_t> noc_of(const ElfFile& elf) {
  const std::optional<Symbol> symbol = elf.find_symbol("tensim_noc_index");
  return symbol ? std::optional(symbol->address) : std::nullopt;
}

context::KernelContext chip_context(const ChipDescription& chip,
                                    std::span<const GridPoint> l1_banks) {
  require_bank_count(chip.dram_channels.size() * chip.dram.controllers, context::kMaxDramBanks,
                     "DRAM");
  require_bank_count(l1_banks.size(), context::kMaxL1Banks, "L1");
  context::KernelContext result{};
  const Floorplan floorplan(chip);
  result.noc_columns = floorplan.columns();
  result.noc_rows = floorplan.rows();

  // Answers on NoC 0 travel along their bank's row, so banks share as few rows as they can.
  std::vector<unsigned> banks_in_row(floorplan.rows());
  for (uint32_t controller = 0; controller < chip.dram.controllers; ++controller) {
    for (const DramChannel& channel : chip.dram_channels) {
      const GridPoint place =
          std::ranges::min(channel.tiles, {}, [&](GridPoint tile) { return banks_in_row[tile.y]; });
      ++banks_in_row[place.y];
      constexpr uint64_t kMebibyte = 1 << 20;
      const uint64_t offset = channel.bytes / chip.dram.controllers * controller;
      result.dram_banks[result.dram_bank_count++] =
          bank_at(place, (offset + kMebibyte - 1) / kMebibyte);
    }
  }
  for (const GridPoint place : l1_banks)
    result.l1_banks[result.l1_bank_count++] = bank_at(place, 0);
  return result;
}

void add_circular_buffer(context::KernelContext& context, unsigned index,
                         const CircularBufferSetting& buffer) {
  context.circular_buffer_mask |= 1U << index;
  context.circular_buffers[index] = {buffer.address, buffer.page_bytes, buffer.pages,
                                     hardware_code(buffer.format), buffer.unpack_to_dest};
}

std::array<uint32_t, 2> circular_buffer_counters(Generation chip, unsigned index) {
  return {context::pushed_pages_register(chip, index), context::popped_pages_register(chip, index)};
}

}  // namespace tensim::job
