#include "sim/engine/livelock.hpp"

#include "models/chip/chip.hpp"
#include "sim/engine/core_explorer.hpp"

namespace tensim {
namespace {

using RunningCores = std::vector<std::pair<GridPoint, CoreId>>;

// Also allows what their store queues and data caches hold. Empty if anything else is under way.
std::optional<RunningCores> running_cores(Chip& chip, PossibleWords& words) {
  const auto tiles = chip.tiles_if_only_cores_act();
  if (!tiles) return std::nullopt;
  RunningCores running;
  for (TensixTile* tile : *tiles) {
    for (unsigned index = 0; index < kCores; ++index) {
      const auto id = static_cast<CoreId>(index);
      const riscv::Core& core = tile->core(id);
      if (!core.registers() || (core.is_held_up() && tile->is_asleep(id))) continue;
      const auto pending = core.stores.pending_bytes();
      if (core.is_held_up() || !pending) return std::nullopt;
      for (const auto& byte : *pending) words.allow(tile->place(), byte.address, 1, byte.value);
      core.data_cache.for_each_word(
          [&](uint32_t address, uint32_t value) { words.allow(tile->place(), address, 4, value); });
      running.emplace_back(tile->place(), id);
    }
  }
  return running;
}

bool can_become_met(const WordCondition& condition, Chip& chip, const PossibleWords& words) {
  if (chip.floorplan().kind_at(condition.tile) == TileKind::dram) return false;
  if (condition.address >= chip.description().l1_bytes) return true;
  const auto meets = [&](std::optional<uint32_t> word) {
    return !word || ((*word ^ condition.value) & condition.mask) == 0;
  };
  return words.can_change(condition.tile, condition.address) &&
         std::ranges::any_of(words.values(condition.tile, condition.address), meets);
}

// What one core may store, another may read, so this goes round until nothing new is possible.
bool all_confined(const RunningCores& cores, Chip& chip, PossibleWords& words) {
  constexpr unsigned kMaxRounds = 16;
  for (unsigned round = 0; round < kMaxRounds; ++round) {
    const size_t version = words.version();
    for (const auto& [place, core] : cores) {
      if (!confine(chip, place, core, words)) return false;
    }
    if (words.version() == version) return true;
  }
  return false;
}

bool a_thread_watches_l1(Chip& chip) {
  const auto tiles = chip.tiles_if_only_cores_act().value();
  return std::ranges::any_of(tiles, [](TensixTile* tile) {
    return std::ranges::count(tile->waits(), StallReason::l1_condition, &Wait::reason) != 0;
  });
}

}  // namespace

bool LivelockWatch::proves_stuck(Chip& chip, std::span<const WordCondition> conditions) {
  constexpr unsigned kMaxLooks = 48;
  PossibleWords words(chip);
  const std::optional<RunningCores> cores = running_cores(chip, words);
  if (!cores && ++looks_ < kMaxLooks) {
    due_ = chip.now() + looks_;  // Uneven steps cannot keep time with a loop.
    return false;
  }
  looks_ = 0;
  due_ = chip.now() + (chip.now() - start_) / 2;
  return cores && all_confined(*cores, chip, words) &&
         std::ranges::none_of(conditions,
                              [&](const WordCondition& condition) {
                                return can_become_met(condition, chip, words);
                              }) &&
         !(words.any_can_change() && a_thread_watches_l1(chip));
}

}  // namespace tensim
