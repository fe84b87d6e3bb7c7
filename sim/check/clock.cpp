#include "sim/check/clock.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

namespace tensim::check {
namespace {

// A maximum without a comparison, which 64-bit lanes lack in x86's baseline vector instructions.
void raise_all(Times& times, const Times& other) {
  const Times theirs = other;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const Time lead = times[lane] - theirs[lane];
    times[lane] -= lead & (0 - (lead >> 63));
  }
}

bool covers(const Times& times, const Times& other) {
  return std::ranges::equal(times, other, std::greater_equal{});
}

uint64_t next_serial() {
  static std::atomic<uint64_t> last;  // Devices can run on several threads.
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

}  // namespace

Clock::Block::Block(const Times& times)
    : times(times), sum(std::accumulate(times.begin(), times.end(), Time{0})) {}

void Clock::join(const Clock& other) {
  if (other.elsewhere_ != elsewhere_) join_elsewhere(other.elsewhere_);
  if (other.node_ == node_) return raise_all(own_, other.own_);
  if (const Block* mine = other.block_of(node_)) raise_all(own_, mine->times);
  if (other.node_ != kHost) join_block(other.node_, other.own_);
}

void Clock::learn(const Epoch& epoch) {
  if (epoch.node == node_) return raise(epoch.lane, epoch.time);
  Times times{};
  times[epoch.lane] = epoch.time;
  join_block(epoch.node, times);
}

// Gives one of the two where it can, and the second if they are equal, so that clocks converge on
// the same blocks and later joins compare only pointers.
Ref<const Clock::Block> Clock::joined(const Block* first, const Block* second) {
  if (first == nullptr || second == nullptr) return first != nullptr ? first : second;
  if (first->sum > second->sum) std::swap(first, second);
  if (covers(second->times, first->times)) return second;
  Times times = first->times;
  raise_all(times, second->times);
  return new Block(times);
}

void Clock::join_elsewhere(const Ref<Elsewhere>& other) {
  if (!other || (elsewhere_ && elsewhere_->is_known_to_cover(*other))) return;
  if (!elsewhere_ || other->is_known_to_cover(*elsewhere_)) {
    elsewhere_ = other;
    return;
  }
  const uint64_t old_serial = elsewhere_->serial;
  std::vector<std::pair<NodeId, Ref<const Block>>> changes;
  bool other_is_result = elsewhere_->nodes.size() <= other->nodes.size();
  for (size_t node = 0; node < other->nodes.size(); ++node) {
    const Block* mine = block_of(node);
    const Block* theirs = other->nodes[node].get();
    if (mine == theirs) continue;
    Ref<const Block> result = joined(mine, theirs);
    other_is_result &= result == theirs;
    if (result != mine) changes.emplace_back(node, std::move(result));
  }
  if (other_is_result) {
    elsewhere_ = other;
    other->note_that_it_covers(old_serial);
    return;
  }
  for (auto& [node, block] : changes) set_block(node, std::move(block));
  elsewhere_->note_that_it_covers(other->serial);
}

void Clock::join_block(NodeId node, const Times& times) {
  const Block* known = block_of(node);
  if (known != nullptr && covers(known->times, times)) return;
  Times raised = times;
  if (known != nullptr) raise_all(raised, known->times);
  set_block(node, new Block(raised));
}

void Clock::set_block(NodeId node, Ref<const Block> block) {
  if (!elsewhere_) {
    elsewhere_ = new Elsewhere;
  } else if (elsewhere_->use_count() > 1) {
    const Ref<Elsewhere> shared = std::exchange(elsewhere_, new Elsewhere);
    elsewhere_->nodes = shared->nodes;
    elsewhere_->note_that_it_covers(shared->serial);
  }
  elsewhere_->serial = next_serial();
  if (elsewhere_->nodes.size() <= node) elsewhere_->nodes.resize(node + 1);
  elsewhere_->nodes[node] = std::move(block);
}

}  // namespace tensim::check
