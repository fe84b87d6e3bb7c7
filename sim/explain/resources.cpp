#include "sim/explain/resources.hpp"

#include <fmt/format.h>

#include "llk/include/tensim_context.h"
#include "llk/include/tensim_page_counters.h"
#include "models/noc/counters.hpp"

namespace tensim::explain {
namespace {

struct SemaphoreUse {
  std::string_view name;
  std::optional<CoreId> poster = {};
  std::optional<CoreId> getter = {};
};

constexpr std::array<SemaphoreUse, 8> kSemaphoreUses = {{
    {"FPU_SFPU"},
    {"MATH_PACK", CoreId::trisc1, CoreId::trisc2},
    {"UNPACK_TO_DEST", CoreId::trisc0, CoreId::trisc1},
    {"UNPACK_OPERAND_SYNC"},
    {"PACK_DONE"},
    {"UNPACK_SYNC", CoreId::trisc0, CoreId::trisc0},
    {"UNPACK_MATH_DONE"},
    {"MATH_DONE", CoreId::trisc1, CoreId::trisc0},
}};

std::string name_of_counter(unsigned index) {
  using enum NocCounter;
  for (const NocCounter first : {responses_awaited, writes_leaving}) {
    const unsigned id = index - static_cast<unsigned>(first);
    if (id >= NocCounters::kTransactionIds) continue;
    return fmt::format("count of {} with transaction ID {}",
                       first == writes_leaving ? "writes still to leave" : "responses awaited", id);
  }
  const auto counter = static_cast<NocCounter>(index);
  if (counter == atomic_responses_received) return "count of atomics answered";
  if (counter == write_acks_received) return "count of writes acknowledged";
  if (counter == read_responses_received) return "count of reads answered";
  if (counter == writes_sent_marked) return "count of non-posted writes sent";
  if (counter == writes_sent_marked + 1) return "count of posted writes sent";
  return fmt::format("counter {}", index);
}

}  // namespace

std::optional<unsigned> semaphore_at(uint32_t address) {
  const uint32_t index = (address - map::kSemaphores) / 4;
  return index < kSemaphoreUses.size() ? std::optional(index) : std::nullopt;
}

std::string_view semaphore_name(unsigned index) { return kSemaphoreUses.at(index).name; }

std::optional<CoreId> usual_user(unsigned semaphore, bool gets) {
  return gets ? kSemaphoreUses.at(semaphore).getter : kSemaphoreUses.at(semaphore).poster;
}

std::optional<CoreId> mailbox_peer_at(uint32_t address) {
  const uint32_t peer = (address - map::kMailboxes) / map::kMailboxStride;
  return peer <= kThreads ? std::optional(static_cast<CoreId>(peer)) : std::nullopt;
}

std::optional<PageCounter> page_counter_at(Generation chip, uint32_t address) {
  for (unsigned buffer = 0; buffer < context::kCircularBuffers; ++buffer) {
    if (address == context::pushed_pages_register(chip, buffer)) return PageCounter{buffer, true};
    if (address == context::popped_pages_register(chip, buffer)) return PageCounter{buffer, false};
  }
  return std::nullopt;
}

std::string name_of_noc_register(uint32_t address) {
  constexpr uint32_t kNiuBytes = 0x10000;
  constexpr uint32_t kCounters = 0x200;
  if (address < map::kNocRegisters || address >= map::kStreamRegisters) return "";
  const uint32_t offset = address % kNiuBytes;
  const uint32_t index = (offset - kCounters) / 4;
  return fmt::format(
      "NoC {}'s {}", (address - map::kNocRegisters) / kNiuBytes,
      index < NocCounters::kCount ? name_of_counter(index) : fmt::format("register {:#x}", offset));
}

}  // namespace tensim::explain
