// A core runs ahead of its tile's time through the instructions that nothing else can see yet:
// integer arithmetic, jumps, its local RAM, loads from L1, and the registers of a NoC interface
// unit that it has to itself. It keeps a checkpoint until the tile has caught up. If somebody looks
// at the core before then, or changes what it has read, the core goes back to the checkpoint and
// repeats the cycles up to the present one at a time. So running ahead changes nothing but the
// speed.
#include <mutex>

#include "models/isa/instructions.hpp"
#include "models/riscv/core.hpp"

namespace tensim::riscv {

uint32_t Core::number_of_pipeline(const RiscvParameters& parameters) {
  if (std::max(parameters.multiply_latency, parameters.load_latency_local) >
          parameters.retire_queue_depth ||
      parameters.loads_in_flight > BriefDelays::kMostLoadSlots)
    return 0;
  static std::mutex mutex;
  static std::vector<RiscvParameters> known;
  const std::lock_guard lock(mutex);
  if (std::ranges::count(known, parameters) == 0) known.push_back(parameters);
  const size_t number = std::ranges::find(known, parameters) - known.begin() + 1;
  return number < TimingCache::kPipelines ? number : 0;
}

// Returns false if nothing must be loaded from L1 early: observers, for one, hear of each load.
bool Core::allow_early_loads() {
  EarlyLoads& loads = checkpoint_.loads;
  if (loads.are_allowed) return true;
  const CsrFile& csrs = state_->csrs;
  if (!is_plain() || parameters_.load_latency_l1 > parameters_.retire_queue_depth ||
      csrs.is_strongly_ordered() || (csrs.loads_wait_for_stores() && !stores.empty()))
    return false;
  loads.stores = stores.foresee();
  if (loads.stores.no_eviction_before <= checkpoint_.stage_free_at) return false;
  loads.are_cached = data_cache.exists() && csrs.caches_data();
  loads.hits_per_flush = hits_per_flush();
  if (loads.are_cached) loads.data_cache = data_cache;
  return loads.are_allowed = true;
}

DataCache::Read Core::read_l1_early(uint32_t address) {
  EarlyLoads& loads = checkpoint_.loads;
  loads.read.include(address, address + 1);
  const uint8_t* l1 = l1_bytes_.data();
  return loads.are_cached ? data_cache.read(l1, address, loads.hits_per_flush)
                          : DataCache::Read{load_as<uint32_t>(l1 + (address & ~3U)), false};
}

// A core that works its way up through memory need not search its data cache.
uint32_t Core::read_fresh_line(uint32_t address) {
  EarlyLoads& loads = checkpoint_.loads;
  const uint8_t* l1 = l1_bytes_.data();
  loads.read.end = early_reach_.fresh_from = (address | (kLineBytes - 1)) + 1;
  if (loads.are_cached) data_cache.fill(l1, address);
  return load_as<uint32_t>(l1 + (address & ~3U));
}

EarlyRegistersIf* Core::niu_at(uint32_t address) const {
  constexpr uint32_t kBytesEach = (map::kStreamRegisters - map::kNocRegisters) / kNocs;
  const uint32_t noc = (address - map::kNocRegisters) / kBytesEach;
  return noc < kNocs ? shared_.nius[noc] : nullptr;
}

bool Core::may_borrow(const EarlyRegistersIf& niu) const {
  return is_plain() && parameters_.load_latency_control <= parameters_.retire_queue_depth &&
         !state_->csrs.is_strongly_ordered() && niu.may_lend(current_cycle());
}

bool Core::can_run_ahead() const {
  const State& state = *state_;
  return state.spin.suspicion.stage < SpinDetector::Stage::on_trial &&
         can_start_block_at(state.pc) && may_run_ahead() && pipeline_ != 0 &&
         !state.scoreboard.is_crowded();
}

// Whether the next instruction would fare the same if it had not been looked at yet.
bool Core::can_start_afresh(Cycle now) const {
  const State& state = *state_;
  if (!state.has_fetched) return state.scoreboard.stage_free_at() >= now;
  return state.scoreboard.issue_cycle(state.fetched) >= now &&
         state.fetched.word == load_as<uint32_t>(&l1_bytes_[state.pc]) &&
         state.fetch_unit.position.line == state.pc / kLineBytes;
}

// Only a guess at whether a checkpoint would pay, since the burst decides for itself.
bool Core::would_gain_by_running_ahead(DecodeCache& cache) const {
  constexpr uint32_t kFewestInstructions = 3;
  constexpr unsigned kStackPointer = 2;
  const State& state = *state_;
  const SpinDetector::Stage stage = state.spin.suspicion.stage;
  if (stage >= SpinDetector::Stage::on_trial ||
      state.pc >= l1_bytes_.size() - 4 * kFewestInstructions)
    return false;
  const uint8_t* code = &l1_bytes_[state.pc];
#pragma GCC unroll 3
  for (uint32_t ahead = 0; ahead < kFewestInstructions; ++ahead, code += 4) {
    const auto word = load_as<uint32_t>(code);
    if (isa::is_inline_word(word)) return false;
    const Decoded& next = cache.decoded(word, chip_);
    if (next.kind == Kind::other) return false;
    if (next.kind < Kind::branch) continue;
    if (next.kind < Kind::load) {
      // Most likely a backward one closes a polling loop.
      if (next.kind == Kind::branch && as_signed(next.immediate) > 0) continue;
      if (stage != SpinDetector::Stage::unaware && state.spin.suspicion.changed_turns < 2)
        return false;
      if (next.kind == Kind::branch) continue;
      break;
    }
    const uint32_t address = state.x[next.rs1] + next.immediate;
    if (next.rs1 == kStackPointer || is_local(address)) continue;
    if (!is_plain()) return false;
    if (next.kind == Kind::load && (ahead != 0 || address < l1_bytes_.size())) continue;
    const EarlyRegistersIf* niu = niu_at(address);
    if (niu == nullptr || !stores.empty() || !may_borrow(*niu)) return false;
  }
  return true;
}

[[gnu::flatten, gnu::noinline]] void Core::run_ahead() {
  save_checkpoint();
  run_burst();
  if (instructions_ == checkpoint_.instructions) {
    may_go_on_ahead_ = false;
    return end_loan(0);
  }
  const AddressBounds code = checkpoint_.code;
  const AddressBounds data = checkpoint_.loads.read.rounded_to(kLineBytes);
  if (const Claims& claims = l1->claims();
      claims.any() && (claims.are_late(code) || claims.are_late(data))) [[unlikely]] {
    // It may have read bytes that a packet should have replaced by now.
    end_loan(0);
    return restore_checkpoint();
  }
  l1->early_reads().add(id_, *this, code, data);
  is_ahead_ = true;
  due_ = state_->scoreboard.stage_free_at();
}

void Core::save_checkpoint() {
  State& state = *state_;
  state.fetch_unit.journal.clear();
  checkpoint_.pc = state.pc;
  checkpoint_.caller = calls.current();
  checkpoint_.instructions = instructions_;
  checkpoint_.x = state.x;
  checkpoint_.fetch_position = state.fetch_unit.position;
  state.spin.save(checkpoint_.suspicion);
  checkpoint_.delays = state.scoreboard.brief_delays();
  checkpoint_.stage_free_at = state.scoreboard.stage_free_at();
  checkpoint_.code = checkpoint_.loads.read = {};
  checkpoint_.loads.are_allowed = may_go_on_ahead_ = false;
  early_reach_ = {checkpoint_.stage_free_at >= state.local_ram_ready_at ? local_ram_bytes_ : 0};
}

[[gnu::noinline]] void Core::restore_checkpoint() {
  State& state = *state_;
  state.fetch_unit.journal.undo();
  state.pc = checkpoint_.pc;
  calls.go_back_to(checkpoint_.caller);
  instructions_ = checkpoint_.instructions;
  state.x = checkpoint_.x;
  state.fetch_unit.position = checkpoint_.fetch_position;
  state.spin.suspicion = checkpoint_.suspicion;
  state.scoreboard.resume(checkpoint_.delays, checkpoint_.stage_free_at);
  if (checkpoint_.loads.used_data_cache()) data_cache = checkpoint_.loads.data_cache;
  jumps_ahead_ = kFewestJumpsAhead;
  may_go_on_ahead_ = false;
}

void Core::end_loan(Cycle end) {
  if (EarlyRegistersIf* lender = std::exchange(loan_.lender, nullptr)) lender->give_back(end);
}

// The tile has caught up. Each time that it does, the core may go twice as far.
void Core::confirm_running_ahead() {
  is_ahead_ = false;
  l1->early_reads().remove(id_);
  end_loan(kNever);
  jumps_ahead_ = std::min(2 * jumps_ahead_, kMostJumpsAhead);
}

void Core::take_back() {
  if (!std::exchange(is_ahead_, false)) return;
  l1->early_reads().remove(id_);
  restore_checkpoint();
  loan_.is_repeated = loan_.lender != nullptr;
  DecodeCache& cache = CodeCaches::of_this_thread(chip_).words;
  for (due_ = checkpoint_.stage_free_at; due_ < next_turn();) {
    const Cycle now = due_;
    due_ = issue(now, cache);
    if (loan_.is_repeated && now + 1 < stores.next_turn()) stores.discard();  // The lender has it.
  }
  loan_.is_repeated = false;
  end_loan(stores.next_turn());
  const EarlyLoads& loads = checkpoint_.loads;
  if (loads.used_data_cache() && loads.stores.no_eviction_before != kNever && stores.empty())
    data_cache.evict(loads.stores.lines.first);  // As the store did, after those loads.
  wake();
}

[[gnu::noinline]] BusReply Core::repeat_early_load() {
  static Watchpoint unused;  // A burst ends before any load that would be watched.
  const uint32_t word = loan_.loaded.front();
  loan_.loaded.pop_front();
  return {{}, word, parameters_.load_latency_control, &unused};
}

}  // namespace tensim::riscv
