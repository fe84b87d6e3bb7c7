// The lane flags and their stack. Lanes push and pop together, so each entry is a pair of masks.
#pragma once

#include "models/tensix/sfpu/lanes.hpp"
#include "models/tensix/sfpu/operation.hpp"

namespace tensim::sfpu {

class Predication {
 public:
  explicit Predication(const Traits& traits) : peek_corrupts_(traits.full_stack_peek_corrupts) {}

  LaneMask enabled() const { return current_.flags | ~current_.in_use; }
  LaneMask in_use() const { return current_.in_use; }
  unsigned depth() const { return depth_; }
  LaneMask flags() const { return current_.flags; }
  void set_flags(LaneMask lanes, LaneMask flags) {
    current_.flags = merge(lanes, flags, current_.flags);
  }

  void enable(const Operation& op);  // SFPENCC
  void complement();                 // SFPCOMPC
  void push(unsigned modifier);      // SFPPUSHC
  void pop(unsigned modifier);       // SFPPOPC
  // ORs or ANDs into the top of the stack, if there is one.
  void fold_into_top(LaneMask flags, bool with_or);

 private:
  struct Entry {
    LaneMask flags;
    LaneMask in_use;  // Where the flag decides whether the lane is enabled.
  };

  static Entry combine(unsigned modifier, Entry target, Entry source);
  Entry top_or(Entry if_empty) const { return depth_ == 0 ? if_empty : stack_[depth_ - 1]; }

  bool peek_corrupts_;
  Entry current_{kAllLanes, kAllLanes};
  std::array<Entry, 8> stack_{};
  unsigned depth_ = 0;
};

}  // namespace tensim::sfpu
