#pragma once

#include <algorithm>
#include <vector>

namespace tensim {

class Watcher {
 public:
  virtual void before_change() = 0;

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

 private:
  std::vector<Watcher*> watchers_;
};

}  // namespace tensim
