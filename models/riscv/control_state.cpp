// What the parts of a core give to a ControlState. A member that is left out here must be one that
// cannot change in a taped turn, or one that no timing depends on.
#include "models/steady/control_state.hpp"

#include "models/riscv/core.hpp"

namespace tensim::riscv {
namespace {

void list_access(ControlState& state, const BusAccess& access) {
  state.same(access.pc, access.address, access.bytes, access.caller);
}

}  // namespace

// A parked core stays as it was when it parked, so its times count from its own next cycle.
void Core::list_state(ControlState& state) {
  take_back();
  state.count(instructions_);
  state.same(state_.has_value(), prediction_allowed_, calls.current());
  stores.list_state(state);
  data_cache.list_state(state);
  if (!state_) return;
  State& own = *state_;
  state.same(own.pc, own.paused, own.has_fetched, own.has_fetched ? own.fetched.word : 0,
             own.csrs.cfg0(), own.csrs.is_strongly_ordered(), own.waiting_load.has_value());
  if (own.waiting_load) {
    state.same(own.waiting_load->instruction.word, own.waiting_load->reason);
    list_access(state, own.waiting_load->access);
  }
  state.times(own.local_ram_ready_at);
  own.spin.list_state(state);
  if (own.spin.proven()) state.times(due_);
  own.scoreboard.list_state(state);
  own.fetch_unit.list_state(state, own.scoreboard.stage_free_at());
}

void SpinDetector::list_state(ControlState& state) const {
  state.require(!on_trial());
  state.same(suspicion.stage);
  if (suspicion.stage == Stage::suspecting)
    state.same(suspicion.head, suspicion.other_jumps, suspicion.changed_turns);
  if (!proven()) return;
  state.same(loop_.head, loop_.period, loop_.instructions, loop_.polled_address, loop_.polled_value,
             loop_.is_pair);
}

void Scoreboard::list_state(ControlState& state) {
  const Cycle first = head.stage_free_at + 1;
  state.same(crowded_for_);
  state.times(head.stage_free_at);
  state.times_from(first, head.all_retired_at, retire_slot_at_, line_arrives_at_, ready_);
  for (SlotTimes* slots : {&loads_, &retire_queue_}) {
    for (unsigned age = 0; age < slots->depth(); ++age)
      state.times_from(first, slots->from_newest(age));
  }
}

void InstructionCache::list_state(ControlState& state) const { state.same(lines_); }

void BranchPredictor::list_state(ControlState& state) const { state.same(entries_); }

void DataCache::list_state(ControlState& state) const {
  for (uint32_t age = 0; age < count_; ++age) {
    const Line& line = lines_[place_of(age)];
    state.same(line.number, line.number != kEmpty ? line.words : Words{});
  }
}

void StoreQueue::list_state(ControlState& state) {
  state.same(entries_.size(), atomic_result_, refused_for_);
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    Entry& entry = entries_[index];
    list_access(state, entry.access);
    state.same(entry.value, entry.atomic, entry.line, entry.byte_mask, entry.inline_words,
               entry.has_l1_turn);
    state.times(entry.merge_until, entry.leaves_from);
  }
}

void L1StorePorts::list_state(ControlState& state) { state.times(port_free_at_, bank_free_at_); }

void FetchUnit::list_state(ControlState& state, Cycle next_issue) {
  if (position.next_fill_centicycle <= next_issue * kCenticycles) position.next_fill_centicycle = 0;
  state.same(position.line, position.restarted_at_pc);
  state.times_from(next_issue + 1, position.line_ready_at);
  state.fine_time(position.next_fill_centicycle, kCenticycles);
  cache_.list_state(state);
  predictor_.list_state(state);
}

}  // namespace tensim::riscv
