#include "sim/job/boot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/isa/memory_map.hpp"
#include "sim/job/buffer_access.hpp"
#include "sim/job/reset_addresses.hpp"

namespace tensim::job {
namespace {

void set_reset(Simulator& simulator, GridPoint tile, const std::vector<CoreId>& cores, bool held) {
  uint32_t mask = 0;
  for (const CoreId core : cores) mask |= map::kSoftResetBit[index_of(core)];
  const uint32_t others = simulator.read_word(tile, map::kSoftReset) & ~mask;
  simulator.write_word(tile, map::kSoftReset, held ? others | mask : others);
}

void apply(const std::vector<MemoryWrite>& writes, GridPoint tile, Simulator& simulator) {
  for (const MemoryWrite& write : writes) {
    try {
      simulator.write(tile, write.address, write.bytes);
    } catch (const Fault& fault) {
      if (fault.kind == Fault::Kind::undefined) write.origin.fail(fault.what());
      throw Fault(fault.kind, fmt::format("{}, from {}:{}", fault.what(), write.origin.file,
                                          write.origin.line));
    }
  }
}

}  // namespace

uint32_t masked_word(Simulator& simulator, const WordCondition& condition) {
  return simulator.read_word(condition.tile, condition.address) & condition.mask;
}

void run_boot_programs(const std::vector<BootProgram>& programs, Simulator& simulator) {
  if (programs.empty()) return;
  for (const auto& [tile, words] : programs) {
    simulator.write(tile, 0, bytes_in(words));
    set_reset(simulator, tile, {CoreId::brisc}, false);
  }
  const WordCondition never{programs[0].tile, 0, 0};  // So the run lasts until every core idles.
  simulator.run_until({&never, 1}, kNever);
  for (const auto& [tile, words] : programs) {
    set_reset(simulator, tile, {CoreId::brisc}, true);
    simulator.write(tile, 0, Bytes(bytes_in(words).size()));
  }
}

void store_reset_addresses(const Plan& plan, Simulator& simulator) {
  if (plan.chip.generation != Generation::wormhole) return;
  std::vector<BootProgram> programs;
  for (const TilePlan& tile : plan.tiles) {
    std::vector<uint32_t> words = reset_address_program(tile.images);
    if (!words.empty()) programs.push_back({tile.place, std::move(words)});
  }
  run_boot_programs(programs, simulator);
}

void start_cores(const Plan& plan, Simulator& simulator) {
  for (const TilePlan& tile : plan.tiles) apply(tile.loads, tile.place, simulator);
  for (const Buffer& buffer : plan.buffers) fill_buffer(buffer, simulator);
  for (const TilePlan& tile : plan.tiles) apply(tile.writes, tile.place, simulator);

  const auto holds = [&simulator](const DoneWord& word) {
    return masked_word(simulator, word.condition) == word.condition.value;
  };
  if (std::ranges::all_of(plan.done, holds)) {
    plan.done[0].origin.fail("'done' already holds before the cores start, so nothing would run");
  }
  for (const TilePlan& tile : plan.tiles) {
    if (tile.context) simulator.declare_circular_buffers(tile.place, *tile.context);
    set_reset(simulator, tile.place, tile.released_cores, false);
  }
}

}  // namespace tensim::job
