#include "models/tensix/sfpu/predication.hpp"

#include "models/common/fault.hpp"

namespace tensim::sfpu {
namespace {

// Modifiers of SFPPUSHC and SFPPOPC. Zero moves an entry, and 1 to 12 are Boolean functions.
constexpr unsigned kInvert = 13;
constexpr unsigned kSetAll = 14;
constexpr unsigned kClearAll = 15;

LaneMask boolean_function(unsigned modifier, LaneMask target, LaneMask source) {
  switch (modifier) {
    case 1: return source;
    case 2: return ~source;
    case 3: return target & source;
    case 4: return target | source;
    case 5: return target & ~source;
    case 6: return target | ~source;
    case 7: return ~target & source;
    case 8: return ~target | source;
    case 9: return ~(target | source);
    case 10: return ~(target & source);
    case 11: return target ^ source;
    default: return ~(target ^ source);
  }
}

}  // namespace

Predication::Entry Predication::combine(unsigned modifier, Entry target, Entry source) {
  if (modifier == kSetAll || modifier == kClearAll) {
    return {all_lanes_if(modifier == kSetAll), kAllLanes};
  }
  return {boolean_function(modifier, target.flags, source.flags), source.in_use};
}

void Predication::enable(const Operation& op) {
  constexpr unsigned kToggleUse = 1;
  constexpr unsigned kUseFromImmediate = 2;
  constexpr unsigned kFlagsFromImmediate = 8;
  if (op.has(kUseFromImmediate)) {
    current_.in_use = all_lanes_if(bit(op.imm12(), 0));
  } else if (op.has(kToggleUse)) {
    current_.in_use = ~current_.in_use;
  }
  current_.flags = all_lanes_if(!op.has(kFlagsFromImmediate) || bit(op.imm12(), 1));
}

// An `else`: the lanes that the enclosing scope enables and this one does not.
void Predication::complement() {
  const Entry enclosing = top_or({kAllLanes, kAllLanes});
  current_.flags = enclosing.in_use & enclosing.flags & current_.in_use & ~current_.flags;
}

void Predication::push(unsigned modifier) {
  if (modifier == 0) {
    if (depth_ == stack_.size()) throw_undefined("a push onto the full stack of lane flags");
    stack_[depth_++] = current_;
    return;
  }
  if (depth_ == 0) throw_undefined("a change to the top of the empty stack of lane flags");
  Entry& top = stack_[depth_ - 1];
  if (modifier == kInvert) current_.flags = ~current_.flags;
  top = modifier == kInvert ? current_ : combine(modifier, top, current_);
}

void Predication::pop(unsigned modifier) {
  if (modifier == 0) {
    if (depth_ == 0) throw_undefined("a pop from the empty stack of lane flags");
    current_ = stack_[--depth_];
    return;
  }
  if (peek_corrupts_ && depth_ == stack_.size()) stack_.front() = stack_.back();
  current_ = modifier == kInvert ? Entry{~current_.flags, current_.in_use}
                                 : combine(modifier, current_, top_or({0, 0}));
}

void Predication::fold_into_top(LaneMask flags, bool with_or) {
  if (depth_ == 0) return;
  LaneMask& top = stack_[depth_ - 1].flags;
  top = with_or ? top | flags : top & flags;
}

}  // namespace tensim::sfpu
