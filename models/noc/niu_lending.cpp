// How an interface unit lends its registers to a core that runs ahead. It foretells that a counter
// will stay as it is, and that a command will be prompt: accepted as soon as any can be.
#include "models/common/bits.hpp"
#include "models/noc/niu.hpp"

namespace tensim {

// Nobody else may be waiting for something that the core's stores would change.
bool Niu::may_lend(Cycle now) const {
  return loan_.borrower == nullptr && now >= loan_.refused_until && commands_.empty() &&
         shared_floorplan_ != nullptr && watchpoint_.watchers().empty() &&
         !counters_.any_watched(kCountersOfCommands);
}

Cycle Niu::prompt_acceptance(Cycle started_at) const {
  return started_at + 1 + std::min(parameters_.command_latency, parameters_.request_latency);
}

// Returns false if the last command is sure to be there still.
inline bool Niu::counts_on_free_buffer(Cycle at) {
  if (loan_.starts.empty()) return true;
  Loan::Start& last = loan_.starts.back();
  if (at < prompt_acceptance(last.at)) return false;
  return last.must_be_prompt = true;
}

bool Niu::load_early(uint32_t address, Cycle at, uint32_t& word) {
  const uint32_t offset = address % kRegisterBytes;
  if (const std::optional<NocCounter> counter = counter_at(offset)) {
    if (may_be_behind(*counter) || (!loan_.starts.empty() && changes_with_commands(*counter)))
      return false;
    loan_.read_until[changes_with_commands(*counter)] = at;
    word = counters_.foresee(*counter);
    return true;
  }
  const unsigned initiator = layout_.initiator_at(offset);
  if (initiator >= kInitiators || layout_.field_at(offset) != layout_.command) return false;
  const bool was_last = !loan_.starts.empty() && loan_.starts.back().initiator == initiator;
  word = was_last && !counts_on_free_buffer(at) ? 1 : 0;
  return true;
}

inline void Niu::remember_field(unsigned initiator, uint32_t field, Cycle at) {
  loan_.overwritten.extend() = {at, static_cast<uint16_t>(initiator), static_cast<uint16_t>(field),
                                initiators_[initiator].read(field)};
}

bool Niu::store_early(uint32_t address, uint32_t value, Cycle lands_at) {
  const uint32_t offset = address % kRegisterBytes;
  const unsigned initiator = layout_.initiator_at(offset);
  const uint32_t field = layout_.field_at(offset);
  if (initiator >= kInitiators || field > layout_.command) return false;
  if (field == layout_.command) return bit(value, 0) && start_early(initiator, lands_at);
  remember_field(initiator, field, lands_at);
  initiators_[initiator].write(field, value);
  return true;
}

// A command that faults has to do so in its own cycle. One of several packets moves the fields on.
inline bool Niu::start_early(unsigned initiator, Cycle at) {
  if (!counts_on_free_buffer(at)) return false;
  const Generation chip = shared_floorplan_->generation();
  if (chip == Generation::wormhole) {
    for (const uint32_t field : Initiator::kTranslatedFields) remember_field(initiator, field, at);
  }
  try {
    Request request = initiators_[initiator].decode({*shared_floorplan_, config_, place_, noc_});
    if (request.packet->length <= Initiator::max_packet_bytes(chip)) {
      loan_.starts.extend() = {at, std::move(request), initiator};
      if (loan_.starts.size() > 1) return true;
      wake_at(loan_.due = at + 1);
      if (on_command) on_command();
      return true;
    }
  } catch (const Fault&) {  // It will be thrown again.
  }
  undo_fields_from(at);
  refuse_loans();
  return false;
}

void Niu::undo_fields_from(Cycle cycle) {
  Ring<Loan::Overwritten>& overwritten = loan_.overwritten;
  for (; !overwritten.empty() && overwritten.back().at >= cycle; overwritten.pop_back()) {
    const Loan::Overwritten& old = overwritten.back();
    initiators_[old.initiator].write(old.field, old.value);
  }
}

// The command before it has been accepted by now, if only on paper.
void Niu::take_up_early_start() {
  if (!commands_.empty()) serve_commands(command_due_);
  Loan::Start& start = loan_.starts.front();
  loan_.starts.pop_front();
  loan_.due = loan_.starts.empty() ? kNever : loan_.starts.front().at + 1;
  loan_.accepts_late = start.must_be_prompt;
  take_up(std::move(start.request), start.initiator);
}

void Niu::give_back(Cycle end) {
  loan_.borrower = nullptr;
  counters_.forget_foresight();
  undo_fields_from(end);
  loan_.overwritten.clear();
  if (loan_.starts.empty() && !loan_.accepts_late) return;
  if (!loan_.starts.empty() && loan_.starts.front().at < end) take_up_early_start();
  for (; !loan_.starts.empty(); loan_.starts.pop_front()) loan_.starts.front().request = {};
  loan_.due = kNever;
  if (std::exchange(loan_.accepts_late, false) && !commands_.empty() && commands_.front().booked &&
      command_due_ < first_cycle_to_come())
    serve_commands(command_due_);
  wake_only_at(next_due());
}

// What goes wrong once is likely to do so again.
inline void Niu::refuse_loans() {
  constexpr Cycle kCycles = 4096;
  loan_.refused_until = current_cycle() + kCycles;
}

[[gnu::noinline]] void Niu::break_loan() {
  refuse_loans();
  recall_loan();
}

}  // namespace tensim
