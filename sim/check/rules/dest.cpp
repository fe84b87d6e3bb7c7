#include "sim/check/rules/dest.hpp"

#include <fmt/format.h>

namespace tensim::check {
namespace {

constexpr Hazard kDestUnordered{
    "dest-handoff", Severity::error, "and nothing orders the two",
    "hand DEST over with a semaphore such as MATH_PACK, and wait for it with a mask that blocks "
    "the access"};
constexpr Hazard kDestOrderedByLuck{
    "dest-handoff", Severity::warning,
    "and only a mutex lies between the two, which the threads could have taken in the other order",
    kDestUnordered.fix};
constexpr Hazard kDestNotDrained{
    "dest-handoff", Severity::error, "while the first may not have finished",
    "put a STALLWAIT on {} before the second access, or before the signal that leads to it"};
constexpr Hazard kResultNotLanded{"latency", Severity::error, "before the result has reached DEST",
                                  "put three instructions, or a STALLWAIT on MATH, between them"};
constexpr Hazard kResultMayNotHaveLanded{
    "latency", Severity::warning,
    "sooner than Wormhole allows; whether Blackhole waits for the result is not public",
    kResultNotLanded.fix};
constexpr Hazard kMappingChanged{
    "cfg-cross-thread", Severity::warning,
    "but DEST_ACCESS_CFG's remap_addrs or swizzle_32b has changed between the two",
    "change those bits only while DEST holds nothing that is still to be read"};
constexpr Hazard kUnwrittenDest{"undefined", Severity::warning,
                                "but nothing has written or cleared it since the chip was reset",
                                "clear DEST with ZEROACC first, or check the row"};

// A matrix result is in DEST for the fourth instruction after its own.
constexpr Time kMatrixToVectorDistance = 4;

bool is_clear(const Touch& touch) {
  return touch.by_instruction() && touch.opcode() == isa::Opcode::ZEROACC;
}

// The matrix and the vector unit take a few cycles for everything, and wait for one another. They
// read as they issue, and that is also when ZEROACC acts.
bool has_short_pipeline(const Touch& touch) {
  return touch.by_instruction() &&
         (touch.unit() == ThreadLane::matrix || touch.unit() == ThreadLane::vector);
}

}  // namespace

void DestRule::report(const Hazard& hazard, const Party& first, const Party& second, Span span) {
  node_.log.report(hazard, first, second,
                   [=] { return fmt::format("DEST rows {}-{}", span.first, span.last); });
}

void DestRule::judge(const Party& earlier, const Act& act, std::string_view verb, Span span) {
  const Touch& first = earlier.touch;
  const Touch& second = act.touch;
  const Order order = first.order(act.clock);
  if (order == Order::finished || (first.by_core() && first.same_agent(second))) return;
  if (order == Order::none) return report(kDestUnordered, earlier, {second, verb}, span);
  if (first.by_core()) return;
  if (second.by_instruction() && first.unit() == second.unit()) return;
  if (!has_short_pipeline(first) || !first.same_agent(second))
    return report(kDestNotDrained, earlier, {second, verb}, span);
  if (second.unit() == ThreadLane::vector && verb == "reads" &&
      second.time - first.time < kMatrixToVectorDistance) {
    report(node_.on_wormhole() ? kResultNotLanded : kResultMayNotHaveLanded, earlier,
           {second, verb}, span);
  }
}

uint8_t DestRule::mutexes_of(const Touch& touch) const {
  return touch.by_instruction() ? node_.thread(touch.thread()).held_mutexes : 0;
}

void DestRule::check(const Record& earlier, std::string_view did, const Act& act,
                     std::string_view does, Span span) {
  const Touch& first = earlier.touch;
  if (first.lane == act.touch.lane) return;
  if (!first.finished_before(act.clock)) return judge({first, did}, act, does, span);
  if (first.by_instruction() && first.only_by_mutex_before(act.clock) &&
      (earlier.mutexes & mutexes_of(act.touch)) == 0)
    report(kDestOrderedByLuck, {first, did}, {act.touch, does}, span);
}

void DestRule::check_read(const Act& act, const Row& row, uint8_t mapping, Span span) {
  if (!row.write) return report(kUnwrittenDest, {act.touch, "reads"}, {}, span);
  const Touch& write = row.write->touch;
  check(*row.write, "writes", act, "reads", span);
  if (mapping != row.write->mapping && mapping != kAnyMapping && row.write->mapping != kAnyMapping)
    report(kMappingChanged, {write, "writes"}, {act.touch, "reads"}, span);
}

void DestRule::check_write(const Act& act, const Row& row, Span span) {
  // Two clears have the same effect in either order.
  if (row.write && !(is_clear(row.write->touch) && is_clear(act.touch)))
    check(*row.write, "writes", act, "writes", span);
  for (const Ref<const Record>& read : row.reads) {
    if (read) check(*read, "reads", act, "writes", span);
  }
}

void DestRule::access(const Act& act, const DestRows& rows, const DestMapping* mapping,
                      event::Use use) {
  using enum event::Use;
  if (rows.count == 0) return;
  rows_.resize(kDestRows);
  const unsigned low_half = rows.wide ? kLowHalfDistance : 0;
  const Span span{std::min(rows.storage[0], rows.storage[rows.count - 1]),
                  std::max(rows.storage[0], rows.storage[rows.count - 1]) + low_half};
  const auto for_each_row = [&](auto visit) {
    for (unsigned i = 0; i < rows.count; ++i) {
      visit(rows_[rows.storage[i]]);
      if (rows.wide) visit(rows_[rows.storage[i] + low_half]);
    }
  };
  const uint8_t code = mapping == nullptr || use == clear
                           ? kAnyMapping
                           : uint8_t{mapping->remap} | (mapping->swizzle && rows.wide) << 1;
  const Row* judged = nullptr;
  unsigned runs = 0;
  for_each_row([&](const Row& row) {
    if (judged != nullptr && row == *judged) return;
    judged = &row;
    ++runs;
    if (use == read || use == update) check_read(act, row, code, span);
    if (use != read) check_write(act, row, span);
  });

  Touch touch = act.touch;
  if ((use == read || use == clear) && has_short_pipeline(touch))
    touch.lane = first_lane_of(touch.lane);
  const bool by_packer = touch.by_instruction() && touch.unit() == ThreadLane::packer;
  // As sums accumulate, the same rows are written again and again.
  if (Record* last = judged->write.get(); use != read && runs == 1 && last != nullptr &&
                                          !judged->reads[0] && !judged->reads[1] &&
                                          last->use_count() == rows.count * (rows.wide ? 2 : 1)) {
    *last = Record(touch, code, mutexes_of(touch));
    return;
  }
  const Ref<Record> record = new Record(touch, code, mutexes_of(touch));
  for_each_row([&](Row& row) {
    if (use == read) {
      row.reads[by_packer ? 0 : 1] = record;
    } else {
      row.overwrite(record);
    }
  });
}

void DestRule::clear_rows(const Act& act, unsigned first_row, unsigned count) {
  rows_.resize(kDestRows);
  const std::span rows = std::span(rows_).subspan(first_row, count);
  for (unsigned i = 0; i < count; ++i) {
    if (i == 0 || rows[i] != rows[i - 1])
      check_write(act, rows[i], {first_row, first_row + count - 1});
  }
  const Ref<Record> record = new Record(act.touch, kAnyMapping, mutexes_of(act.touch));
  record->touch.lane = first_lane_of(act.touch.lane);
  for (Row& row : rows) row.overwrite(record);
}

}  // namespace tensim::check
