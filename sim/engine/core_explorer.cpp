#include "sim/engine/core_explorer.hpp"

#include "models/isa/memory_map.hpp"
#include "sim/engine/abstract_core.hpp"

namespace tensim {

using exploring::Explorer;

std::optional<EndlessLoop> confine(Chip& chip, GridPoint place, CoreId core, PossibleWords& words) {
  Explorer explorer(chip, place, core, words, false);
  if (!explorer.explore()) return std::nullopt;
  return EndlessLoop{explorer.commonest_poll()};
}

std::vector<Signal> signals_of(uint32_t instruction, const Site& site) {
  const isa::Opcode opcode = isa::opcode_of(instruction);
  if (opcode == isa::Opcode::STOREREG)
    return {{site, site.tile, map::kLocalRam + 4 * isa::STOREREG{instruction}.reg_addr()}};
  std::vector<Signal> signals;
  if (opcode != isa::Opcode::SEMPOST && opcode != isa::Opcode::SEMGET) return signals;
  for (unsigned index = 0; index < kSemaphoreCount; ++index) {
    if (bit(isa::SEMINIT{instruction}.semaphores(), index))
      signals.push_back(
          {site, site.tile, map::kSemaphores + 4 * index, 4, opcode == isa::Opcode::SEMGET});
  }
  return signals;
}

std::vector<Signal> foresee(Chip& chip, GridPoint place, CoreId core) {
  PossibleWords words(chip);
  Explorer explorer(chip, place, core, words, true);
  explorer.explore();
  return explorer.signals;
}

}  // namespace tensim
