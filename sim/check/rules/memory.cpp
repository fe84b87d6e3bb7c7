#include "sim/check/rules/memory.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "sim/check/rules/memory_conflicts.hpp"

namespace tensim::check {
namespace {

constexpr Hazard kStaleLine{
    "riscv-order", Severity::error, "but gets the old value from its data cache",
    "put a fence, invalidate_l1_cache(), before the load, and inside a polling loop"};
constexpr Hazard kStaleUntilFlush{
    "riscv-order", Severity::warning,
    "but gets the old value from its data cache until that happens to flush itself",
    kStaleLine.fix};
constexpr Hazard kUnwrittenL1{"undefined", Severity::warning,
                              "but nothing has written it; silicon does not start with zeros",
                              "write it first, or check the address"};

constexpr uint8_t kHostBit = 1U << kCores;
constexpr unsigned kMostOrigins = 32;

}  // namespace

template <typename Visit>
void MemoryRule::for_each_write(Range range, Visit visit) {
  shadow_.for_each_page(range.address, range.bytes,
                        [&](ShadowPage& page, uint64_t base, uint16_t begin, uint16_t end) {
                          for (Mark& mark : page.writes_in(begin, end)) visit(mark, base);
                        });
}

// Whether a reader of this write learns what its writer knew.
bool MemoryRule::releases(const Mark& mark, bool tested) const {
  if (!mark.transfer) return mark.released != nullptr;
  if (mark.is_far_end) return tested || mark.transfer->is_flag();
  return mark.transfer->answers_to_come == 0 && mark.transfer->fetched;
}

void MemoryRule::acquire(const Mark& mark, Clock& clock) {
  const Touch& touch = mark.touch;
  if (touch.by_core())
    return Release{mark.released, touch.core, touch.time, touch.time}.teach(clock);
  if (mark.released) clock.join(*mark.released);
  if (!mark.transfer) return;
  if (mark.transfer->fetched) clock.join(*mark.transfer->fetched);
  if (!mark.is_far_end) return;
  mark.transfer->starter.teach(clock);
  if (ArrivalBatch* arrival = mark.transfer->arrival_at(node_.id))
    clock.learn(arrivals.vouch(*arrival));
}

void MemoryRule::judge(const Mark& earlier, bool wrote, const Mark& later, bool writes,
                       const Clock& clock, uint64_t page, bool counts_up) {
  if (!earlier.transfer && earlier.touch.finished_before(clock)) return;
  const Hazard* hazard = hazard_of(
      {{earlier, wrote}, {later, writes}, clock, node_.id, node_.has_circular_buffers, counts_up});
  if (hazard == nullptr) return;
  node_.log.report(*hazard, {earlier.touch, wrote ? "writes" : "reads"},
                   {later.touch, writes ? "writes" : "reads"}, [&] {
                     const uint16_t begin = std::max(earlier.begin, later.begin);
                     const uint16_t end = std::min(earlier.end, later.end);
                     return name_of({page + begin, static_cast<uint64_t>(end - begin)});
                   });
}

uint64_t MemoryRule::check_read(Mark mark, const Clock& clock, Range range) {
  uint64_t written = 0;
  shadow_.for_each_page(range.address, range.bytes,
                        [&](ShadowPage& page, uint64_t base, uint16_t begin, uint16_t end) {
                          mark.begin = begin;
                          mark.end = end;
                          for (const Mark& write : page.writes_in(begin, end)) {
                            written += std::min(write.end, end) - std::max(write.begin, begin);
                            judge(write, true, mark, false, clock, base, false);
                          }
                          if (mark.touch.actor != Actor::host) page.add_read(mark);
                        });
  return written;
}

void MemoryRule::check_write(Mark mark, const Clock& clock, Range range, Change change) {
  shadow_.for_each_page(range.address, range.bytes,
                        [&](ShadowPage& page, uint64_t base, uint16_t begin, uint16_t end) {
                          mark.begin = begin;
                          mark.end = end;
                          for (const Mark& write : page.writes_in(begin, end))
                            judge(write, true, mark, true, clock, base, false);
                          for (const Mark& read : page.reads()) {
                            if (change.changes && read.begin < end && begin < read.end)
                              judge(read, false, mark, true, clock, base, change.counts_up);
                          }
                          page.add_write(mark, change.changes);
                        });
}

// The load is judged by what the core knew before it, or every race would look ordered.
void MemoryRule::load(const Touch& touch, const event::CoreLoad& load, bool tested) {
  if (load.stale) return report_stale(touch, load, tested);
  CoreOrder& core = node_.core(touch.core);
  const Range range{load.access.address, load.access.bytes};
  if (check_read({.touch = touch, .is_flag = tested}, core.clock(), range) == 0)
    return report_unwritten(touch, range);
  const uint8_t own_bit = 1U << index_of(touch.core);
  for_each_write(range, [&](Mark& write, uint64_t) {
    if ((write.acquired_by & own_bit) != 0 || !releases(write, tested)) return;
    write.acquired_by |= own_bit;
    if (!write.touch.by_core() || !write.touch.finished_before(core.clock()))
      acquire(write, core.learning());
  });
}

void MemoryRule::store(const Touch& touch, const event::CoreStore& store) {
  CoreOrder& core = node_.core(touch.core);
  const Range range{store.access.address, store.access.bytes};
  if (store.atomic) {
    core.land_all_stores();
    for_each_write(range, [&](const Mark& write, uint64_t) {
      if (releases(write, true)) acquire(write, core.learning());
    });
  }
  const uint8_t own_bit = 1U << index_of(touch.core);
  check_write(
      {.touch = touch, .released = core.base(), .acquired_by = own_bit, .is_flag = store.atomic},
      core.clock(), range, {store.changes, store.word > store.old_word});
}

void MemoryRule::access(const Act& act, const event::UnitAccess& access) {
  const Range range{access.address, access.bytes};
  const bool by_scalar_unit = act.touch.unit() == ThreadLane::scalar;
  Mark mark{.touch = act.touch, .is_flag = by_scalar_unit && access.use == event::Use::update};
  if (access.use != event::Use::write) {
    const uint64_t written = check_read(mark, act.clock, range);
    if (by_scalar_unit ? written == 0 : written < range.bytes) report_unwritten(act.touch, range);
  }
  if (!by_scalar_unit) {
    if (access.use != event::Use::read) check_write(mark, act.clock, range, {});
    return;
  }
  Clock& thread = node_.thread(act.touch.thread()).learning();
  if (access.use != event::Use::write) {
    for_each_write(range, [&](const Mark& write, uint64_t) {
      if (releases(write, false)) acquire(write, thread);
    });
  }
  if (access.use == event::Use::read) return;
  Clock released = mark.is_flag ? thread : act.clock;
  released.raise(act.touch.lane, act.touch.time);
  mark.released = share(released);
  check_write(mark, released, range, {});
}

void MemoryRule::access(const event::HostAccess& access) {
  const Range range{access.address, access.bytes};
  Mark mark{.touch = node_.touch_by(Actor::host)};
  if (access.writes) {
    if (is_l1_) mark.released = node_.host.shared();
    mark.acquired_by = kHostBit;
    return check_write(mark, node_.host.clock(), range, {});
  }
  const bool polls = access.bytes <= kFlagBytes;
  for_each_write(range, [&](Mark& write, uint64_t) {
    if ((write.acquired_by & kHostBit) != 0 || !releases(write, false)) return;
    write.acquired_by |= kHostBit;
    if (write.transfer || !write.touch.finished_before(node_.host.clock()))
      acquire(write, node_.host.learning());
  });
  if (!polls) check_read(mark, node_.host.clock(), range);
}

void MemoryRule::read(const End& end) {
  Transfer& transfer = *end.transfer;
  const Range range{end.address, end.bytes};
  const Mark mark{.touch = transfer.start, .transfer = end.transfer, .is_far_end = end.is_far};
  if (check_read(mark, end.clock, range) == 0 && is_l1_) report_unwritten(transfer.start, range);
  trace_origins(end);
  if (!end.is_far || !transfer.is_flag()) return;
  std::optional<Clock> fetched;
  for_each_write(range, [&](const Mark& write, uint64_t) {
    if (!releases(write, false)) return;
    if (!fetched) fetched.emplace(node_.id);
    acquire(write, *fetched);
  });
  if (fetched) transfer.fetched = share(*fetched);
}

void MemoryRule::write(const End& end) {
  const Range range{end.address, end.bytes};
  Mark mark{.touch = end.transfer->start, .transfer = end.transfer, .is_far_end = end.is_far};
  if (end.is_far) {
    arrivals.add(*end.transfer,
                 end.address + end.bytes >= end.transfer->destination + end.transfer->bytes);
  }
  // Whoever sees a count has seen all that went into it.
  if (mark.touch.actor == Actor::noc_atomic) {
    Clock earlier(node_.id);
    for_each_write(range, [&](const Mark& write, uint64_t) {
      if (write.transfer && releases(write, true)) acquire(write, earlier);
    });
    mark.released = share(earlier);
  }
  check_write(mark, end.clock, range, {});
}

void MemoryRule::overwrite(uint64_t address, uint32_t bytes) {
  Mark mark{.touch = node_.touch_by(Actor::mover)};
  shadow_.for_each_page(address, bytes,
                        [&](ShadowPage& page, uint64_t, uint16_t begin, uint16_t end) {
                          mark.begin = begin;
                          mark.end = end;
                          page.add_write(mark, true);
                        });
}

// One instruction's run of writes, like a packed tile's, is one origin.
void MemoryRule::trace_origins(const End& end) {
  Transfer& transfer = *end.transfer;
  auto& origins = transfer.origins;
  const auto extend = [&](uint64_t until, const Touch& touch) {
    const auto offset =
        static_cast<uint32_t>(std::min(until, end.address + end.bytes) - transfer.source);
    if (!origins.empty() && origins.back().end >= offset) return;
    if (!origins.empty() && origins.back().touch.pc == touch.pc &&
        origins.back().touch.actor == touch.actor && origins.back().touch.same_agent(touch)) {
      origins.back().end = offset;
    } else if (origins.size() < kMostOrigins) {
      origins.push_back({offset, touch});
    }
  };
  for_each_write({end.address, end.bytes}, [&](const Mark& write, uint64_t page) {
    if (page + write.begin > end.address) extend(page + write.begin, {});
    if (!write.transfer) return extend(page + write.end, write.touch);
    // A read's origins are noted at its far end, which may still be at work.
    if (write.touch.actor == Actor::noc_read &&
        (write.is_far_end || write.transfer->answers_to_come != 0))
      return;
    for (const Transfer::Origin& origin : write.transfer->origins) {
      const uint64_t until = std::min(write.transfer->destination + origin.end, page + write.end);
      if (until > std::max(page + write.begin, end.address)) extend(until, origin.touch);
    }
  });
}

std::vector<Access> MemoryRule::writers(uint64_t address) {
  std::vector<Access> writers;
  const auto add = [&](const Touch& touch, std::string_view verb) {
    if (touch && touch.actor != Actor::host && touch.actor != Actor::mover)
      writers.push_back(node_.log.access_of({touch, verb}));
  };
  for_each_write({address, 1}, [&](const Mark& write, uint64_t) {
    add(write.touch, "last wrote");
    // Of a flag, the sender is of more interest than the store that prepared it.
    if (write.transfer && !write.transfer->is_flag())
      add(write.transfer->origin_of(address - write.transfer->destination), "produced");
  });
  return writers;
}

void MemoryRule::report_stale(const Touch& touch, const event::CoreLoad& load, bool tested) {
  const Range range{load.access.address, load.access.bytes};
  const Clock& clock = node_.core(touch.core).clock();
  for_each_write(range, [&](const Mark& write, uint64_t) {
    // Another byte of the word may be the one that changed.
    const uint32_t shift = range.address % 4 * 8;
    const auto present = load_as<uint32_t>(&load.l1[range.address & ~3U]);
    if (((present ^ load.word) >> shift & ~0U >> (32 - 8 * range.bytes)) == 0) return;
    const bool expected = !tested && write.touch.started_before(clock);
    node_.log.report(expected || !load.flushes_periodically ? kStaleLine : kStaleUntilFlush,
                     {write.touch, "writes"}, {touch, "then loads"},
                     [&] { return name_of(range); });
  });
}

void MemoryRule::report_unwritten(const Touch& touch, Range range) {
  node_.log.report(kUnwrittenL1, {touch, "reads"}, {}, [&] { return name_of(range); });
}

std::string MemoryRule::name_of(Range range) const {
  const GridPoint place = node_.log.place_of(node_.id);
  return fmt::format("{} {:#x}-{:#x} at {},{}", is_l1_ ? "L1" : "DRAM", range.address,
                     range.address + range.bytes - 1, place.x, place.y);
}

}  // namespace tensim::check
