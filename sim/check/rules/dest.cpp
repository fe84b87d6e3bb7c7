#include "sim/check/rules/dest.hpp"

#include <fmt/format.h>

namespace tensim::check {
namespace {

constexpr Hazard kDestUnordered{
    "dest-handoff", Severity::error, "and nothing orders the two",
    "hand DEST over with a semaphore such as MATH_PACK, and wait for it with a mask that blocks "
    "the access"};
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

void DestRule::check_read(const Act& act, const Row& row, uint8_t mapping, Span span) {
  if (!row.write) return report(kUnwrittenDest, {act.touch, "reads"}, {}, span);
  const Touch& write = row.write->touch;
  if (write.lane != act.touch.lane && !write.finished_before(act.clock))
    judge({write, "writes"}, act, "reads", span);
  if (mapping != row.write->mapping && mapping != kAnyMapping && row.write->mapping != kAnyMapping)
    report(kMappingChanged, {write, "writes"}, {act.touch, "reads"}, span);
}

void DestRule::check_write(const Act& act, const Row& row, Span span) {
  const auto check = [&](const Ref<const Record>& earlier, std::string_view verb) {
    if (earlier && earlier->touch.lane != act.touch.lane &&
        !earlier->touch.finished_before(act.clock))
      judge({earlier->touch, verb}, act, "writes", span);
  };
  // Two clears have the same effect in either order.
  if (!row.write || !is_clear(row.write->touch) || !is_clear(act.touch)) check(row.write, "writes");
  for (const Ref<const Record>& read : row.reads) check(read, "reads");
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
  for_each_row([&](const Row& row) {
    if (judged != nullptr && row == *judged) return;
    judged = &row;
    if (use == read || use == update) check_read(act, row, code, span);
    if (use != read) check_write(act, row, span);
  });

  const Ref<Record> record = new Record(act.touch, code);
  if ((use == read || use == clear) && has_short_pipeline(act.touch))
    record->touch.lane = first_lane_of(act.touch.lane);
  const bool by_packer = act.touch.by_instruction() && act.touch.unit() == ThreadLane::packer;
  for_each_row([&](Row& row) {
    if (use == read) {
      row.reads[by_packer ? 0 : 1] = record;
    } else {
      row = {record, {}};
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
  const Ref<Record> record = new Record(act.touch, kAnyMapping);
  record->touch.lane = first_lane_of(act.touch.lane);
  std::ranges::fill(rows, Row{record, {}});
}

}  // namespace tensim::check
