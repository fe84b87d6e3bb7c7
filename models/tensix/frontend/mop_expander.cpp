#include "models/tensix/frontend/mop_expander.hpp"

#include "models/common/bits.hpp"

namespace tensim {
namespace {

// Template 0: each bit of a mask picks the A and B words or their "skip" twins.
namespace masked {
enum Slot : unsigned { kFlags = 1, kB, kA0, kA1, kA2, kA3, kSkipA, kSkipB };
constexpr unsigned kHasB = 0;
constexpr unsigned kHasFourAs = 1;
constexpr unsigned kPositionOfB = 4;
}  // namespace masked

// Template 1: two nested loops.
namespace nested {
enum Slot : unsigned { kOuter, kInner, kStart, kEnd0, kEnd1, kLoop0, kLoop1, kVeryLast, kLast };
}

}  // namespace

void MopExpander::start(isa::MOP operands) {
  nested_ = operands.mop_type() != 0;
  turn_ = position_ = plain_inner_words_ = 0;
  if (nested_) {
    alternates_ = !is_nop(nested::kLoop1);
    inner_count_ = bits(config[nested::kInner], 0, 7) * (alternates_ ? 2 : 1);
    plain_inner_words_ = std::max(inner_count_, 2U) - 2;
    other_inner_slot_ = alternates_ ? nested::kLoop0 ^ nested::kLoop1 : 0;
    turns_ = bits(config[nested::kOuter], 0, 7);
    positions_ = inner_count_ + 3;
    // An erratum: a single turn of nothing but end words runs 129 times.
    if (turns_ == 1 && inner_count_ == 0 && is_nop(nested::kStart)) turns_ = 129;
  } else {
    mask_ = mask_high_ << 16 | operands.mask_low();
    flags_ = config[masked::kFlags];
    turns_ = operands.loop_count() + 1;
    positions_ = masked::kPositionOfB + 1;
  }
  find_slot();
}

unsigned MopExpander::masked_slot() const {
  using namespace masked;
  const bool skip = turn_ < 32 && bit(mask_, turn_);
  if (position_ == 0) return skip ? kSkipA : kA0;
  if (position_ == kPositionOfB) {
    if (bit(flags_, kHasB)) return skip ? kSkipB : kB;
  } else if (!skip && bit(flags_, kHasFourAs)) {
    return kA0 + position_;
  }
  return kNoSlot;
}

unsigned MopExpander::nested_slot() const {
  using namespace nested;
  if (position_ == 0) return is_nop(kStart) ? kNoSlot : unsigned{kStart};
  if (position_ < inner_count_) return alternates_ && position_ % 2 == 0 ? kLoop1 : kLoop0;
  if (position_ == inner_count_) return turn_ + 1 == turns_ ? kVeryLast : kLast;
  const unsigned end = position_ == inner_count_ + 1 ? kEnd0 : kEnd1;
  return is_nop(kEnd0) || is_nop(end) ? kNoSlot : end;
}

void MopExpander::step_position() {
  if (++position_ < positions_) return;
  position_ = 0;
  ++turn_;
}

void MopExpander::find_slot() {
  for (; expanding(); step_position()) {
    slot_ = nested_ ? nested_slot() : masked_slot();
    if (slot_ != kNoSlot) return;
  }
}

}  // namespace tensim
