#include "sim/check/rules/memory_conflicts.hpp"

namespace tensim::check {
namespace {

constexpr Hazard kDestinationInFlight{
    "noc", Severity::error, "while the transfer may not have landed",
    "wait at noc_async_read_barrier() or noc_async_write_barrier() before the access, or before "
    "the signal that leads to it"};
constexpr Hazard kSourceInFlight{
    "noc", Severity::error, "while the transfer may not have read its source",
    "wait at noc_async_writes_flushed(), or at a barrier, before the source is reused"};
constexpr Hazard kCounterInFlight{
    "noc", Severity::warning,
    "while the transfer may not have read its source; that is harmless only if the word is a "
    "count that grows and its receivers wait for at least a value",
    "wait at noc_async_writes_flushed() before the store"};
constexpr Hazard kUnorderedTransfer{
    "noc", Severity::error, "and nothing orders the two",
    "finish the first access, then signal, and wait for that signal before the second"};
constexpr Hazard kFlagOverwritten{"noc", Severity::warning,
                                  "and nothing orders the two, so one update can be lost",
                                  "reset a semaphore before the signal that lets others set it"};
constexpr Hazard kUnitInFlight{"cb", Severity::error, "while the instruction may not have finished",
                               "put a STALLWAIT on {} before the access, or before the push, pop "
                               "or signal that leads to it"};
constexpr Hazard kUnorderedPage{"cb", Severity::error, "and nothing orders the two",
                                "reserve a page before writing it and wait for it before reading "
                                "it; for use in place, order the threads with a semaphore"};
constexpr Hazard kPageBetweenCores{"cb", Severity::warning, "and nothing orders the two",
                                   kUnorderedPage.fix};
constexpr Hazard kDataBetweenCores{
    "riscv-order", Severity::warning, "and nothing orders the two",
    "signal after the first access, and wait for that signal before the second"};
constexpr Hazard kStoreToL1InFlight{
    "riscv-order", Severity::warning,
    "but the store is sure only to have been sent: one to another region can overtake it",
    "load the stored address back, and use the value, before the signal, command or push"};
constexpr Hazard kTransferOvertakesStore{"noc", Severity::warning, kStoreToL1InFlight.problem,
                                         kStoreToL1InFlight.fix};
constexpr Hazard kHostBeforeTransfer{"noc", Severity::warning,
                                     "but the host has no sign that the transfer has finished",
                                     "wait at a barrier before telling the host"};
constexpr Hazard kHostBeforeUnit{"cb", Severity::warning,
                                 "but the host has no sign that the instruction has finished",
                                 "call tensix_sync() before telling the host"};

Order order_of(const MemoryConflict& conflict) {
  const Mark& earlier = conflict.earlier.mark;
  const Mark& later = conflict.later.mark;
  const Touch& touch = earlier.touch;
  if (touch.actor == Actor::host || touch.actor == Actor::mover) return Order::finished;
  if (const Transfer* transfer = earlier.transfer.get()) {
    const bool follows_on_channel = earlier.is_far_end && later.is_far_end && transfer->channel &&
                                    transfer->channel == later.transfer->channel &&
                                    touch.node == later.touch.node &&
                                    (conflict.earlier.writes || transfer->linked);
    if (transfer == later.transfer.get() || follows_on_channel ||
        (conflict.earlier.writes ? transfer->has_written(conflict.clock, conflict.node)
                                 : transfer->has_read(conflict.clock))) {
      return Order::finished;
    }
    return touch.started_before(conflict.clock) ? Order::started : Order::none;
  }
  if (touch.by_core() && later.touch.by_core() && touch.core == later.touch.core)
    return Order::finished;
  const Order order = touch.order(conflict.clock);
  const bool same_unit =
      touch.by_instruction() && later.touch.by_instruction() && touch.unit() == later.touch.unit();
  return order == Order::started && same_unit ? Order::finished : order;
}

// Cores, the scalar unit and small packets work on single words, which is how flags are made.
bool is_by_word(const Mark& mark) {
  return mark.touch.by_core() || (mark.is_far_end && mark.transfer->is_flag()) ||
         (mark.touch.by_instruction() && mark.touch.unit() == ThreadLane::scalar);
}

const Hazard* between_words(const MemoryConflict& conflict, Order order) {
  const Mark& earlier = conflict.earlier.mark;
  const Mark& later = conflict.later.mark;
  const bool both_write = conflict.earlier.writes && conflict.later.writes;
  if (earlier.is_flag || later.is_flag) return nullptr;
  if (earlier.transfer || later.transfer) {
    const bool one_stores = earlier.touch.by_core() || later.touch.by_core();
    return both_write && one_stores && order == Order::none ? &kFlagOverwritten : nullptr;
  }
  // A lone load may be a look at a flag whose test lies further off.
  if (both_write || (!conflict.earlier.writes && earlier.end - earlier.begin <= 4)) return nullptr;
  if (order == Order::started && earlier.touch.by_core()) return &kStoreToL1InFlight;
  return conflict.has_circular_buffers ? &kPageBetweenCores : &kDataBetweenCores;
}

// A core may poll for the end of what another tile or the packer writes, or for a word it fetches.
bool polls(const Mark& load, const Mark& write) {
  return load.is_flag && load.touch.by_core() &&
         (!write.transfer || write.is_far_end || write.transfer->is_flag());
}

}  // namespace

const Hazard* hazard_of(const MemoryConflict& conflict) {
  const Order order = order_of(conflict);
  if (order == Order::finished) return nullptr;
  const Mark& earlier = conflict.earlier.mark;
  const Mark& later = conflict.later.mark;
  if (later.touch.actor == Actor::host) {
    if (is_by_word(earlier)) return nullptr;
    return earlier.transfer ? &kHostBeforeTransfer : &kHostBeforeUnit;
  }
  if (is_by_word(earlier) && is_by_word(later)) return between_words(conflict, order);
  if (conflict.later.writes ? !conflict.earlier.writes && polls(earlier, later)
                            : polls(later, earlier)) {
    return nullptr;
  }
  if (order == Order::started) {
    if (earlier.touch.by_core())
      return later.transfer ? &kTransferOvertakesStore : &kStoreToL1InFlight;
    if (!earlier.transfer) return &kUnitInFlight;
    if (conflict.earlier.writes) return &kDestinationInFlight;
    return conflict.counts_up && earlier.transfer->is_flag() ? &kCounterInFlight : &kSourceInFlight;
  }
  if (earlier.is_far_end || later.is_far_end) return &kUnorderedTransfer;
  const bool by_unit = earlier.touch.by_instruction() || later.touch.by_instruction();
  return by_unit || conflict.has_circular_buffers ? &kUnorderedPage : &kUnorderedTransfer;
}

}  // namespace tensim::check
