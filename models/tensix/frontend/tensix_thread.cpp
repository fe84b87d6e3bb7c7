#include "models/tensix/frontend/tensix_thread.hpp"

namespace tensim {

using isa::Opcode;

TensixThread::TensixThread(const sc_core::sc_module_name& name, unsigned index, Generation chip,
                           const FrontendParameters& parameters)
    : sc_module(name),
      gate("gate", index, parameters.wait_release_lag),
      index_(index),
      chip_(chip),
      parameters_(parameters),
      pushed_(parameters.push_fifo_depth + (index == 0 ? parameters.thread0_extra_depth : 0)),
      before_replay_(parameters.replay_fifo_depth),
      before_gate_(parameters.gate_fifo_depth) {}

Stall TensixThread::try_push(uint32_t word, CoreId core, uint32_t pc) {
  const bool from_trisc = is_trisc(core);
  if (from_trisc ? slots_held_ == pushed_.capacity() : before_replay_.full()) {
    return {StallReason::fifo_full, &room_};
  }
  (from_trisc ? pushed_ : before_replay_).push_back({word, pc, core, index_, chip_, from_trisc});
  if (from_trisc) {
    ++slots_held_;
    if (isa::opcode_of(word) == Opcode::MOP) ++queued_mops_;
  }
  wake();
  return {};
}

// Downstream first, so that an instruction moves one stage a cycle.
Cycle TensixThread::step(Cycle now) {
  Cycle next = kNever;
  if (const Stall latched = gate.review_latched_wait(now)) next = latched.retry(*this, now);

  bool moved = false;
  if (!before_gate_.empty()) {
    const Stall stall = gate.try_issue(before_gate_.front(), now);
    gate_stall_ = stall.reason;
    if (stall) {
      next = std::min(next, stall.retry(*this, now));
    } else {
      free_slot(before_gate_.front());
      before_gate_.pop_front();
      ++issued_;
      moved = true;
    }
  }
  moved |= step_replay_expander();
  moved |= step_mop_expander(now);
  if (!moved) return next;
  if (is_empty()) emptied_.wake_all();
  return now + 1;
}

bool TensixThread::step_replay_expander() {
  if (before_gate_.full()) return false;
  if (replay_.playing()) {
    before_gate_.push_back(replay_.play());
    return true;
  }
  if (before_replay_.empty()) return false;
  const Instruction taken = before_replay_.front();
  if (before_replay_.full()) room_.wake_all();
  before_replay_.pop_front();
  const std::optional<Instruction> emitted = replay_.accept(taken);
  if (emitted) before_gate_.push_back(*emitted);
  if (!emitted || !emitted->holds_fifo_slot) free_slot(taken);
  return true;
}

// Returns whether the stage is active.
bool TensixThread::step_mop_expander(Cycle now) {
  if (before_replay_.full()) return false;
  if (!mop_.expanding()) {
    if (pushed_.empty()) return false;
    const Instruction taken = pushed_.front();
    if (taken.opcode() != Opcode::MOP && now < mop_bubble_until_) return true;
    pushed_.pop_front();
    if (taken.opcode() != Opcode::MOP && taken.opcode() != Opcode::MOP_CFG) {
      before_replay_.push_back(taken);
      return true;
    }
    free_slot(taken);
    if (taken.opcode() == Opcode::MOP_CFG) {
      mop_.set_mask_high({taken.word});
      return true;
    }
    expanding_mop_ = taken;
    expanding_mop_.holds_fifo_slot = false;
    mop_.start({taken.word});
  }
  if (mop_.expanding()) {
    expanding_mop_.word = mop_.next();
    before_replay_.push_back(expanding_mop_);
  }
  if (!mop_.expanding()) {
    mop_bubble_until_ = now + 1 + parameters_.mop_bubble;
    if (--queued_mops_ == 0) mops_done_.wake_all();
  }
  return true;
}

void TensixThread::free_slot(const Instruction& instruction) {
  if (!instruction.holds_fifo_slot) return;
  --slots_held_;
  room_.wake_all();
}

bool TensixThread::is_empty() const {
  return before_gate_.empty() && before_replay_.empty() && pushed_.empty() && !mop_.expanding() &&
         !replay_.playing();
}

Stall TensixThread::drained(Cycle now) {
  return is_empty() ? gate.backend_drained(now) : Stall{StallReason::frontend_drain, &emptied_};
}

Stall TensixThread::mops_expanded() {
  return queued_mops_ == 0 ? Stall{} : Stall{StallReason::mop_drain, &mops_done_};
}

void TensixThread::discard_unexpanded() {
  slots_held_ -= pushed_.size();
  pushed_.clear();
  mop_.abort();
  queued_mops_ = 0;
  emptied_.wake_all();
}

std::optional<Wait> TensixThread::wait(Cycle now) const {
  if (before_gate_.empty() || gate_stall_ == StallReason::none) return std::nullopt;
  const Instruction& blocked = before_gate_.front();
  return Wait{basename(), "waits for " + gate.explain(blocked, gate_stall_), blocked.site(now)};
}

}  // namespace tensim
