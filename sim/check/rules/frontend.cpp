#include "sim/check/rules/frontend.hpp"

#include <fmt/format.h>

namespace tensim::check {
namespace {

constexpr Hazard kFusedRecording{
    "frontend", Severity::error,
    "fused with its neighbours, as happens from the second pass over the code; that is undefined",
    "turn fusion off (bit 18 of CSR cfg0) while the replay buffer is loaded"};
constexpr Hazard kRecordingOfNothing{"frontend", Severity::error,
                                     "with a count of zero and no execution, which is undefined",
                                     "give the number of instructions that follow"};
constexpr Hazard kRecordedMop{
    "frontend", Severity::error,
    "as one of the instructions to record without execution, which is undefined",
    "push the recorded instructions one by one"};
constexpr Hazard kEmptyMop{"frontend", Severity::error,
                           "but expands to nothing, which is undefined and can stall the core",
                           "skip the MOP when a loop count is zero"};
constexpr Hazard kMopEndsInRecording{"frontend", Severity::error,
                                     "and ends with a REPLAY that loads, which is undefined",
                                     "push the loading REPLAY by itself"};
constexpr Hazard kMopConfigInUse{"mmio-order", Severity::error,
                                 "but the store does not wait for the expansion",
                                 "call mop_sync() before the store"};

constexpr std::string_view kReplayBuffer = "the replay buffer";
constexpr std::string_view kMopConfiguration = "the MOP configuration";
// A MOP has left the first FIFO once this many later pushes have found room.
constexpr uint32_t kMostQueuedPushes = 40;

bool loads_replay(const Instruction& instruction) {
  return instruction.opcode() == isa::Opcode::REPLAY &&
         isa::REPLAY{instruction.word}.load_mode() != 0;
}

}  // namespace

void FrontendRule::report(const Hazard& hazard, const Party& first, const Party& second,
                          std::string_view subject) {
  node_.log.report(hazard, first, second, [=] { return std::string(subject); });
}

void FrontendRule::push(const event::Push& push) {
  const Instruction& instruction = push.instruction;
  if (!is_trisc(instruction.core)) return;
  Thread& thread = threads_[instruction.thread];
  thread.last_push_number = instruction.push_number;
  const bool is_mop = instruction.opcode() == isa::Opcode::MOP;
  if (is_mop) {
    thread.mop = node_.at_push(instruction);
    thread.mop_push_number = instruction.push_number;
    thread.mop_expanded = false;
    thread.mop_issued_until = kNever;
  }
  if (node_.on_wormhole()) return;

  if (thread.to_record > 0) {
    --thread.to_record;
    if (is_mop || instruction.opcode() == isa::Opcode::MOP_CFG) {
      thread.to_record = 0;
      report(kRecordedMop, {thread.replay, "loads"}, {node_.at_push(instruction), "enters"},
             kReplayBuffer);
    } else if (push.fused && !thread.fusable_pcs.insert(instruction.pc).second &&
               !std::exchange(thread.replay_reported, true)) {
      report(kFusedRecording, {thread.replay, "loads"}, {node_.at_push(instruction), "enters"},
             kReplayBuffer);
    }
  } else if (const isa::REPLAY replay{instruction.word};
             loads_replay(instruction) && replay.execute_while_loading() == 0) {
    thread.replay = node_.at_push(instruction);
    thread.to_record = replay.len();
    thread.replay_reported = false;
    if (replay.len() == 0) report(kRecordingOfNothing, {thread.replay, "loads"}, {}, kReplayBuffer);
  }
}

void FrontendRule::expanded(const event::MopExpanded& expanded) {
  Thread& thread = threads_[expanded.mop.thread];
  thread.mop_expanded = expanded.mop.push_number == thread.mop_push_number;
  if (node_.on_wormhole()) return;
  if (expanded.last == nullptr) {
    report(kEmptyMop, {node_.at_push(expanded.mop), "uses"}, {}, kMopConfiguration);
  } else if (loads_replay(*expanded.last)) {
    report(kMopEndsInRecording, {node_.at_push(expanded.mop), "uses"}, {}, kMopConfiguration);
  }
}

void FrontendRule::store_mop_config(const Act& act) {
  const unsigned index = thread_of(act.touch.core);
  const Thread& thread = threads_[index];
  if (!thread.mop || thread.last_push_number - thread.mop_push_number > kMostQueuedPushes) return;
  if (thread.mop_expanded && act.clock[lane_of(index)] >= thread.mop_issued_until) return;
  report(kMopConfigInUse, {thread.mop, "reads"}, {act.touch, "changes"}, kMopConfiguration);
}

void FrontendRule::reset(CoreId core) {
  if (is_trisc(core)) threads_[thread_of(core)] = {};
}

}  // namespace tensim::check
