#include "sim/debug/backlog.hpp"

namespace tensim::debug {
namespace {

// Unpackers and packers tell of the end only when it comes. The others tell as they issue.
unsigned later_completions_of(const Instruction& instruction) {
  const isa::Unit unit = isa::unit_of(instruction.word, instruction.chip);
  if (unit == isa::Unit::packer && instruction.chip == Generation::wormhole)
    return std::max(1, std::popcount(isa::wormhole::PACR{instruction.word}.packers()));
  return unit == isa::Unit::packer || unit == isa::Unit::unpacker ? 1 : 0;
}

}  // namespace

Backlog::Mark Backlog::mark(const CoreView& core) const {
  if (!is_trisc(core.id)) return 0;
  return threads_[thread_of(core.id)].pushed + core.core->stores.pending_pushes();
}

bool Backlog::has_finished(const CoreView& core, Mark mark, Cycle units_at) const {
  if (!is_trisc(core.id)) return true;
  const ThreadWork& thread = threads_[thread_of(core.id)];
  const auto is_unfinished = [&](const Work& work) {
    return work.push_number <= mark && (work.completions_left > 0 || work.finishes_at >= units_at);
  };
  if (thread.pushed < mark || (thread.latched_wait && *thread.latched_wait <= mark) ||
      std::ranges::any_of(thread.in_units, is_unfinished))
    return false;
  return std::ranges::none_of(
      core.tile->coprocessor().threads[thread_of(core.id)].queued(),
      [mark](const Instruction& queued) { return queued.push_number <= mark; });
}

void Backlog::on(const event::Push& push) {
  threads_[push.instruction.thread].pushed = push.instruction.push_number;
}

void Backlog::on(const event::Issue& issue) {
  const Instruction& instruction = issue.instruction;
  ThreadWork& thread = threads_[instruction.thread];
  std::erase_if(thread.in_units, [this](const Work& work) {
    return work.completions_left == 0 && work.finishes_at < agenda_.now();
  });
  const isa::Opcode opcode = instruction.opcode();
  if (opcode == isa::Opcode::STALLWAIT || opcode == isa::Opcode::SEMWAIT ||
      opcode == isa::Opcode::STREAMWAIT)
    thread.latched_wait = instruction.push_number;
  if (const unsigned completions = later_completions_of(instruction); completions > 0)
    thread.in_units.push_back({instruction.push_number, instruction.issue_number, completions, 0});
}

void Backlog::on(const event::WaitMet& wait) {
  threads_[wait.instruction.thread].latched_wait.reset();
}

void Backlog::on(const event::Completion& completion) {
  const Instruction& instruction = completion.instruction;
  std::vector<Work>& in_units = threads_[instruction.thread].in_units;
  const auto known = std::ranges::find(in_units, instruction.issue_number, &Work::issue_number);
  if (known != in_units.end() && known->completions_left > 0) {
    --known->completions_left;
  } else {
    in_units.push_back({instruction.push_number, instruction.issue_number, 0, completion.at});
  }
}

}  // namespace tensim::debug
