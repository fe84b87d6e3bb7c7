// What the coprocessor's parts give to a ControlState. A member that is left out here must be data,
// one that cannot change in a taped turn, or one that only saves the host time.
#include "models/steady/control_state.hpp"

#include "models/tensix/coprocessor.hpp"
#include "models/tensix/pack/blackhole_packer.hpp"
#include "models/tensix/pack/wormhole_packers.hpp"

namespace tensim {
namespace {

void list_instruction(ControlState& state, const Instruction& instruction) {
  state.same(instruction.word, instruction.pc, instruction.core, instruction.thread,
             instruction.holds_fifo_slot, instruction.caller);
}

}  // namespace

void Coprocessor::list_state(ControlState& state) {
  state.require(is_at_pause() && !mover.drained(0, state.now()));
  config.list_state(state);
  gprs.list_state(state);
  srca.list_state(state);
  srcb.list_state(state);
  dest.list_state(state);
  misc_unit.list_state(state);
  sync_unit.list_state(state);
  config_unit.list_state(state);
  scalar_unit.list_state(state);
  l1_arbiter.list_state(state);
  unpacker_ports.address.list_state(state);
  state.times(unpacker_ports.shared_until);
  for (Unpacker& unpacker : unpackers) unpacker.list_state(state);
  matrix_unit.list_state(state);
  sfpu.list_state(state);
  packers->list_state(state);
  for (TensixThread& thread : threads) thread.list_state(state);
}

void IssuePort::list_state(ControlState& state) {
  state.same(waiting_, last_);
  state.times(free_at_);
}

// ---- The front end ----

void TensixThread::list_state(ControlState& state) {
  state.same(pushed_.size(), before_replay_.size(), before_gate_.size(), slots_held_, queued_mops_,
             tracked_any_, issued_use_, posted_stores_, gate_stall_);
  mop_.list_state(state);
  replay_.list_state(state);
  for_each_queued([&state](const QueuedInstruction& instruction) {
    list_instruction(state, instruction);
    state.same(instruction.use);
  });
  state.times(mop_bubble_until_, linger_until_);
  state.count(issued_);
  auto_sync_.list_state(state);
  gate.list_state(state);
}

void MopExpander::list_state(ControlState& state) const {
  state.same(config, mask_high_, nested_, mask_, flags_, inner_count_, loop_words_left_,
             other_loop_slot_, turns_, turn_, slot_);
}

void ReplayExpander::list_state(ControlState& state) const {
  state.same(buffer_, position_, to_play_, to_record_, execute_while_recording_);
}

void AutoSync::list_state(ControlState& state) const {
  state.same(bank_);
  for (const Declaration& declared : declarations_)
    state.same(declared.resources, declared.linger_cycles);
}

void WaitGate::list_state(ControlState& state) {
  state.require(!has_latched_wait() || latched_.opcode() != isa::Opcode::STREAMWAIT);
  list_instruction(state, latched_);
  state.same(latched_stall_.reason, latched_stall_.until);
  state.times(thread_free_at_, latched_until_);
}

// ---- Registers and the small units ----

void ConfigRegisters::list_state(ControlState& state) const {
  state.same(state_.banks, state_.threads, state_.prng_seedings, state_.feature_disable,
             watchpoint_.watchers());
}

void Gprs::list_state(ControlState& state) const { state.same(values_, watchpoint_.watchers()); }

void SrcStorage::list_state(ControlState& state) const {
  state.same(owners_, pointers_, banks_[0].implied_format, banks_[1].implied_format);
}

void DestStorage::list_state(ControlState& state) { state.times(reserved_until_, free_from_); }

void MiscUnit::list_state(ControlState& state) const { state.same(counters_); }

void SyncUnit::list_state(ControlState& state) {
  port_.list_state(state);
  for (Semaphore& semaphore : semaphores_) {
    state.same(semaphore.value, semaphore.max, semaphore.watchpoint.watchers());
    for (Counts* counts : {&semaphore.posts, &semaphore.gets}) {
      state.count(counts->total);
      list_instruction(state, counts->last);
      state.times(counts->last_at);
    }
  }
  for (const Mutex& mutex : mutexes_) state.same(mutex.holder, mutex.waiting_threads);
}

void ConfigUnit::list_state(ControlState& state) {
  port_.list_state(state);
  state.times(gpr_stage_free_at_, access_stage_free_at_);
  state.count(busy_cycles_);
}

void ScalarUnit::list_state(ControlState& state) {
  port_.list_state(state);
  state.times(next_atomic_at_);
  state.count(busy_cycles_);
}

// ---- The units that move data ----

// Call postpone() too, since a cycle's slot depends on its number.
void L1Arbiter::list_state(ControlState& state) {
  for (Client& client : clients_) {
    auto& ports = client.port_free_at;
    std::fill_n(ports.begin(), std::exchange(client.ports_in_step, 1), Cycle{ports[0]});
    state.times_from(state.now() - 1, client.served_at, ports);
  }
  for (Cycle cycle = state.now(); cycle < state.now() + kHorizon; ++cycle) {
    const size_t slot = cycle % kHorizon;
    state.require(slot_cycles_[slot] <= cycle);
    state.same(slot_cycles_[slot] == cycle ? taken_[slot] : 0);
  }
}

void Unpacker::list_state(ControlState& state) {
  state.same(queue_.size(), context_counters_, stalled_for_);
  state.times(next_beat_);
  state.count(busy_cycles_);
  for (uint32_t index = 0; index < queue_.size(); ++index) {
    Work& work = queue_[index];
    const UnpackTransfer& transfer = work.transfer;
    list_instruction(state, work.instruction);
    state.times(work.start);
    state.same(work.config_bank, work.waits_on, work.moved, work.clear_to, work.clears_both_banks,
               work.hand_over, transfer.count);
    if (transfer.count == 0) continue;
    state.require(transfer.row_unpacker != nullptr);
    state.same(transfer.conversion, transfer.row_unpacker, transfer.bytes_per_cycle,
               transfer.run_address, transfer.run_length, transfer.run_stride, transfer.ring,
               transfer.contiguous, transfer.exponents_address, transfer.first_datum,
               transfer.to_dest, transfer.transpose, transfer.position);
  }
}

void MatrixUnit::list_state(ControlState& state) {
  port_.list_state(state);
  state.same(counters_, blocked_columns_, last_srca_row_);
  state.times(drained_at_, to_dest_shadow_end_, to_srca_shadow_end_, to_srcb_shadow_end_);
  state.count(busy_cycles_);
  results_.list_state(state);
}

// Here and below, a queue that grows moves the buffers that a tape uses.
void ResultPipeline::list_state(ControlState& state) {
  state.same(in_flight_.capacity());
  state.times(readable_at_);
}

void Sfpu::list_state(ControlState& state) {
  const auto list_work = [&state](const Work& work) {
    list_instruction(state, work.source);
    state.same(work.op);
    if (work.op.accesses_dest())
      state.same(work.access.mapping, work.access.configured_format, work.access.address);
  };
  port_.list_state(state);
  state.same(has_issued_, waits_in_unit_, schedule_.size(), stack_pointers_, seedings_taken_);
  if (has_issued_) list_work(issued_);
  for (const Scheduled& entry : schedule_) {
    list_work(entry.work);
    state.same(entry.delay, entry.counts_instructions);
  }
  state.times(drained_at_);
  state.count(busy_cycles_);
  interlock_.list_state(state);
  datapath_.list_state(state);
}

void sfpu::Interlock::list_state(ControlState& state) {
  state.times(only_nops_until_, all_ready_at_, ready_at_);
}

// The tape's moves keep its times, so this has only what could make one of them fault.
void sfpu::Datapath::list_state(ControlState& state) const {
  state.require(!swap_);
  state.same(settings_, predication_.depth());
  for (const Cycle due : result_bus_claimed_for_)
    state.same(std::max(due, state.now()) - state.now());
}

void PackPace::list_state(ControlState& state) {
  state.times(next_read_, done_at_);
  state.count(busy_cycles_);
}

void BlackholePacker::list_state(ControlState& state) {
  state.same(pipeline_.capacity());
  port_.list_state(state);
  planner_.list_state(state);
  pace_.list_state(state);
}

void PackPlanner::list_state(ControlState& state) const {
  state.same(tile_row_, tile_face_, next_context_);
}

void WormholePackers::list_state(ControlState& state) {
  port_.list_state(state);
  for (Packer& packer : packers_) {
    state.same(packer.beats.capacity(), sideband_.output_offset(packer.index));
    packer.pace.list_state(state);
  }
}

}  // namespace tensim
