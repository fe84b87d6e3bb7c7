#include "sim/trace/tile_lanes.hpp"

namespace tensim::trace {

void TileLanes::play(std::span<const Happening> happenings) {
  now_ = happenings.front().at;
  for (const Happening& happening : happenings)
    std::visit([this](const auto& what) { take(what); }, happening.what);
  for (; changed_lanes_ != 0; changed_lanes_ &= changed_lanes_ - 1)
    show(std::countr_zero(changed_lanes_));
  // A wait that began in this cycle may have just missed one.
  for (const Happening& happening : happenings) {
    if (const auto* release = std::get_if<Release>(&happening.what)) take(*release);
  }
}

void TileLanes::take(const Release& release) {
  for (uint32_t parts = release.parts; parts != 0; parts &= parts - 1) {
    const int lane = std::countr_zero(parts);
    const LaneState& wait = shown_[lane];
    if (wait.reason == StallReason::none) continue;
    if (std::ranges::count(release.reasons, wait.reason) != 0 ||
        (wait.address != 0 && wait.address - release.address < release.bytes)) {
      open_[lane].released_by = release.cause;
    }
  }
}

void TileLanes::take(const TransferStart& start) {
  in_flight_.emplace(start.transfer.number, start);
  ++latest_[start.transfer.start.lane].value;
  changed_lanes_ |= 1U << start.transfer.start.lane;
}

void TileLanes::take(const PacketDone& done) {
  const auto found = in_flight_.find(done.transfer);
  if (found == in_flight_.end() || --found->second.packets != 0) return;
  const Transfer& transfer = found->second.transfer;
  --latest_[transfer.start.lane].value;
  changed_lanes_ |= 1U << transfer.start.lane;
  end_transfer(transfer, now_);
  in_flight_.erase(found);
}

void TileLanes::take(const StateChange& change) {
  latest_[change.lane] = change.state;
  changed_lanes_ |= 1U << change.lane;
}

void TileLanes::take(const WordChange& change) {
  words_[change.lane] = change.word;
  changed_lanes_ |= 1U << change.lane;
}

void TileLanes::take(const Issued& issued) {
  if (!cycles_.contains(now_)) return;
  for (const auto& view : views_) view->on_issue(tile_, now_, issued);
}

void TileLanes::take(const Completed& completed) {
  for (const auto& view : views_) view->on_completion(tile_, completed);
}

void TileLanes::show(Lane lane) {
  LaneState state = latest_[lane];
  const auto part = static_cast<Part>(lane);
  if (state.has_pc() && !is_core(part) && (!is_unit(part) || state.reason == StallReason::none))
    state.word = words_[lane];
  if (state == shown_[lane]) return;
  end_slice(lane, now_);
  shown_[lane] = state;
  if (now_ > cycles_.last) return;
  for (const auto& view : views_) view->on_change({tile_, lane, now_}, state);
}

void TileLanes::end_slice(Lane lane, Cycle end) {
  OpenSlice slice = std::exchange(open_[lane], {end});
  if (slice.released_by && (slice.released_by->at < cycles_.first || end > cycles_.last))
    slice.released_by.reset();
  const Cycle start = std::max(slice.since, cycles_.first);
  end = std::min(end, cycles_.last + 1);
  if (start >= end || shown_[lane].is_blank()) return;
  for (const auto& view : views_)
    view->on_slice({{tile_, lane, start}, end - start, shown_[lane], slice.released_by});
}

void TileLanes::end_transfer(Transfer transfer, Cycle end) {
  transfer.start.at = std::max(transfer.start.at, cycles_.first);
  end = std::min(end, cycles_.last + 1);
  if (transfer.start.at >= end) return;
  for (const auto& view : views_) view->on_transfer(transfer, end);
}

void TileLanes::finish(Cycle end) {
  for (Lane lane = 0; lane < kLanes; ++lane) {
    open_[lane].released_by.reset();
    end_slice(lane, end);
  }
  for (const auto& [number, start] : in_flight_) end_transfer(start.transfer, end);
}

}  // namespace tensim::trace
