#include "models/tile/steady_loop.hpp"

#include "models/steady/control_state.hpp"
#include "models/steady/tape.hpp"
#include "models/tile/tensix_tile.hpp"

namespace tensim {
namespace {

// Which bounds a tape to some MiB.
constexpr Cycle kLongestTurn = 32768;
constexpr unsigned kMostTapings = 3;

// An attempt's patience counts cycles of searching, each about a tenth slower than others. It
// starts as a share of the rest before it, and only success adds to it.
constexpr Cycle kRestPerPatience = 8;
constexpr Cycle kCostOfListing = 128;
constexpr Cycle kCyclesPassedPerCost = 64;  // In windows that are too short.
constexpr Cycle kGainPerCycle = 4;          // Of a turn that is found, or is played.

}  // namespace

// What is known so far of the turn that may repeat.
struct SteadyLoop::Turn {
  uint64_t outline = 0;
  std::array<ConfigBank, 2> config = {};
  std::optional<ControlState> start = {};
  Cycle period = 0;
  std::optional<ControlState> end = {};  // Once it is taped.
  Tape tape = {};
};

struct SteadyLoop::Attempt {
  Cycle patience;
  unsigned tapings = 0;
  Cycle cycles_played = 0;
  Turn turn = {};

  void spend(Cycle cost) { patience -= std::min(patience, cost); }
  void gain(Cycle cycles) {
    patience = std::min(patience + kGainPerCycle * cycles, kGainPerCycle * kLongestTurn);
  }
};

SteadyLoop::SteadyLoop(TensixTile& tile, Agenda& agenda) : tile_(tile), agenda_(agenda) {}

SteadyLoop::~SteadyLoop() = default;

void SteadyLoop::run_until(Cycle end) {
  if (!agenda_.is_plain()) return agenda_.run_due(end);
  if (rests_until_ == kNever) rests_until_ = agenda_.now() + rest_;
  while (agenda_.can_run_before(end)) {
    if (!attempt_) {
      if (!reaches(std::min(end, rests_until_)) || rests_until_ >= end) continue;
      attempt_ =
          std::make_unique<Attempt>(Attempt{std::min(rest_ / kRestPerPatience, kLongestTurn)});
    } else if (attempt_->patience == 0) {
      give_up();
    } else if (const Cycle period = attempt_->turn.period; agenda_.now() + 2 * period > end) {
      attempt_->spend((end - agenda_.now()) / kCyclesPassedPerCost);
      agenda_.run_due(end);
    } else if (reaches_likely_start(end - period)) {
      attempt_->spend(kCostOfListing);
      take_up(tile_.control_state(), end);
    }
  }
}

// Returns false if the tile stops before or at that cycle, for an interrupt or for good.
bool SteadyLoop::reaches(Cycle cycle) {
  agenda_.run_due(cycle);
  return agenda_.can_run_before(kNever);
}

// That is the first cycle with the turn's outline. An inner loop has that again and again, but
// mostly with other addresses in the configuration.
bool SteadyLoop::reaches_likely_start(Cycle limit) {
  const Coprocessor& tensix = tile_.coprocessor();
  const Turn& turn = attempt_->turn;
  std::optional<uint64_t> last_outline = tensix.outline();
  while (agenda_.now() < limit && attempt_->patience != 0) {
    const Cycle before = agenda_.now();
    if (!reaches(std::min(agenda_.next_due() + 1, limit))) return false;
    attempt_->spend(agenda_.now() - before);
    const std::optional<uint64_t> outline = tensix.outline();
    if (std::exchange(last_outline, outline) == outline || !outline) continue;
    if (!turn.start || (outline == turn.outline && tensix.config.state().banks == turn.config))
      return true;
  }
  return false;
}

void SteadyLoop::take_up(ControlState state, Cycle end) {
  const Coprocessor& tensix = tile_.coprocessor();
  Turn& turn = attempt_->turn;
  if (!turn.start) {
    if (state.is_usable())
      turn = {tensix.outline().value_or(0), tensix.config.state().banks, std::move(state)};
  } else if (turn.end) {
    if (state.is_like(*turn.start, *turn.end)) play(state, end);
  } else if (state.is_like(*turn.start, state)) {
    if (turn.period == 0) {
      turn.period = state.now() - turn.start->now();
      if (turn.period > kLongestTurn || ++attempt_->tapings > kMostTapings) return give_up();
      attempt_->gain(turn.period);
    }
    turn.start = std::move(state);
    if (agenda_.now() + turn.period <= end) record(end);
  }
}

// Either turn may have had something rare in it, so one that does not repeat starts a new search.
void SteadyLoop::record(Cycle end) {
  Turn& turn = attempt_->turn;
  tile_.start_taping(turn.tape);
  const bool completes = reaches(agenda_.now() + turn.period);
  tile_.stop_taping();
  if (!completes || !turn.tape.seal(tile_.l1())) return give_up();
  turn.end = tile_.control_state();
  if (turn.end->is_like(turn.start.value(), *turn.end)) return play(*turn.end, end);
  turn = {};
}

// A turn is played only once the cores are known to do as they did in the taped one. The tape is
// kept if they do not, since the loop may well come round again.
void SteadyLoop::play(const ControlState& state, Cycle end) {
  Turn& turn = attempt_->turn;
  if (!turn.tape.suits(tile_.l1())) return give_up();
  const ControlState& start = turn.start.value();
  Cycle cycles = 0;
  for (; state.now() + cycles + turn.period <= end && tile_.retrace_cores(); cycles += turn.period)
    turn.tape.play(state.now() + cycles - start.now());

  state.pass_turns(start, turn.end.value(), cycles / turn.period);
  tile_.coprocessor().l1_arbiter.postpone(cycles);
  agenda_.leap(cycles);
  cycles_played_ += cycles;
  attempt_->cycles_played += cycles;
  attempt_->gain(cycles);
}

// Each attempt that does not pay doubles the rest, so a kernel without such a loop loses little.
void SteadyLoop::give_up() {
  rest_ = attempt_->cycles_played >= rest_ ? kShortestRest : 2 * rest_;
  rests_until_ = agenda_.now() + rest_;
  attempt_.reset();
}

}  // namespace tensim
