#include "sim/debug/inventory.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tensim::debug {
namespace {

bool have_code_at_same_address(const job::ElfFile& one, const job::ElfFile& other) {
  for (const job::CodeSection& first : one.code()) {
    for (const job::CodeSection& second : other.code()) {
      if (first.address - second.address < second.bytes.size() ||
          second.address - first.address < first.bytes.size())
        return true;
    }
  }
  return false;
}

}  // namespace

gdb::Inventory inventory_of(const job::Plan& plan) {
  using Elfs = std::vector<const job::ElfFile*>;
  std::vector<Elfs> processes;
  gdb::Inventory inventory;
  inventory.has_float_registers = plan.chip.generation == Generation::blackhole;
  for (const job::TilePlan& tile : plan.tiles) {
    if (!tile.has_kernel()) continue;
    const auto clashes_with_tile = [&tile](const job::ElfFile* known) {
      return std::ranges::any_of(tile.images.cores, [known](const job::CoreImage& image) {
        return known->contents() != image.elf->contents() &&
               have_code_at_same_address(*known, *image.elf);
      });
    };
    const auto fits = [&](const Elfs& elfs) {
      return std::ranges::none_of(elfs, clashes_with_tile);
    };
    const size_t process = std::ranges::find_if(processes, fits) - processes.begin();
    processes.resize(std::max(processes.size(), process + 1));
    inventory.processes.resize(processes.size());
    for (const job::CoreImage& image : tile.images.cores) {
      const std::string_view core = name_of(image.core);
      inventory.threads.push_back({process, fmt::format("{} {}", job::describe(tile.place), core)});
      const std::string_view contents = image.elf->contents();
      if (std::ranges::count(processes[process], contents, &job::ElfFile::contents) != 0) continue;
      processes[process].push_back(image.elf.get());
      inventory.processes[process].push_back(
          {fmt::format("/tile_{}_{}/{}.elf", tile.place.x, tile.place.y, core), contents,
           image.elf->first_segment_address()});
    }
  }
  return inventory;
}

}  // namespace tensim::debug
