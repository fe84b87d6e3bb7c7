#include "sim/trace/timeline.hpp"

#include "models/chip/chip.hpp"
#include "sim/trace/tile_watch.hpp"

namespace tensim::trace {
namespace {

constexpr Cycle kCatchUpInterval = 32;

// Packets report from wherever they arrive, in an order that depends on the scheduler.
auto place_in_order(const Happening& happening) {
  const auto* done = std::get_if<PacketDone>(&happening.what);
  return std::tuple(happening.at, happening.tile.y, happening.tile.x, happening.what.index(),
                    done != nullptr ? done->transfer : 0);
}

}  // namespace

Timeline::Timeline(Chip& chip, const ViewOptions& options, const Views& views)
    : chip_(chip), options_(options), views_(views) {
  chip.attach(*this);
}

Timeline::~Timeline() = default;

NodeObserver* Timeline::observe(GridPoint place, const Agenda& agenda) {
  const auto has_it = [place](const TileArea& area) { return area.contains(place); };
  if (chip_.floorplan().kind_at(place) != TileKind::tensix ||
      !(options_.tiles.empty() || std::ranges::any_of(options_.tiles, has_it))) {
    return other_nodes_.emplace_back(std::make_unique<ArrivalWatch>(*this, agenda)).get();
  }
  Tile tile{std::make_unique<TileWatch>(*this, place, agenda), {place, options_.cycles, views_}};
  return tiles_.emplace(chip_.floorplan().index_of(place), std::move(tile))
      .first->second.watch.get();
}

const SourceFrame* Timeline::line_of(const Site& site) {
  const SourceFrame* line = line_at ? line_at(site) : nullptr;
  if (line == nullptr) return nullptr;
  return &lines_.try_emplace(line->place() + line->function, *line).first->second;
}

void Timeline::flush_watches() {
  for (auto& [index, tile] : tiles_) tile.watch->flush(chip_.now());
}

void Timeline::pause() {
  flush_watches();
  paused_at_ = std::min(paused_at_, chip_.now());
}

void Timeline::resume() {
  if (!is_paused()) return;
  flush_watches();
  for (auto& [index, tile] : tiles_) tile.watch->forget_code();
  hidden_cycles_ += chip_.now() - std::exchange(paused_at_, kNever);
}

void Timeline::catch_up_if_due() {
  if (chip_.now() >= next_catch_up_) catch_up();
}

// During a run, the chip's own cycle is one that every tile has reached.
void Timeline::catch_up() {
  const Cycle now = chip_.now();
  next_catch_up_ = now + kCatchUpInterval;
  Cycle known_until = now;
  for (auto& [index, tile] : tiles_) known_until = std::min(known_until, tile.watch->catch_up(now));
  play_before(shown(known_until));
}

void Timeline::play_before(Cycle end) {
  std::vector<const Happening*> due;
  for (const Happening& happening : filed_) {
    if (happening.at < end) due.push_back(&happening);
  }
  std::ranges::stable_sort(due, {}, [](const Happening* one) { return place_in_order(*one); });
  std::vector<Happening> together;
  for (auto next = due.begin(); next != due.end(); together.clear()) {
    const Happening& first = **next;
    for (; next != due.end() && (*next)->at == first.at && (*next)->tile == first.tile; ++next)
      together.push_back(**next);
    tiles_.at(chip_.floorplan().index_of(first.tile)).lanes.play(together);
  }
  std::erase_if(filed_, [end](const Happening& happening) { return happening.at < end; });
}

Cycle Timeline::finish() {
  const Cycle end = shown(chip_.now());
  flush_watches();
  play_before(end);
  for (auto& [index, tile] : tiles_) tile.lanes.finish(end);
  return std::clamp(end, options_.cycles.first, options_.cycles.last + 1);
}

}  // namespace tensim::trace
