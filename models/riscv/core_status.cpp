// What a core tells about itself between cycles.
#include <fmt/format.h>

#include "models/isa/memory_map.hpp"
#include "models/riscv/core.hpp"
#include "models/riscv/disassembler.hpp"
#include "models/tile/address_names.hpp"

namespace tensim::riscv {

std::optional<CoreRegisters> Core::registers() const {
  if (!state_) return std::nullopt;
  return CoreRegisters{state_->pc, state_->x};
}

void Core::before_edit() {
  settle();
  before_change();
  state_->has_fetched = false;
  state_->paused = false;  // It pauses again if its PC stays at the ebreak.
  wake();
}

bool Core::is_held_up() const {
  return state_ && (state_->paused || state_->waiting_load || stores.blocked());
}

std::optional<uint32_t> Core::steady_csr(uint32_t number, Cycle now) {
  const std::optional<unsigned> status = state_->csrs.live_status(number);
  if (!status) return std::nullopt;
  return bus->read_status(id_, *status, now);
}

[[gnu::noinline]] Site Core::site(uint32_t pc, Cycle now) const {
  const std::optional<uint32_t> word = instruction_at(pc);
  return {
      {}, id_, pc, now, word ? disassemble(*word, pc, chip_) : "no instruction", calls.current()};
}

std::optional<Wait> Core::wait(Cycle now) const {
  if (!state_) return std::nullopt;
  const auto blocked = [&](StallReason reason, const BusAccess& access) {
    Wait wait{basename(), fmt::format("waits for {}", describe(reason)), site(access.pc, now)};
    wait.site.caller = access.caller;
    wait.reason = reason;
    wait.word = {access.address};
    if (access.address == map::kTensixSync) {
      wait.what = "waits in tensix_sync for its thread to finish";
    } else if (reason == StallReason::mailbox_empty || reason == StallReason::mailbox_full) {
      wait.what = fmt::format("waits for {} in {}",
                              reason == StallReason::mailbox_empty ? "a word" : "room",
                              name_of_address(access.address));
    }
    return wait;
  };
  if (const auto store = stores.blocked()) return blocked(store->reason, store->access);
  if (const auto& load = state_->waiting_load) return blocked(load->reason, load->access);
  if (state_->paused) return Wait{basename(), "is paused at ebreak", site(state_->pc, now), true};
  if (!state_->spin.proven()) return Wait{basename(), "is running", site(state_->pc, now)};
  const SpinDetector::Loop& loop = state_->spin.loop();
  if (!loop.polled_address)
    return Wait{basename(), "is in an endless loop", site(loop.head, now), true};
  const uint32_t address = *loop.polled_address;
  const bool stale = data_cache.is_stale(l1_bytes_.data(), address);
  Wait wait{
      basename(),
      fmt::format("polls {}, which stays {:#x}{}", name_of_address(address), loop.polled_value,
                  stale ? " in its data cache, though L1 has changed" : ""),
      site(loop.polling_pc, now)};
  wait.site.caller = loop.polling_caller;
  wait.word = {address, loop.polled_value};
  return wait;
}

}  // namespace tensim::riscv
