#include "runtime/device/geometry.hpp"

#include <algorithm>

#include "runtime/errors.hpp"
#include "sim/engine/chip_settings.hpp"
#include "sim/input/files.hpp"
#include "sim/job/chip_choice.hpp"
#include "sim/job/kernel_context.hpp"

namespace tensim::runtime::detail {
namespace {

constexpr uint64_t kFirstDramAddress = 0x1000;  // So that no tensor has the address 0.

uint64_t rounded_down(uint64_t value, uint32_t grain) { return value / grain * grain; }

}  // namespace

Geometry::Geometry(const DeviceOptions& options) {
  job::ChosenChip chosen = job::choose_chip(options.chip, options.chip);
  chip = std::move(chosen.description);
  chip_identity = chip.name;
  for (const auto& file : chosen.files) chip_identity += read_file(file, 1);
  for (const auto& [key, value] : options.settings) {
    const std::string setting = fmt::format("{}={}", key, value);
    apply_settings(std::array{parse_setting(setting)}, chip);
    chip_identity += '\n' + setting;
  }

  const CoreCoord whole{static_cast<uint32_t>(chip.tensix_columns.size()),
                        static_cast<uint32_t>(chip.tensix_rows.size())};
  grid = options.grid.value_or(whole);
  require(grid.x >= 1 && grid.y >= 1 && grid.x <= whole.x && grid.y <= whole.y,
          "a grid on {} is from 1 by 1 to {} by {}, not {} by {}", chip.name, whole.x, whole.y,
          grid.x, grid.y);
  require(chip.l1_bytes > kCircularBufferBase, "the L1 of {} is too small", chip.name);
  require(!chip.dram_channels.empty(), "{} has no DRAM", chip.name);

  std::vector<GridPoint> l1_banks;
  for (uint32_t y = 0; y < grid.y; ++y) {
    for (uint32_t x = 0; x < grid.x; ++x) l1_banks.push_back(place_of({x, y}));
  }
  context = job::chip_context(chip, l1_banks);
  context.semaphores = kSemaphoreBase;
}

GridPoint Geometry::place_of(CoreCoord core) const {
  require(core.x < grid.x && core.y < grid.y, "the {} by {} grid has no core ({}, {})", grid.x,
          grid.y, core.x, core.y);
  return {chip.tensix_columns[core.x], chip.tensix_rows[core.y]};
}

uint32_t Geometry::bank_count(BufferType memory) const {
  return memory == BufferType::l1 ? context.l1_bank_count : context.dram_bank_count;
}

std::pair<uint64_t, uint64_t> Geometry::range_of(BufferType memory) const {
  const uint32_t alignment = job::page_alignment(chip.generation);
  if (memory == BufferType::l1)
    return {kCircularBufferBase, rounded_down(chip.l1_bytes, alignment)};
  const uint64_t least = std::ranges::min(chip.dram_channels, {}, &DramChannel::bytes).bytes;
  const uint64_t bank_bytes = std::min<uint64_t>(least / chip.dram.controllers, UINT32_MAX);
  return {kFirstDramAddress, rounded_down(bank_bytes, alignment)};
}

uint64_t Geometry::page_stride(const TensorSpec& spec) const {
  const uint32_t alignment = job::page_alignment(chip.generation);
  return rounded_down(uint64_t{spec.page_bytes()} + alignment - 1, alignment);
}

uint64_t Geometry::bytes_per_bank(const TensorSpec& spec) const {
  const uint32_t banks = bank_count(spec.memory_config.buffer_type);
  return (spec.page_count() + banks - 1) / banks * page_stride(spec);
}

PagePlace Geometry::place_of_page(const TensorSpec& spec, uint32_t address, uint64_t page) const {
  const BufferType memory = spec.memory_config.buffer_type;
  const uint32_t banks = bank_count(memory);
  const uint64_t index = page % banks;
  const context::Bank& bank =
      memory == BufferType::l1 ? context.l1_banks[index] : context.dram_banks[index];
  return {{bank.x, bank.y},
          (uint64_t{bank.offset_mebibytes} << 20) + address + page / banks * page_stride(spec)};
}

}  // namespace tensim::runtime::detail
