// Takes a core ahead through blocks of code. Their steps compute without a clock, and each stretch
// is timed afterwards as a whole. A stretch ends wherever the time matters.
#include "models/riscv/core.hpp"
#include "models/riscv/integer_ops.hpp"
#include "models/riscv/stretch_timing.hpp"

namespace tensim::riscv {

class Core::Burst {
 public:
  explicit Burst(Core& core)
      : core_(core),
        state_(*core.state_),
        caches_(*core.shared_.code),
        delays_(&core.checkpoint_.delays),
        now_(core.checkpoint_.stage_free_at),
        pc_(state_.pc),
        jumps_left_(core.jumps_ahead_) {}

  void run() {
    const EarlyStep* step = perform_from_pc();
    while (step != nullptr) step = go_on_from(*step);
    state_.pc = pc_;
    state_.scoreboard.resume(*delays_, now_);
  }

 private:
  using At = EarlyStop::At;
  static constexpr auto kRefused = static_cast<Route>(4);
  // A take-back repeats all of a burst, and a packet that it asks for may land on what it has read.
  // So one that has come further than this leaves an interface unit to the next.
  static constexpr Cycle kLongestLeadIn = 64;

  uint32_t pc_of(unsigned index) const { return core_.block_pc_ + 4 * index; }

  // Whether a core parks depends on the word after a load.
  void find_block() {
    block_ = caches_.blocks.decoded(&core_.l1_bytes_[pc_], pc_, core_.chip_);
    core_.block_pc_ = pc_;
    core_.checkpoint_.code.include(pc_, pc_ + block_.bytes + 4);
  }

  const EarlyStep* perform_from(const EarlyStep* step, Routes routes) {
    return step->action(step, core_, routes);
  }

  // Takes a step that has stopped. Returns the next that does, or null at the end of the burst.
  const EarlyStep* go_on_from(const EarlyStep& step) {
    const EarlyStop& stop = core_.early_stop_;
    pc_ = pc_of(step.index);
    if (stop.at <= At::jump && may_jump(step, stop.value)) return jump(step);
    if (stop.at == At::load && reaches_l1_at(stop.value)) return perform_from(&step, stop.routes);
    if (step.index != timed_) time_until(step.index, stop.routes);
    if (stop.at == At::end_of_block) return go_on_at_pc();
    const Route route = perform_in_time(step);
    return route == kRefused ? nullptr : perform_from(&step + 1, Routes{}.with(step.index, route));
  }

  const EarlyStep* go_on_at_pc() {
    if (--jumps_left_ == 0) {
      core_.may_go_on_ahead_ = true;
      return nullptr;
    }
    return perform_from_pc();
  }

  const EarlyStep* perform_from_pc() {
    if (pc_ - pc_of(0) >= block_.bytes) {
      if (!core_.can_start_block_at(pc_)) return nullptr;
      find_block();
    }
    timed_ = (pc_ - pc_of(0)) / 4;
    return perform_from(&block_.steps[timed_], {});
  }

  // Returns false if some of the stretch had to be fetched.
  bool time_until(unsigned end, Routes routes) {
    core_.instructions_ += end - timed_;
    if (!state_.fetch_unit.has_ready(pc_of(timed_), pc_of(end - 1), now_)) [[unlikely]] {
      time_line_by_line(end, routes);
      return false;
    }
    state_.fetch_unit.note_line_of(pc_of(end - 1));
    time_fetched(end, routes);
    return true;
  }

  [[gnu::noinline, gnu::flatten]] void time_line_by_line(unsigned end, Routes routes) {
    while (timed_ != end) {
      const uint32_t pc = pc_of(timed_);
      if (const Cycle there = state_.fetch_unit.ready_at(pc, now_); there > now_) {
        delays_ = &(delays_after_fetch_ = delays_->after(there - now_));
        now_ = there;
      }
      time_fetched(std::min(end, timed_ + (kLineBytes - pc % kLineBytes) / 4), routes);
    }
  }

  void time_fetched(unsigned end, Routes routes) {
    const unsigned first = std::exchange(timed_, end);
    const TimingCache::Key key{
        TimingCache::Key::code_of(block_.serial + first, end - first, core_.pipeline_),
        routes.bits};
    const TimingCache::Timing* timing = caches_.timings.find(key, *delays_);
    if (timing == nullptr) timing = &add_timing(key, first);
    delays_ = &timing->delays;
    now_ += timing->cycles;
  }

  [[gnu::noinline]] const TimingCache::Timing& add_timing(TimingCache::Key key, unsigned first) {
    const StretchTimer timer{core_.parameters_, core_.chip_, caches_.words};
    return caches_.timings.add(key, *delays_, [&](const BriefDelays& met) {
      return timer.time({&core_.l1_bytes_[pc_of(0)], first, timed_, {key.routes}}, met);
    });
  }

  // One that may start the trial of a polling loop has to wait for its own cycle.
  bool may_jump(const EarlyStep& step, uint32_t outcome) {
    if (outcome <= pc_)
      return outcome % 4 == 0 && !state_.spin.may_repeat(outcome, state_.x, step.rd != 0);
    return outcome == FetchUnit::kNotTaken || core_.is_word_of_l1(outcome);
  }

  const EarlyStep* jump(const EarlyStep& step) {
    const auto [routes, outcome, at] = core_.early_stop_;
    const uint32_t pc = pc_;
    if (at == At::jump) link(step, outcome);
    pc_ = outcome == FetchUnit::kNotTaken ? pc + 4 : outcome;
    if (outcome <= pc) state_.spin.note_jump(outcome, state_.x, false);
    const uint32_t expected = state_.fetch_unit.learn(pc, outcome, core_.predicts_branches());
    if (expected != outcome) {
      time_until(step.index + 1, routes.with(step.index, Route::mispredicted));
      state_.fetch_unit.recover(pc, expected, outcome,
                                now_ - 1 - core_.parameters_.mispredict_bubble);
      return go_on_at_pc();
    }
    const bool loops = outcome == pc_of(timed_) && at == At::branch;
    const BriefDelays met = *delays_;
    const Cycle start = now_;
    return time_until(step.index + 1, routes) && loops && met == *delays_ && jumps_left_ > 1
               ? go_round(step, routes, now_ - start)
               : go_on_at_pc();
  }

  [[gnu::noinline]] void link(const EarlyStep& step, uint32_t target) {
    core_.follow_calls(instruction(), pc_, target);
    if (step.rd != 0) state_.x[step.rd] = pc_ + 4;
  }

  // A loop of one stretch has left the delays that it met. Each turn that takes the same routes is
  // then as long, and changes nothing in the fetch unit.
  const EarlyStep* go_round(const EarlyStep& branch, Routes routes, Cycle period) {
    const EarlyStop& stop = core_.early_stop_;
    const uint32_t head = pc_;
    timed_ = (head - pc_of(0)) / 4;
    for (;;) {
      const EarlyStep* const step = perform_from(&block_.steps[timed_], {});
      if (--jumps_left_ == 1 || step != &branch || stop.routes.bits != routes.bits ||
          stop.value != head || state_.spin.may_repeat(head, state_.x))
        return step;
      state_.spin.note_jump(head, state_.x, false);
      core_.instructions_ += branch.index + 1 - timed_;
      now_ += period;
    }
  }

  // All before the step have been timed.
  Route perform_in_time(const EarlyStep& step) {
    const auto [routes, address, at] = core_.early_stop_;
    if (at == At::divide) return divide(step);
    if (at == At::other) return fence() ? Route{} : kRefused;
    if (!state_.fetch_unit.has_ready(pc_, pc_, now_)) return kRefused;
    if (at == At::store) return store_to_niu(step, address) ? Route{} : kRefused;
    if (at != At::load) return kRefused;
    return address < core_.l1_bytes_.size() ? load_before_eviction(step, address)
                                            : load_from_niu(step, address);
  }

  [[gnu::noinline]] Route divide(const EarlyStep& step) {
    const Op op = instruction().op;
    const uint32_t a = state_.x[step.rs1];
    const uint32_t b = state_.x[step.rs2];
    state_.x[step.rd] = compute(op, a, b);
    time_until(step.index + 1, {core_.divide_cycles(op, a, b)});
    return {};
  }

  const Decoded& instruction() const { return core_.decoded_in_l1(pc_, caches_.words); }
  Cycle turn_to_store(const EarlyStep& step) const {
    return now_ + std::max(delays_->of_register(step.rs1), delays_->of_register(step.rs2));
  }
  Cycle turn_to_load(const EarlyStep& step) const {
    return now_ +
           std::max(delays_->of_register(step.rs1), delays_->of(BriefDelays::kOldestLoadSlot));
  }

  // Lets the steps load from the part of L1 that this is in, unless the time matters there.
  bool reaches_l1_at(uint32_t address) {
    const uint32_t l1_end = core_.l1_bytes_.size();
    if (address >= l1_end || !core_.allow_early_loads()) return false;
    const auto [stored, no_eviction_before] = core_.checkpoint_.loads.stores;
    if (no_eviction_before != kNever || stored.overlaps(address, 1)) return false;
    EarlyReach& reach = core_.early_reach_;
    reach.l1_first = address < stored.first ? 0 : stored.end;
    reach.fresh_end = address < stored.first ? std::min(stored.first, l1_end) : l1_end;
    reach.l1_bytes = reach.fresh_end - reach.l1_first;
    AddressBounds& read = core_.checkpoint_.loads.read;
    read.include(address, address + 1);
    reach.fresh_from = std::max(read.rounded_to(kLineBytes).end, core_.data_cache.end_of_lines());
    return true;
  }

  Route load_before_eviction(const EarlyStep& step, uint32_t address) {
    const EarlyLoads& loads = core_.checkpoint_.loads;
    if (!loads.are_allowed || loads.stores.lines.overlaps(address, 1) ||
        turn_to_load(step) >= loads.stores.no_eviction_before)
      return kRefused;
    const DataCache::Read read = core_.read_l1_early(address);
    state_.x[step.rd] = extend_loaded(instruction(), read.word >> address % 4 * 8);
    return read.hit ? Route::data_cache : Route::l1;
  }

  bool fence() {
    if (instruction().op != Op::fence || !core_.traits_.fence_orders || !core_.stores.empty() ||
        !core_.allow_early_loads())
      return false;
    core_.data_cache.flush();
    return true;
  }

  // Null unless this burst can have the registers for its instruction, which moves a whole word.
  EarlyRegistersIf* borrow(uint32_t address, bool stores) {
    EarlyRegistersIf* const niu = core_.niu_at(address);
    if (niu == nullptr || Decoded{load_as<uint32_t>(&core_.l1_bytes_[pc_])}.access_bytes() != 4)
      return nullptr;
    Loan& loan = core_.loan_;
    if (loan.lender == niu && (has_stored_ || !stores)) return niu;
    if (loan.lender == nullptr ? !core_.may_borrow(*niu) : loan.lender != niu) return nullptr;
    if (!core_.stores.empty() || now_ - core_.checkpoint_.stage_free_at > kLongestLeadIn) {
      core_.may_go_on_ahead_ = true;
      return nullptr;
    }
    if (std::exchange(loan.lender, niu) == nullptr) {
      niu->lend_to(core_);
      loan.loaded.clear();
    }
    return niu;
  }

  Route load_from_niu(const EarlyStep& step, uint32_t address) {
    EarlyRegistersIf* const niu = borrow(address, false);
    uint32_t word = 0;
    if (niu == nullptr || !niu->load_early(address, turn_to_load(step), word) ||
        would_park(step.rd, word))
      return kRefused;
    state_.x[step.rd] = core_.loan_.loaded.push_back(word);
    return Route::noc;
  }

  // It errs towards yes.
  bool would_park(unsigned rd, uint32_t word) const {
    return core_.branches_back_to(pc_) && state_.fetch_unit.foresees(pc_ + 4, pc_) &&
           core_.is_taken_after_load(core_.decoded_in_l1(pc_ + 4, caches_.words), rd, word);
  }

  // The store queue is empty, so a store leaves it in the next cycle.
  bool store_to_niu(const EarlyStep& step, uint32_t address) {
    EarlyRegistersIf* const niu = borrow(address, true);
    if (niu == nullptr || !niu->store_early(address, state_.x[step.rs2], turn_to_store(step) + 1))
      return false;
    state_.spin.forget();
    return has_stored_ = true;
  }

  Core& core_;
  State& state_;
  CodeCaches& caches_;
  const BriefDelays* delays_;
  Cycle now_;  // When the execute stage is free of the instructions that have been timed.
  uint32_t pc_;
  uint32_t jumps_left_;
  BlockCache::Block block_;
  unsigned timed_ = 0;       // Of the block's instructions.
  bool has_stored_ = false;  // To an interface unit.
  BriefDelays delays_after_fetch_;
};

[[gnu::flatten]] void Core::run_burst() { Burst(*this).run(); }

}  // namespace tensim::riscv
