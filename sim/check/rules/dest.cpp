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

// The matrix and the vector unit take a few cycles for everything, and wait for one another.
bool has_short_pipeline(const Touch& touch) {
  return touch.by_instruction() &&
         (touch.unit() == ThreadLane::matrix || touch.unit() == ThreadLane::vector);
}

// They read as they issue, and that is also when ZEROACC acts.
Touch finishing_at_issue(Touch touch) {
  touch.lane = first_lane_of(touch.lane);
  return touch;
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

void DestRule::read(const Act& act, unsigned row, uint8_t mapping, Span span) {
  const Touch& write = rows_[row].write;
  if (!write) return report(kUnwrittenDest, {act.touch, "reads"}, {}, span);
  if (write.lane != act.touch.lane && !write.finished_before(act.clock))
    judge({write, "writes"}, act, "reads", span);
  if (mapping != mappings_[row] && mapping != kAnyMapping && mappings_[row] != kAnyMapping)
    report(kMappingChanged, {write, "writes"}, {act.touch, "reads"}, span);
}

void DestRule::write(const Act& act, unsigned row, uint8_t mapping, Span span) {
  Row& state = rows_[row];
  const auto check = [&](const Touch& earlier, std::string_view verb) {
    if (earlier.lane != act.touch.lane && !earlier.finished_before(act.clock))
      judge({earlier, verb}, act, "writes", span);
  };
  check(state.write, "writes");
  for (Touch& read : state.reads) {
    check(read, "reads");
    read.time = 0;
  }
  state.write = act.touch;
  mappings_[row] = mapping;
}

void DestRule::access(const Act& act, const DestRows& rows, const DestMapping* mapping,
                      event::Use use) {
  if (rows.count == 0) return;
  rows_.resize(kDestRows);
  const unsigned low_half = rows.wide ? kLowHalfDistance : 0;
  const Span span{std::min(rows.storage[0], rows.storage[rows.count - 1]),
                  std::max(rows.storage[0], rows.storage[rows.count - 1]) + low_half};
  const bool clears = use == event::Use::clear;
  const uint8_t code = mapping == nullptr || clears
                           ? kAnyMapping
                           : uint8_t{mapping->remap} | (mapping->swizzle && rows.wide) << 1;
  const Touch reader = has_short_pipeline(act.touch) ? finishing_at_issue(act.touch) : act.touch;
  const bool by_packer = act.touch.by_instruction() && act.touch.unit() == ThreadLane::packer;
  const auto touch_row = [&](unsigned row) {
    if (use == event::Use::read || use == event::Use::update) read(act, row, code, span);
    if (use == event::Use::read) {
      rows_[row].reads[by_packer ? 0 : 1] = reader;
      return;
    }
    write(act, row, code, span);
    if (clears) rows_[row].write = reader;
  };
  for (unsigned i = 0; i < rows.count; ++i) {
    touch_row(rows.storage[i]);
    if (rows.wide) touch_row(rows.storage[i] + low_half);
  }
}

void DestRule::clear(const Act& act, unsigned first_row, unsigned rows) {
  rows_.resize(kDestRows);
  const Lane at_issue = first_lane_of(act.touch.lane);
  for (unsigned row = first_row; row < first_row + rows; ++row) {
    write(act, row, kAnyMapping, {first_row, first_row + rows - 1});
    rows_[row].write.lane = at_issue;
  }
}

}  // namespace tensim::check
