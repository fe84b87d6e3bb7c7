// How the fast scheduler moves a chip through time: in windows within which no node can affect
// another. So a window's nodes can run in any order, or side by side.
//
// A short window lasts the NoC's least latency. A long one needs a network with nothing due, and
// ends as soon as a tile is about to send. docs/performance.md has the reasoning.
#include <mutex>

#include "models/chip/chip.hpp"
#include "models/chip/crew.hpp"
#include "models/chip/host_history.hpp"

namespace tensim {
namespace {

constexpr Cycle kLongWindow = 2048;
// While nobody observes, few nodes may share out this many cycles instead. A steady loop gains only
// from the whole turns in a window.
constexpr Cycle kLongWindowWork = 1 << 19;
// Fewer tiles stay in the host's cache anyway, so they gain too little to risk a replay.
constexpr size_t kFewestTilesToRunAhead = 8;
// Most nodes that fall quiet wait for a packet that is on its way, so they are not retired at once.
constexpr unsigned kWindowsPerRetirement = 256;

// Without a branch, since the host cannot predict which nodes are due.
std::span<uint32_t> list_due_before(Cycle end, std::span<const Cycle> due,
                                    std::vector<uint32_t>& room) {
  room.resize(due.size());
  const std::span<uint32_t> indices = room;
  size_t count = 0;
  for (size_t index = 0; index < due.size(); ++index) {
    indices[count] = index;
    count += static_cast<size_t>(due[index] < end);
  }
  return indices.first(count);
}

}  // namespace

struct Chip::Window {
  struct Failure {
    Node* node;
    std::exception_ptr error;
  };

  // Returns when the node is next due.
  Cycle run(Node& node, bool is_watched) {
    if (is_long) node.stops_before_sending_ = true;
    const Cycle due = run_to_end(node, is_watched);
    if (is_long) node.stops_before_sending_ = false;
    return due;
  }

  Cycle run_to_end(Node& node, bool is_watched) {
    const Cycle until = end.load(std::memory_order_relaxed);
    try {
      while (true) {
        node.run_due_parts(until);
        const bool stops =
            node.take_interrupt() && (is_watched || (is_long && !node.is_off_network()));
        if (stops) stop_at(node.now());
        if (const Cycle due = node.next_due(); stops || due >= until) return due;
      }
    } catch (...) {
      // The rest of a short window still runs, so that no result depends on the nodes' order.
      if (is_watched || is_long) stop_at(node.now());
      const std::lock_guard lock(mutex);
      failures.push_back({&node, std::current_exception()});
      return kNever;
    }
  }

  void stop_at(Cycle cycle) {
    const std::lock_guard lock(mutex);
    end = std::min(end.load(), cycle);
    is_cut_short = true;
  }

  std::atomic<Cycle> end;
  // Every other window is, since the nodes that ran last are the likeliest to be in the cache
  // still.
  bool runs_backwards;
  bool is_long = false;
  bool has_rivals = false;  // It is long, and several tiles run in it.
  std::mutex mutex = {};    // For these two.
  bool is_cut_short = false;
  std::vector<Failure> failures = {};
};

void Chip::run_due_parts(Cycle end, Node* watched) {
  const Cycle start = now_;
  const Cycle lookahead = network_.lookahead();
  const Cycle longest =
      std::max(kLongWindow, observers_.empty() ? kLongWindowWork / (active_.size() + 1) : 0);
  for (size_t index = 0; index < active_.size(); ++index) due_[index] = active_[index]->next_due();
  for (unsigned windows = 0;; ++windows) {
    if (windows % kWindowsPerRetirement == 0) retire_quiescent_nodes();
    Cycle due = network_.next_due();
    for (size_t index = 0; index < due_.size() && due > now_; ++index)
      due = std::min(due, due_[index]);
    if (due == kNever && watched != nullptr) {
      // The last window may have reached past the last cycle in which anything happened.
      retire_quiescent_nodes();
      now_ = std::min(end, std::max({start, last_retired_at_, network_.idle_from()}));
      break;
    }
    now_ = std::clamp(due, now_, end);
    if (now_ == end) break;
    Window window{now_ + std::min(lookahead, end - now_), windows % 2 != 0};
    network_.deliver_until(window.end);
    if (history_ && network_.idle_from() != 0) history_.reset();
    lengthen(window, std::min(network_.next_due(), now_ + std::min(longest, end - now_)));
    if (run_window(window, watched)) break;
    if (on_progress) on_progress();
  }
  network_.route_until(now_);
  for (Node* active : active_) active->skip_to(now_);
}

// One tile can run until another is due. Several can pass each other only if there is a way back.
void Chip::lengthen(Window& window, Cycle end) const {
  const Cycle short_end = window.end;
  Cycle first = kNever;
  Cycle second = kNever;
  for (size_t index = 0; index < due_.size() && end > short_end; ++index) {
    const Cycle due = due_[index];
    if (due >= end) continue;
    if (!active_[index]->is_off_network()) end = due;
    second = std::min(second, std::max(first, due));
    first = std::min(first, due);
    if (!history_) end = std::min(end, second);
  }
  if (end <= short_end) return;
  const size_t tiles = std::ranges::count_if(due_, [end](Cycle due) { return due < end; });
  window.has_rivals = tiles >= kFewestTilesToRunAhead;
  window.end = window.has_rivals ? end : std::clamp(second, short_end, end);
  window.is_long = window.end > short_end;
}

// Returns true if the watched node's owner must look at it again.
bool Chip::run_window(Window& window, Node* watched) {
  const auto run = [&](uint32_t index) {
    if (due_[index] >= window.end.load(std::memory_order_relaxed)) return;
    Node& node = *active_[index];
    due_[index] = window.run(node, &node == watched);
  };
  // The watched node goes first, because it may bring the end forward for the others.
  if (watched != nullptr && watched->active_index_ != Node::kInactive) run(watched->active_index_);
  if (crew_) {
    share_window(window, run);
  } else {
    const std::span<uint32_t> runners = list_due_before(window.end, due_, runners_);
    if (window.runs_backwards) std::ranges::reverse(runners);
    for (const uint32_t index : runners) __builtin_prefetch(&active_[index]->agenda_);
    for (const uint32_t index : runners) run(index);
  }
  now_ = window.end;
  if (window.has_rivals && window.is_cut_short) take_back_tiles_ahead(window);
  if (window.failures.empty()) return window.is_cut_short && watched != nullptr;

  const Window::Failure& first = *std::ranges::min_element(window.failures, {}, [](auto& failure) {
    return std::pair(failure.node->now(), failure.node->rank_);
  });
  now_ = first.node->now();
  std::rethrow_exception(first.error);
}

void Chip::share_window(const Window& window, const std::function<void(uint32_t)>& run) {
  // The host's callbacks come on the host's own thread.
  if (host_node_->active_index_ != Node::kInactive) run(host_node_->active_index_);
  const Cycle end = window.end;
  const std::span<const uint32_t> runners = list_due_before(end, due_, runners_);
  if (runners.size() == 1) return run(runners[0]);
  crew_->for_each(runners.size(), end - now_, window.runs_backwards,
                  [&](uint32_t item) { run(runners[item]); });
}

// Those that have passed the window's end, or have faulted, are built anew and brought to it. Short
// windows then meet the packet or the fault, as if no tile had ever run ahead.
void Chip::take_back_tiles_ahead(Window& window) {
  for (unsigned place = 0; place < nodes_.size(); ++place) {
    const Node* old = nodes_[place].get();
    if (old == nullptr || (old->now() <= now_ &&
                           std::ranges::count(window.failures, old, &Window::Failure::node) == 0))
      continue;
    const size_t index = old->active_index_;
    const unsigned rank = old->rank_;
    build_tile(floorplan_.place_of(place));
    Node& tile = *nodes_[place];
    tile.active_index_ = index;
    tile.rank_ = rank;
    history_->replay(place, tile, now_);
    active_[index] = &tile;
    due_[index] = tile.next_due();
  }
  // A tile can know of its command some time before the packet leaves, and others may follow.
  const auto turns_to_network = [](const Node* node) {
    return dynamic_cast<const ProcessorTile*>(node) != nullptr && !node->is_off_network();
  };
  if (!window.failures.empty() || std::ranges::any_of(active_, turns_to_network)) history_.reset();
  window.failures.clear();
}

void Chip::retire_quiescent_nodes() {
  size_t kept = 0;
  for (size_t index = 0; index < active_.size(); ++index) {
    Node& node = *active_[index];
    if (due_[index] == kNever && node.quiescent()) {
      last_retired_at_ = std::max(last_retired_at_, node.now());
      node.active_index_ = Node::kInactive;
      continue;
    }
    due_[kept] = due_[index];
    active_[kept] = &node;
    node.active_index_ = kept++;
  }
  active_.resize(kept);
  due_.resize(kept);
}

}  // namespace tensim
