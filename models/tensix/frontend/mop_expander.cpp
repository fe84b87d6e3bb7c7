#include "models/tensix/frontend/mop_expander.hpp"

#include "models/common/bits.hpp"

namespace tensim {
namespace {

// Template 0: each bit of a mask picks the A and B words or their "skip" twins.
namespace masked {
enum Slot : unsigned { kFlags = 1, kB, kA0, kA1, kA2, kA3, kSkipA, kSkipB };
constexpr unsigned kHasB = 0;
constexpr unsigned kHasFourAs = 1;
}  // namespace masked

// Template 1: two nested loops.
namespace nested {
enum Slot : unsigned { kOuter, kInner, kStart, kEnd0, kEnd1, kLoop0, kLoop1, kVeryLast, kLast };
}

}  // namespace

void MopExpander::start(isa::MOP operands) {
  nested_ = operands.mop_type() != 0;
  turn_ = loop_words_left_ = 0;
  if (!nested_) {
    mask_ = mask_high_ << 16 | operands.mask_low();
    flags_ = config[masked::kFlags];
    turns_ = operands.loop_count() + 1;
    return start_masked_turn();
  }
  const bool alternates = !is_nop(nested::kLoop1);
  inner_count_ = bits(config[nested::kInner], 0, 7) * (alternates ? 2 : 1);
  other_loop_slot_ = alternates ? nested::kLoop0 ^ nested::kLoop1 : 0;
  turns_ = bits(config[nested::kOuter], 0, 7);
  // An erratum: a single turn of nothing but end words runs 129 times.
  if (turns_ == 1 && inner_count_ == 0 && is_nop(nested::kStart)) turns_ = 129;
  start_nested_turn();
}

void MopExpander::start_masked_turn() {
  slot_ = turn_ < 32 && bit(mask_, turn_) ? masked::kSkipA : masked::kA0;
}

void MopExpander::leave_masked_slot() {
  using namespace masked;
  if (slot_ >= kA0 && slot_ < kA3 && bit(flags_, kHasFourAs)) {
    ++slot_;
  } else if (slot_ != kB && slot_ != kSkipB && bit(flags_, kHasB)) {
    slot_ = slot_ == kSkipA ? kSkipB : kB;
  } else {
    ++turn_;
    start_masked_turn();
  }
}

void MopExpander::start_nested_turn() {
  slot_ = nested::kStart;
  if (is_nop(nested::kStart) && !start_inner_loop()) turn_ = turns_;  // No turn has a word.
}

// Returns false if the turn has no more words.
bool MopExpander::start_inner_loop() {
  using namespace nested;
  if (inner_count_ == 0) {
    slot_ = kEnd0;
    return !is_nop(kEnd0);
  }
  loop_words_left_ = std::max(inner_count_, 2U) - 2;
  slot_ = inner_count_ == 1 ? last_slot() : unsigned{kLoop0};
  return true;
}

unsigned MopExpander::last_slot() const {
  return turn_ + 1 == turns_ ? nested::kVeryLast : nested::kLast;
}

void MopExpander::leave_nested_slot() {
  using namespace nested;
  if (slot_ >= kVeryLast) {
    slot_ = kEnd0;
    if (!is_nop(kEnd0)) return;
  } else if (slot_ >= kLoop0) {
    slot_ = last_slot();
    return;
  } else if (slot_ == kStart) {
    if (start_inner_loop()) return;
  } else if (slot_ == kEnd0) {
    slot_ = kEnd1;
    if (!is_nop(kEnd0) && !is_nop(kEnd1)) return;
  }
  if (++turn_ < turns_) start_nested_turn();
}

}  // namespace tensim
