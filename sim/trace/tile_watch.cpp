// The cores, the threads and the units.
#include "sim/trace/tile_watch.hpp"

#include "models/riscv/bus_access.hpp"
#include "models/tensix/instruction.hpp"

namespace tensim::trace {
namespace {

uint64_t code_key(CoreId core, uint32_t pc, uint32_t caller) {
  return uint64_t{caller} << 35 | uint64_t{index_of(core)} << 32 | pc;
}

uint16_t bit_of(Part part) { return 1U << index_of(part); }

// The waits that the end of this instruction can end.
std::array<StallReason, 3> waits_behind(const Instruction& instruction) {
  using enum StallReason;
  switch (isa::unit_of(instruction.word, instruction.chip)) {
    case isa::Unit::unpacker:
      if (isa::UNPACR{instruction.word}.unpacker() == 0)
        return {frontend_drain, unpacker0_drain, unpacker0_room};
      return {frontend_drain, unpacker1_drain, unpacker1_room};
    case isa::Unit::matrix: return {frontend_drain, matrix_drain};
    case isa::Unit::vector: return {frontend_drain, vector_drain};
    case isa::Unit::packer: return {frontend_drain, packer_drain};
    case isa::Unit::config: return {frontend_drain, config_drain};
    default: return {frontend_drain, scalar_drain};
  }
}

}  // namespace

TileWatch::Code& TileWatch::code_at(CoreId core, uint32_t pc, uint32_t caller) {
  const auto [entry, is_new] = code_.try_emplace(code_key(core, pc, caller));
  if (is_new) entry->second.line = timeline_.line_of({tile_, core, pc, now(), {}, caller});
  return entry->second;
}

Moment TileWatch::moment_of(const riscv::BusAccess& access) {
  return {tile_, lane_of(part_of(access.core)),
          code_at(access.core, access.pc, access.caller).executed_at};
}

Moment TileWatch::moment_of(const Instruction& instruction) {
  if (instruction.word == 0)
    return moment_of(riscv::BusAccess{instruction.core, instruction.pc, 0, 0, instruction.caller});
  const ThreadHistory& history = threads_[instruction.thread];
  const bool is_issuing = instruction.issue_number == history.issued + 1;
  return {tile_, lane_of(thread_part(instruction.thread)),
          is_issuing ? shown_now() : history.issues[instruction.issue_number % history.kKept]};
}

void TileWatch::on_change(Part part, Cycle at, const profile::PartState& state) {
  LaneState shown{state.reason, state.pc, state.address};
  const auto code = code_.find(code_key(state.core, state.pc, state.caller));
  if (code != code_.end()) {
    shown.line = code->second.line;
    if (is_core(part) && state.reason == StallReason::none) shown.word = code->second.word;
  }
  timeline_.file({timeline_.shown(at), tile_, StateChange{lane_of(part), shown}});
}

void TileWatch::on(const event::CoreExecute& event) {
  timeline_.catch_up_if_due();
  Code& code = code_at(event.access.core, event.access.pc, event.access.caller);
  code.word = event.instruction.word;
  code.executed_at = shown_now();
  ActivityTracker::on(event);
}

void TileWatch::on(const event::CoreStall& event) {
  code_at(event.access.core, event.access.pc, event.access.caller);
  ActivityTracker::on(event);
}

void TileWatch::on(const event::Activity& event) {
  const Lane lane = lane_of(event.part);
  if (event.instruction != nullptr && (event.busy != 0 || !is_unit(event.part)) &&
      std::exchange(values_[lane], event.instruction->word) != event.instruction->word) {
    file(WordChange{lane, event.instruction->word});
  }
  ActivityTracker::on(event);
}

void TileWatch::on(const event::Push& event) {
  const Instruction& pushed = event.instruction;
  code_at(pushed.core, pushed.pc, pushed.caller);
  threads_[pushed.thread].pushes[pushed.push_number % ThreadHistory::kKept] = {shown_now(),
                                                                               pushed.word};
}

void TileWatch::on(const event::Issue& event) {
  timeline_.catch_up_if_due();
  const Instruction& issued = event.instruction;
  ThreadHistory& history = threads_[issued.thread];
  history.issued = issued.issue_number;
  history.issues[issued.issue_number % history.kKept] = shown_now();
  if (timeline_.is_paused()) return;
  const auto [pushed_at, pushed_word] = history.pushes[issued.push_number % history.kKept];
  file(Issued{issued.thread, issued.issue_number, issued.core, issued.pc, issued.word, pushed_word,
              pushed_at, code_at(issued.core, issued.pc, issued.caller).line});
  using enum StallReason;
  file(Release{
      moment_of(issued), bit_of(part_of(issued.core)), {fifo_full, mop_drain, frontend_drain}});
  if (issued.opcode() == isa::Opcode::ATRELM)
    file(Release{.cause = moment_of(issued), .reasons = {mutex}});
}

void TileWatch::on(const event::WaitMet& event) {
  file(Completed{event.instruction.thread, event.instruction.issue_number, shown_now()});
}

void TileWatch::on(const event::Completion& event) {
  const Instruction& done = event.instruction;
  const Cycle at = timeline_.shown(event.at);
  file(Completed{done.thread, done.issue_number, at});
  const uint16_t waiters = bit_of(thread_part(done.thread)) | bit_of(part_of(done.core));
  timeline_.file({at, tile_, Release{moment_of(done), waiters, waits_behind(done)}});
}

}  // namespace tensim::trace
