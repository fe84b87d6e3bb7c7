#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tensim {

class Watcher {
 public:
  virtual void before_change() = 0;
  // Returns true if it has no need to hear that this register is about to take this value.
  virtual bool sleeps_through(uint32_t /*address*/, uint32_t /*value*/) { return false; }

 protected:
  ~Watcher() = default;
};

// Tells watchers, once, that a piece of state is about to change. They hear of it beforehand so
// that a parked core can catch up on the old value.
class Watchpoint {
 public:
  void add(Watcher& watcher) {
    if (std::find(watchers_.begin(), watchers_.end(), &watcher) == watchers_.end()) {
      watchers_.push_back(&watcher);
    }
  }

  void notify() {
    while (!watchers_.empty()) {
      Watcher* watcher = watchers_.back();
      watchers_.pop_back();
      watcher->before_change();
    }
  }

  // For a register whose next value is known.
  void notify(uint32_t address, uint32_t value) {
    if (watchers_.size() != 1 || !watchers_[0]->sleeps_through(address, value)) notify();
  }

  const std::vector<Watcher*>& watchers() const { return watchers_; }

 private:
  std::vector<Watcher*> watchers_;
};

}  // namespace tensim
