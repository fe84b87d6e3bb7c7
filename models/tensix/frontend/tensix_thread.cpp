#include "models/tensix/frontend/tensix_thread.hpp"

#include "models/steady/tape.hpp"
#include "models/tensix/frontend/thread_status.hpp"

namespace tensim {

using isa::Opcode;

namespace {

constexpr bool later_fifos_add_capacity(Generation chip) { return chip == Generation::wormhole; }

// The others reach beyond the ControlState, or carry data into it.
bool can_tape(const Instruction& instruction) {
  switch (instruction.opcode()) {
    case Opcode::LOADIND:
    case Opcode::STOREIND:
    case Opcode::LOADREG:
    case Opcode::STOREREG:
    case Opcode::ATINCGET:
    case Opcode::ATINCGETPTR:
    case Opcode::ATSWAP:
    case Opcode::ATCAS:
    case Opcode::XMOV:
    case Opcode::STREAMWAIT:
    case Opcode::STREAMWRCFG:
    case Opcode::PACR_SETREG: return false;
    case Opcode::SETDMAREG: return isa::SETDMAREG{instruction.word}.set_signals_mode() == 0;
    default: return true;
  }
}

}  // namespace

TensixThread::TensixThread(const sc_core::sc_module_name& name, unsigned index, Generation chip,
                           const FrontendParameters& parameters)
    : sc_module(name),
      gate("gate", index, parameters.wait_release_lag, chip),
      index_(index),
      chip_(chip),
      parameters_(parameters),
      slots_(parameters.push_fifo_depth + (index == 0 ? parameters.thread0_extra_depth : 0)),
      pushed_(slots_ + kMostFusedWords - 1),
      before_replay_(parameters.replay_fifo_depth),
      before_gate_(parameters.gate_fifo_depth),
      auto_sync_(index) {}

[[gnu::noinline]] void TensixThread::push(std::span<const uint32_t> words, CoreId core, uint32_t pc,
                                          uint32_t caller) {
  for (const uint32_t word : words) {
    push_one({{word, pc, core, index_, chip_, is_trisc(core), caller, ++pushes_}, {}},
             words.size() > 1);
    pc += 4;
  }
  wake();
}

void TensixThread::push_plainly(std::span<const uint32_t> words, CoreId core, uint32_t pc,
                                uint32_t caller) {
  if (pushed_.empty()) wake();  // Otherwise it is awake, or cannot take these yet.
  for (const uint32_t& word : words) {
    if (isa::opcode_of(word) == Opcode::RESOURCEDECL) [[unlikely]]
      return push({&word, words.data() + words.size()}, core, pc, caller);
    new (&pushed_.extend()) QueuedInstruction{{word, pc, core, index_, chip_, true, caller}, {}};
    pc += 4;
    hold_slot(word);
  }
}

void TensixThread::push_one(QueuedInstruction instruction, bool fused) {
  if (observer_ != nullptr) observer_->on(event::Push{instruction, fused});
  if (!is_trisc(instruction.core)) {
    before_replay_.push_back(instruction);
    return;
  }
  if (instruction.opcode() == Opcode::RESOURCEDECL &&
      isa::unit_of(instruction.word, chip_) != isa::Unit::none) {
    return auto_sync_.declare({instruction.word});
  }
  if (auto_sync_.is_on(*config_state_)) {
    instruction.use =
        auto_sync_.classify(instruction.word, *config_state_, is_empty() || !tracked_any_);
    tracked_any_ = true;
  }
  if (jitter_.on() && pushed_.empty() && intake_from_ <= current_cycle())
    intake_from_ = current_cycle() + 1 + jitter_.delay();
  pushed_.push_back(instruction);
  hold_slot(instruction.word);
}

void TensixThread::hold_slot(uint32_t word) {
  ++slots_held_;
  if (isa::opcode_of(word) == Opcode::MOP) ++queued_mops_;
}

[[gnu::always_inline]] inline Stall TensixThread::offer_oldest(Cycle now, bool tracks) {
  const QueuedInstruction& oldest = before_gate_.front();
  Stall stall = tracks ? await_posted_stores(oldest.use, now) : Stall{};
  if (!stall) stall = gate.try_issue(oldest, now);
  gate_stall_ = stall.reason;
  return stall;
}

Stall TensixThread::offer_oldest_and_announce(Cycle now) {
  QueuedInstruction& oldest = before_gate_.front();
  oldest.issue_number = issued_ + 1;
  config_state_->reads->shared.clear();
  config_state_->reads->own.clear();
  const Stall stall = offer_oldest(now, tracked_any_);
  if (is_timing(observer_)) {
    observer_->on(stall ? event::Activity{thread_part(index_), 0, stall.reason,
                                          &gate.cause_of(stall, oldest), &oldest}
                        : event::Activity{thread_part(index_), 1, StallReason::idle, &oldest});
  }
  if (!stall)
    observer_->on(event::Issue{oldest, *config_state_->reads, config_state_->bank_of(index_)});
  return stall;
}

[[gnu::always_inline]] inline bool TensixThread::step_replay_expander() {
  if (rarely(before_gate_.full())) return false;
  if (!replay_.playing()) [[likely]] {
    if (rarely(before_replay_.empty())) return false;
    const QueuedInstruction& taken = before_replay_.front();
    if (replay_.accept(taken)) [[likely]] {
      before_gate_.push_back(taken);
      before_replay_.pop_front();
      return true;
    }
    free_slot(taken);
    before_replay_.pop_front();
    if (!replay_.playing()) return true;
  }
  before_gate_.push_back(replay_.trigger()).word = replay_.play();
  return true;
}

// Returns whether the stage is active.
template <bool kPlain>
[[gnu::always_inline]] inline bool TensixThread::step_mop_expander(Cycle now) {
  if (before_replay_.full()) return false;
  if (!mop_.expanding()) {
    if (pushed_.empty()) return false;
    const QueuedInstruction& taken = pushed_.front();
    if (taken.opcode() != Opcode::MOP && now < mop_bubble_until_) return true;
    if (!kPlain && now < intake_from_) return true;
    pushed_.pop_front();
    if (taken.opcode() != Opcode::MOP && taken.opcode() != Opcode::MOP_CFG) {
      before_replay_.push_back(taken);
      // Races cluster just after a signal, so jitter has several chances to pause there.
      if (!kPlain && jitter_.on() &&
          (taken.opcode() == Opcode::SEMPOST || taken.opcode() == Opcode::SEMGET)) {
        for (int chance = 0; chance < 8; ++chance)
          intake_from_ = std::max(intake_from_, now + jitter_.delay());
      }
      if (later_fifos_add_capacity(chip_)) {
        free_slot(taken);
        before_replay_.back().holds_fifo_slot = false;
      }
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
  const bool emits = mop_.expanding();
  if (emits) before_replay_.push_back(expanding_mop_).word = mop_.next();
  if (!mop_.expanding()) [[unlikely]] {
    mop_bubble_until_ = now + 1 + parameters_.mop_bubble;
    if (--queued_mops_ == 0) mops_done_.wake_all();
    if (!kPlain && observer_ != nullptr)
      observer_->on(event::MopExpanded{expanding_mop_, mop_.config,
                                       emits ? &before_replay_.back() : nullptr});
  }
  return true;
}

// Downstream first, so that an instruction moves one stage a cycle.
template <bool kPlain>
[[gnu::always_inline]] inline Cycle TensixThread::advance(Cycle now) {
  NodeObserver* const observer = kPlain ? MaybeObserver{} : observer_;
  const bool tracks = !kPlain && tracked_any_;
  Cycle next = kNever;
  const bool gate_sleeps = still_sleeps_on(gate_sleeps_on_);
  const auto sleep = [&](const Stall& stall, const WaitList*& sleeps_on) {
    next = std::min(next, stall.retry(*this, now));
    // Auto TTSync's stalls come first, and begin without a wake-up.
    sleeps_on = may_run_ahead() && observer == nullptr && !tracks ? stall.until : nullptr;
  };
  if (rarely(gate.has_latched_wait()) && !still_sleeps_on(latch_sleeps_on_)) {
    latch_sleeps_on_ = nullptr;
    if (const Stall latched = gate.review_latched_wait(now, observer))
      sleep(latched, latch_sleeps_on_);
  }

  bool moved = false;
  if (rarely(gate_sleeps) || rarely(before_gate_.empty())) {
    if (is_timing(observer)) {
      observer_->on(event::Activity{thread_part(index_), 0,
                                    is_empty() ? StallReason::idle : StallReason::latency});
    }
  } else if (const Stall stall =
                 observer == nullptr ? offer_oldest(now, tracks) : offer_oldest_and_announce(now)) {
    sleep(stall, gate_sleeps_on_);
  } else {
    const QueuedInstruction& oldest = before_gate_.front();
    if (tracks) {
      issued_use_.reads |= oldest.use.reads;
      issued_use_.writes |= oldest.use.writes;
    }
    if (!kPlain && tape_ != nullptr && !can_tape(oldest)) tape_->spoil();
    gate_sleeps_on_ = nullptr;
    free_slot(oldest);
    before_gate_.pop_front();
    ++issued_;
    moved = true;
  }
  moved |= step_replay_expander();
  moved |= step_mop_expander<kPlain>(now);
  if (rarely(!moved)) return next;
  moved_.wake_all();
  if (rarely(is_empty())) emptied_.wake_all();
  return now + 1;
}

Cycle TensixThread::step(Cycle now) {
  if (is_plain() && !tracked_any_) [[likely]]
    return advance<true>(now);
  return advance_with_care(now);
}

[[gnu::noinline]] Cycle TensixThread::advance_with_care(Cycle now) { return advance<false>(now); }

void TensixThread::free_slot(const Instruction& instruction) {
  if (!instruction.holds_fifo_slot) return;
  --slots_held_;
  room_for_trisc_.wake_all();
}

bool TensixThread::is_empty() const {
  return rarely(before_gate_.empty()) && before_replay_.empty() && pushed_.empty() &&
         !mop_.expanding() && !replay_.playing();
}

Stall TensixThread::drained(Cycle now) {
  return is_empty() ? gate.backend_drained(now) : Stall{StallReason::frontend_drain, &emptied_};
}

Stall TensixThread::mops_expanded() {
  return queued_mops_ == 0 ? Stall{} : Stall{StallReason::mop_drain, &mops_done_};
}

uint32_t TensixThread::queue_status() const {
  uint32_t status = 0;
  for_each_queued(
      [&](const Instruction& instruction) { status |= thread_status::bits_of(instruction); });
  return status;
}

Stall TensixThread::clear_to_access(Resources resources, bool is_store, Cycle now) {
  if (!tracked_any_) return {};
  const auto conflicts = [&](const ResourceUse& use) {
    return ((is_store ? use.touched() : use.writes) & resources) != 0;
  };
  bool queued = false;
  for_each_queued(
      [&](const QueuedInstruction& instruction) { queued |= conflicts(instruction.use); });
  if (queued) return {StallReason::auto_sync, &moved_};
  if (!conflicts(issued_use_)) return {};
  if (const Stall stall = gate.registers_written(now)) return {StallReason::auto_sync, stall.until};
  issued_use_.writes &= ~resources;
  if (is_store) issued_use_.reads &= ~resources;
  return {};
}

// A conflicting instruction from before the store would have held it back, so this one is later.
Stall TensixThread::await_posted_stores(const ResourceUse& use, Cycle now) {
  if ((use.touched() & posted_stores_) != 0) {
    if (const Stall stall = gate.config->stores_landed(trisc_of(index_))) {
      linger_until_ = kNever;
      return {StallReason::auto_sync, stall.until};
    }
    posted_stores_ = 0;
  }
  if (linger_until_ == kNever) linger_until_ = now + use.linger_cycles;
  return now < linger_until_ ? Stall{StallReason::auto_sync} : Stall{};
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
  Wait wait{basename(), {}, blocked.site(now)};
  wait.reason = gate_stall_;
  gate.explain(blocked, wait);
  return wait;
}

std::vector<Instruction> TensixThread::queued() const {
  std::vector<Instruction> instructions;
  for_each_queued([&](const Instruction& instruction) { instructions.push_back(instruction); });
  return instructions;
}

}  // namespace tensim
