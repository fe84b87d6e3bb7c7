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
        blocks_left_(core.blocks_ahead_) {}

  void run() {
    do {
      find_block();
    } while (run_block() && --blocks_left_ != 0 && pc_ < core_.l1_bytes_.size());
    if (blocks_left_ == 0) core_.may_go_on_ahead_ = true;
    state_.pc = pc_;
    state_.scoreboard.resume(*delays_, now_);
  }

 private:
  using At = EarlyStop::At;
  static constexpr auto kRefused = static_cast<Route>(4);
  // A take-back repeats all of a burst, and a packet that it asks for may land on what it has read.
  // So one that has come further than this leaves its commands to the next.
  static constexpr Cycle kLongestBeforeCommands = 64;

  void find_block() {
    timed_ = 0;
    const uint32_t line = pc_ & -kLineBytes;
    if (block_pc_ != pc_) {
      block_ = caches_.blocks.decoded(core_.l1_bytes_, pc_, core_.chip_);
      block_pc_ = pc_;
      core_.checkpoint_.code.include(line, line + block_.bytes);
    }
    is_fetched_ = state_.fetch_unit.has_ready(line, block_.bytes, now_);
  }

  // Moves the PC on, and returns false to stop there.
  bool run_block() {
    const EarlyStop& stop = core_.early_stop_;
    for (const EarlyStep* step = perform_from(block_.steps, {});;) {
      pc_ = block_pc_ + 4 * step->index;
      if (stop.at <= At::jump && may_jump(*step, stop.value)) {
        const Repeat repeat = jump(*step);
        if (repeat.cycles == 0 || blocks_left_ == 1) return true;
        step = go_round(*step, repeat);
      } else if (stop.at == At::load && reaches_l1_at(stop.value)) {
        step = perform_from(step, stop.routes);
      } else {
        if (step->index != timed_) time_until(step->index, stop.routes);
        const Route route = perform_in_time(*step);
        if (route == kRefused) return stop.at == At::end_of_block;
        step = perform_from(step + 1, Routes{}.with(step->index, route));
      }
    }
  }

  const EarlyStep* perform_from(const EarlyStep* step, Routes routes) {
    return step->action(step, core_, routes);
  }

  // Returns the cycles that the stretch has taken.
  Cycle time_until(unsigned end, Routes routes) {
    const TimingCache::Key key{
        TimingCache::Key::code_of(block_.serial, core_.pipeline_, timed_, end), routes.bits};
    const TimingCache::Timing* timing = caches_.timings.find(key, *delays_);
    if (rarely(timing == nullptr || !is_fetched_)) timing = &work_out(key, end);
    state_.fetch_unit.note_line_of(block_pc_ + 4 * (end - 1));
    core_.instructions_ += end - std::exchange(timed_, end);
    delays_ = &timing->delays;
    now_ += timing->cycles;
    return timing->cycles;
  }

  [[gnu::noinline]] const TimingCache::Timing& work_out(TimingCache::Key key, unsigned end) {
    const StretchTimer timer{core_.parameters_, core_.chip_, caches_.words,
                             is_fetched_ ? nullptr : &state_.fetch_unit};
    const auto time = [&](const BriefDelays& met) {
      return timer.time({&core_.l1_bytes_[block_pc_], block_pc_, timed_, end, {key.routes}}, met,
                        now_);
    };
    return is_fetched_ ? caches_.timings.add(key, *delays_, time) : uncached_ = time(*delays_);
  }

  // One that may start the trial of a polling loop has to wait for its own cycle.
  bool may_jump(const EarlyStep& step, uint32_t outcome) {
    if (outcome <= pc_)
      return outcome % 4 == 0 && !state_.spin.may_repeat(outcome, state_.x, step.rd != 0);
    return outcome == FetchUnit::kNotTaken || core_.is_word_of_l1(outcome);
  }

  // A turn that the next will repeat, if it takes the same routes.
  struct Repeat {
    Cycle cycles = 0;  // None if there is no such turn.
    Routes routes;
  };

  Repeat jump(const EarlyStep& step) {
    const auto [routes, outcome, at] = core_.early_stop_;
    const uint32_t pc = pc_;
    if (at == At::jump) link(step, outcome);
    pc_ = outcome == FetchUnit::kNotTaken ? pc + 4 : outcome;
    if (outcome <= pc) state_.spin.note_jump(outcome, state_.x, false);
    const uint32_t expected = state_.fetch_unit.learn(pc, outcome, core_.predicts_branches());
    const bool was_foreseen = expected == outcome;
    const bool loops =
        was_foreseen && outcome == block_pc_ && at == At::branch && timed_ == 0 && is_fetched_;
    BriefDelays met;
    if (loops) met = *delays_;
    const Cycle cycles = time_until(
        step.index + 1, was_foreseen ? routes : routes.with(step.index, Route::mispredicted));
    if (!was_foreseen) {
      state_.fetch_unit.recover(pc, expected, outcome,
                                now_ - 1 - core_.parameters_.mispredict_bubble);
    }
    return {loops && met == *delays_ ? cycles : 0, routes};
  }

  [[gnu::noinline]] void link(const EarlyStep& step, uint32_t target) {
    core_.follow_calls(instruction(), pc_, target);
    if (step.rd != 0) state_.x[step.rd] = pc_ + 4;
  }

  // Such turns change nothing in the fetch unit. Returns where the first other one has stopped.
  const EarlyStep* go_round(const EarlyStep& branch, Repeat repeat) {
    const EarlyStop& stop = core_.early_stop_;
    timed_ = 0;
    for (;; --blocks_left_) {
      const EarlyStep* const step = perform_from(block_.steps, {});
      if (step != &branch || stop.routes.bits != repeat.routes.bits || stop.value != block_pc_ ||
          blocks_left_ == 1 || state_.spin.may_repeat(block_pc_, state_.x))
        return step;
      state_.spin.note_jump(block_pc_, state_.x, false);
      core_.instructions_ += branch.index + 1;
      now_ += repeat.cycles;
    }
  }

  // All before the step have been timed.
  Route perform_in_time(const EarlyStep& step) {
    const auto [routes, address, at] = core_.early_stop_;
    if (at == At::load && is_fetched_) {
      return address < core_.l1_bytes_.size() ? load_before_eviction(step, address)
                                              : load_from_niu(step, address);
    }
    if (at == At::store) return is_fetched_ && store_to_niu(step, address) ? Route{} : kRefused;
    return (at == At::divide && divide(step)) || (at == At::other && fence()) ? Route{} : kRefused;
  }

  [[gnu::noinline]] bool divide(const EarlyStep& step) {
    const Op op = instruction().op;
    const uint32_t a = state_.x[step.rs1];
    const uint32_t b = state_.x[step.rs2];
    state_.x[step.rd] = compute(op, a, b);
    time_until(step.index + 1, {core_.divide_cycles(op, a, b)});
    return true;
  }

  const Decoded& instruction() const { return core_.decoded_in_l1(pc_, caches_.words); }
  Cycle turn_to_store(const EarlyStep& step) const {
    return now_ + std::max(delays_->of(step.rs1), delays_->of(step.rs2));
  }
  Cycle turn_to_load(const EarlyStep& step) const {
    return now_ + std::max(delays_->of(step.rs1), delays_->of(BriefDelays::kFirstLoadSlot));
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
  EarlyRegistersIf* borrow(uint32_t address) {
    EarlyRegistersIf* const niu = core_.niu_at(address);
    if (niu == nullptr || Decoded{load_as<uint32_t>(&core_.l1_bytes_[pc_])}.access_bytes() != 4)
      return nullptr;
    Loan& loan = core_.loan_;
    if (loan.lender != nullptr) return loan.lender == niu ? niu : nullptr;
    if (!core_.may_borrow(*niu)) return nullptr;
    if (!core_.stores.empty()) {
      core_.may_go_on_ahead_ = true;
      return nullptr;
    }
    niu->lend_to(core_);
    loan.loaded.clear();
    return loan.lender = niu;
  }

  Route load_from_niu(const EarlyStep& step, uint32_t address) {
    EarlyRegistersIf* const niu = borrow(address);
    uint32_t word = 0;
    if (niu == nullptr || !niu->load_early(address, turn_to_load(step), word) ||
        would_park(step.rd, word))
      return kRefused;
    state_.x[step.rd] = core_.loan_.loaded.push_back(word);
    return Route::noc;
  }

  // It errs towards yes.
  bool would_park(unsigned rd, uint32_t word) const {
    if (!core_.branches_back_to(pc_) || !state_.fetch_unit.foresees(pc_ + 4, pc_)) return false;
    const Decoded& branch = core_.decoded_in_l1(pc_ + 4, caches_.words);
    const auto operand = [&](unsigned number) { return number == rd ? word : state_.x[number]; };
    return branch_taken(branch.op, operand(branch.rs1), operand(branch.rs2));
  }

  // The store queue is empty, so a store leaves it in the next cycle.
  bool store_to_niu(const EarlyStep& step, uint32_t address) {
    if (!has_stored_ && now_ - core_.checkpoint_.stage_free_at > kLongestBeforeCommands) {
      core_.may_go_on_ahead_ = core_.niu_at(address) != nullptr;
      return false;
    }
    EarlyRegistersIf* const niu = borrow(address);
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
  uint32_t blocks_left_;
  BlockCache::Block block_{};
  uint32_t block_pc_ = FetchUnit::kNotTaken;
  unsigned timed_ = 0;  // Of the block's instructions.
  bool is_fetched_ = false;
  bool has_stored_ = false;  // To an interface unit.
  TimingCache::Timing uncached_;
};

[[gnu::flatten]] void Core::run_burst() { Burst(*this).run(); }

}  // namespace tensim::riscv
