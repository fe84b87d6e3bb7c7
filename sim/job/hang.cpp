#include "sim/job/hang.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/explain/hang.hpp"
#include "sim/job/boot.hpp"

namespace tensim::job {
namespace {

constexpr size_t kMaxNamedWords = kCores;

std::string list_of(const std::vector<const DoneWord*>& unmet, Simulator& simulator) {
  std::vector<std::string> parts;
  for (const DoneWord* word : unmet) {
    if (parts.size() == kMaxNamedWords) {
      parts.push_back(fmt::format("and {} more", unmet.size() - kMaxNamedWords));
      break;
    }
    parts.push_back(fmt::format("{} is {:#x}, not {:#x}", word->name,
                                masked_word(simulator, word->condition), word->condition.value));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

// The buffer or the variable at an address of L1.
std::string name_in_plan(const Plan& plan, GridPoint tile, uint32_t address) {
  const auto with_offset = [address](const std::string& name, uint32_t start) {
    return address == start ? name : fmt::format("{} + {}", name, address - start);
  };
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.is_on(tile) && address - buffer.address < buffer.bytes_in_bank())
      return with_offset(buffer.spec.name, buffer.address);
  }
  for (const CoreImage& image : plan.find(tile)->images.cores) {
    if (const Symbol* symbol = image.elf->symbol_at(address))
      return with_offset(demangle(symbol->name), symbol->address);
  }
  return "";
}

}  // namespace

Finding explain_hang(const Plan& plan, Simulator& simulator, RunEnd end) {
  std::vector<const DoneWord*> unmet;
  for (const DoneWord& word : plan.done) {
    if (masked_word(simulator, word.condition) != word.condition.value) unmet.push_back(&word);
  }
  explain::HangContext context;
  for (const TilePlan& tile : plan.tiles) {
    if (tile.has_kernel() || !tile.writes.empty()) context.tiles.push_back(tile.place);
  }
  context.is_awaited = [&unmet](GridPoint tile, CoreId core) {
    return std::ranges::any_of(unmet, [&](const DoneWord* word) {
      return word->condition.tile == tile && word->core == core;
    });
  };
  context.name_of_word = [&plan](GridPoint tile, uint32_t address) {
    return name_in_plan(plan, tile, address);
  };
  const char* how =
      end == RunEnd::deadlock ? "deadlock" : "the run reached the limit of --max-cycles";
  return explain::explain_hang(simulator, context,
                               fmt::format("{} ({})", how, list_of(unmet, simulator)));
}

}  // namespace tensim::job
