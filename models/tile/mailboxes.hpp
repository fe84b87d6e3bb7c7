// The word queues between the cores of a tile.
#pragma once

#include <vector>

#include "models/common/stall.hpp"
#include "models/common/watchpoint.hpp"

namespace tensim {

class WordQueue {
 public:
  size_t size() const { return words_.size(); }
  const std::vector<uint32_t>& words() const { return words_; }  // Oldest first.
  void push(uint32_t word) {
    announce();
    words_.push_back(word);
  }
  uint32_t pop() {
    announce();
    const uint32_t word = words_.front();
    words_.erase(words_.begin());
    return word;
  }
  void clear() {
    announce();
    words_.clear();
  }

  WaitList changed;
  Watchpoint watchpoint;

 private:
  void announce() {
    watchpoint.notify();
    changed.wake_all();
  }

  std::vector<uint32_t> words_;
};

// A queue from each of B, T0, T1 and T2 to each of them. A writer's four share one depth.
class Mailboxes {
 public:
  static constexpr unsigned kPeers = 4;

  explicit Mailboxes(uint32_t depth) : depth_(depth) {}

  WordQueue& queue(unsigned from, unsigned to) { return queues_[from][to]; }
  const WordQueue& queue(unsigned from, unsigned to) const { return queues_[from][to]; }

  Stall try_send(unsigned from, unsigned to, uint32_t word) {
    size_t used = 0;
    for (const WordQueue& outgoing : queues_[from]) used += outgoing.size();
    if (used >= depth_) return {StallReason::mailbox_full, &room_};
    queues_[from][to].push(word);
    return {};
  }

  uint32_t receive(unsigned from, unsigned to) {
    room_.wake_all();
    return queues_[from][to].pop();
  }

  void discard_sent_by(unsigned from) {
    for (WordQueue& outgoing : queues_[from]) outgoing.clear();
  }

 private:
  uint32_t depth_;
  std::array<std::array<WordQueue, kPeers>, kPeers> queues_;
  WaitList room_;
};

}  // namespace tensim
