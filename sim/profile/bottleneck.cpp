#include "sim/profile/bottleneck.hpp"

#include <fmt/format.h>

namespace tensim::profile {
namespace {

// A core or a thread that only keeps up with a resource has as much time of its own as that has. So
// the resource is named if it has this share of the other's.
constexpr double kResourcePreference = 0.75;
// With less of the run than this, speeding up one part cannot gain much.
constexpr double kDominantShare = 0.5;

struct Candidate {
  GridPoint tile;
  Breakdown own{};
};

bool is_noc_wait(StallReason reason) {
  return reason >= StallReason::poll_noc_read && reason <= StallReason::poll_noc_command;
}

Breakdown own_time_of(const Breakdown& all) {
  Breakdown own = all;
  std::erase_if(own.stalls,
                [&](const StallCycles& stall) { return !is_own_time(all.part, stall.reason); });
  return own;
}

double share(Cycle part, Cycle whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<Cycle>(whole, 1));
}

StallReason main_reason(const Breakdown& own) {
  return own.stalls.empty() || own.busy >= own.stalls[0].cycles ? StallReason::none
                                                                : own.stalls[0].reason;
}

// What follows its name.
std::string what_it_does(const Bottleneck& found, const Breakdown& own, Cycle run) {
  const auto percent = [run](Cycle cycles) { return 100 * share(cycles, run); };
  const std::string where = found.source.empty() ? "" : ", above all at " + found.source;
  if (is_unit(own.part))
    return fmt::format("busy in {:.0f}% of the cycles{}", percent(own.busy), where);
  const std::string doing = found.reason != StallReason::none
                                ? fmt::format("waiting for {}", describe(found.reason))
                            : is_core(own.part) ? "executing instructions"
                                                : "issuing instructions";
  return fmt::format("occupied in {:.0f}% of the cycles: {:.0f}% go on {}{}", percent(found.cycles),
                     percent(own.cycles_of(found.reason)), doing, where);
}

}  // namespace

bool is_own_time(Part part, StallReason reason) {
  using enum StallReason;
  if (reason == none) return true;
  if (is_unit(part)) return false;
  if (is_core(part)) {
    return is_within_core(reason) || is_noc_wait(reason) || reason == store_queue ||
           reason == poll_clock || reason == register_store;
  }
  // An unpacker that keeps its thread waiting may itself be waiting for the matrix unit.
  constexpr std::array kOwn = {
      unit_busy,    previous_instruction, wait_release, dest_hazard,  move_shadow,
      scalar_drain, packer_drain,         matrix_drain, vector_drain, vector_result,
      mover_drain,  mover_room,           config_drain, latency};
  return std::ranges::find(kOwn, reason) != kOwn.end();
}

std::optional<Bottleneck> find_bottleneck(const Stalls& stalls, const Load& busiest_path) {
  Candidate agent;
  Candidate unit;
  for (const TileStalls& tile : stalls.tiles) {
    for (const Breakdown& part : tile.parts) {
      Candidate& best = is_unit(part.part) ? unit : agent;
      Breakdown own = own_time_of(part);
      if (own.total() > best.own.total()) best = {tile.tile, std::move(own)};
    }
  }
  const Cycle agents_time = agent.own.total();
  if (agents_time == 0) return std::nullopt;

  Bottleneck found;
  std::string doing;
  if (busiest_path.cycles > unit.own.busy &&
      share(busiest_path.cycles, agents_time) >= kResourcePreference) {
    found = {busiest_path.tile, busiest_path.resource, StallReason::none, busiest_path.cycles};
    doing =
        fmt::format("in use in {:.0f}% of the cycles", 100 * share(found.cycles, stalls.cycles));
  } else {
    const auto& [tile, own] =
        share(unit.own.busy, agents_time) >= kResourcePreference ? unit : agent;
    found = {tile, std::string(name_of(own.part)), main_reason(own), own.total()};
    if (const LineStalls* line = stalls.main_line(own.part, found.reason))
      found.source = line->place();
    doing = what_it_does(found, own, stalls.cycles);
  }
  std::string name = phrase_for(found.part);
  if (found.tile && (stalls.tiles.size() > 1 || stalls.tiles[0].tile != *found.tile))
    name += fmt::format(" of tile {},{}", found.tile->x, found.tile->y);
  found.sentence =
      share(found.cycles, stalls.cycles) >= kDominantShare
          ? fmt::format("The bottleneck is {}, {}.", name, doing)
          : fmt::format(
                "The parts mostly wait for each other. The nearest to a bottleneck is {}, "
                "{}.",
                name, doing);
  return found;
}

}  // namespace tensim::profile
