#include "models/tile/steady_loop.hpp"

#include "models/steady/control_state.hpp"
#include "models/steady/tape.hpp"
#include "models/tile/tensix_tile.hpp"

namespace tensim {
namespace {

// Which bounds a tape to a few MiB.
constexpr Cycle kLongestTurn = 16384;
constexpr unsigned kMostComparisons = 64;

}  // namespace

struct SteadyLoop::Attempt {
  Cycle gives_up_at;
  std::optional<uint64_t> last_outline;
  unsigned comparisons = 0;
  uint64_t start_outline = 0;
  // Of the search, and then of the taped turn.
  std::optional<ControlState> start = {};
  Cycle period = 0;  // Once it has been found.
  std::optional<ControlState> end = {};
  Tape tape = {};
  bool tape_has_played = false;
  Cycle cycles_played = 0;
};

SteadyLoop::SteadyLoop(TensixTile& tile, Agenda& agenda) : tile_(tile), agenda_(agenda) {}

SteadyLoop::~SteadyLoop() = default;

void SteadyLoop::run_until(Cycle end) {
  if (!agenda_.is_plain()) return agenda_.run_due(end);
  if (rests_until_ == kNever) rests_until_ = agenda_.now() + rest_;
  while (agenda_.can_run_before(end)) {
    if (!attempt_) {
      if (!reaches(std::min(end, rests_until_)) || rests_until_ >= end) continue;
      attempt_ = std::make_unique<Attempt>(Attempt{
          agenda_.now() + std::min(rest_ / 4, kLongestTurn), tile_.coprocessor().outline()});
    } else if (attempt_->period == 0) {
      search(end);
    } else {
      const Cycle period = attempt_->period;
      const Cycle into_turn = (agenda_.now() - attempt_->start->now()) % period;
      const Cycle next_turn = agenda_.now() + (period - into_turn) % period;
      if (next_turn + period > end) return agenda_.run_due(end);
      if (reaches(next_turn)) attempt_->end ? play(end) : record();
    }
  }
}

// Returns false if the tile stops before or at that cycle, for an interrupt or for good.
bool SteadyLoop::reaches(Cycle cycle) {
  agenda_.run_due(cycle);
  return agenda_.can_run_before(kNever);
}

// The whole state is listed only in the first cycle of a likely outline.
void SteadyLoop::search(Cycle end) {
  while (attempt_ && attempt_->period == 0 && agenda_.now() < end) {
    if (agenda_.now() >= attempt_->gives_up_at || attempt_->comparisons == kMostComparisons)
      return give_up();
    if (!reaches(std::min(agenda_.next_due() + 1, end))) return;
    const std::optional<uint64_t> outline = tile_.coprocessor().outline();
    if (std::exchange(attempt_->last_outline, outline) != outline && outline) consider(*outline);
  }
}

void SteadyLoop::consider(uint64_t outline) {
  Attempt& attempt = *attempt_;
  if (attempt.start && outline != attempt.start_outline) return;
  ++attempt.comparisons;
  ControlState state = tile_.control_state();
  if (!state.is_usable()) return;
  if (!attempt.start) {
    attempt.start = std::move(state);
    attempt.start_outline = outline;
  } else if (state.is_like(*attempt.start, state)) {
    attempt.period = state.now() - attempt.start->now();
  }
}

void SteadyLoop::record() {
  Attempt& attempt = *attempt_;
  attempt.start = tile_.control_state();
  if (!attempt.start->is_usable()) return give_up();
  tile_.start_taping(attempt.tape);
  const bool completes = reaches(agenda_.now() + attempt.period);
  tile_.stop_taping();
  if (!completes) return give_up();
  attempt.end = tile_.control_state();
  if (!attempt.end->is_like(*attempt.start, *attempt.end) || !attempt.tape.seal(tile_.l1()))
    give_up();
}

// A turn is played only once the cores are known to do as they did in the taped one.
void SteadyLoop::play(Cycle end) {
  Attempt& attempt = *attempt_;
  const ControlState state = tile_.control_state();
  if (!state.is_like(*attempt.start, *attempt.end) || !attempt.tape.suits(tile_.l1()))
    return attempt.tape_has_played ? start_over() : give_up();
  attempt.tape_has_played = true;
  const uint64_t room = (end - state.now()) / attempt.period;
  uint64_t turns = 0;
  for (; turns < room && tile_.retrace_cores(); ++turns)
    attempt.tape.play(state.now() + turns * attempt.period - attempt.start->now());

  const Cycle cycles = turns * attempt.period;
  state.pass_turns(*attempt.start, *attempt.end, turns);
  tile_.coprocessor().l1_arbiter.postpone(cycles);
  agenda_.leap(cycles);
  attempt.cycles_played += cycles;
  cycles_played_ += cycles;
  if (turns < room) give_up();
}

// Somebody has disturbed the tile, if only by looking at a parked core. That will probably have
// passed by the next turn, which is taped afresh.
void SteadyLoop::start_over() {
  attempt_->end.reset();
  attempt_->tape = {};
  attempt_->tape_has_played = false;
  reaches(agenda_.now() + 1);
}

// Each attempt that does not pay doubles the rest, so a kernel without such a loop loses little.
void SteadyLoop::give_up() {
  rest_ = attempt_->cycles_played >= rest_ ? kShortestRest : 2 * rest_;
  rests_until_ = agenda_.now() + rest_;
  attempt_.reset();
}

}  // namespace tensim
