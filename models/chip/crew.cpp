#include "models/chip/crew.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>

namespace tensim {
namespace {

using HostClock = std::chrono::steady_clock;

// Less work than this is done sooner than its data can move to another processor.
constexpr double kFewestNanosecondsToShare = 20'000;
// Longer than the gap between two rounds, and far shorter than a time slice.
constexpr std::chrono::microseconds kLongestSpin{100};

void await_change(const std::atomic<uint32_t>& word, uint32_t old) {
  const auto deadline = HostClock::now() + kLongestSpin;
  while (word.load(std::memory_order_acquire) == old) {
    if (HostClock::now() > deadline) word.wait(old);
  }
}

}  // namespace

Crew::Crew(unsigned threads)
    : always_shares_(std::getenv("TENSIM_TEST_THREADS") != nullptr), shares_(threads) {}

Crew::~Crew() {
  dismissed_ = true;
  ++round_;
  round_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void Crew::for_each(uint32_t items, uint64_t size, bool backwards, const Work& work) {
  const auto start = HostClock::now();
  const auto units_in = [size](uint32_t count) { return static_cast<double>(count * size); };
  const bool shares = always_shares_ || (items > 1 && units_in(items) * nanoseconds_per_unit_ >
                                                          kFewestNanosecondsToShare);
  uint32_t done_here = 0;
  if (shares) {
    backwards_.store(backwards, std::memory_order_relaxed);
    share_out(items, work);
    done_here = take_part(0);
  } else {
    for (; done_here < items; ++done_here) work(backwards ? items - 1 - done_here : done_here);
  }
  if (done_here != 0) {
    const std::chrono::duration<double, std::nano> spent = HostClock::now() - start;
    // Being preempted once must not make light work look heavy.
    const double sample =
        std::min(spent.count() / units_in(done_here), 4 * nanoseconds_per_unit_ + 10);
    nanoseconds_per_unit_ += (sample - nanoseconds_per_unit_) / 4;
  }
  while (const uint32_t left = unfinished_.load()) await_change(unfinished_, left);
}

void Crew::share_out(uint32_t items, const Work& work) {
  const auto members = static_cast<uint32_t>(shares_.size());
  while (helpers_.size() + 1 < members)
    helpers_.emplace_back(&Crew::serve, this, helpers_.size() + 1);
  work_ = &work;
  unfinished_ = items;
  for (uint32_t member = 0; member < members; ++member)
    shares_[member].left = {items * member / members, items * (member + 1) / members};
  ++round_;
  round_.notify_all();
}

void Crew::serve(unsigned member) {
  for (uint32_t seen = 0;;) {
    await_change(round_, seen);
    seen = round_;
    if (dismissed_) return;
    take_part(member);
  }
}

// A latecomer may find the next round here instead, so it looks at work_ only with an item in hand.
uint32_t Crew::take_part(unsigned member) {
  uint32_t done = 0;
  for (size_t offset = 0; offset < (always_shares_ ? 1 : shares_.size()); ++offset) {
    const bool from_front = (offset == 0) != backwards_.load(std::memory_order_relaxed);
    std::atomic<Stretch>& left = shares_[(member + offset) % shares_.size()].left;
    for (Stretch was = left; was.first < was.end; was = left) {
      const Stretch rest =
          from_front ? Stretch{was.first + 1, was.end} : Stretch{was.first, was.end - 1};
      if (!left.compare_exchange_weak(was, rest)) continue;
      (*work_)(from_front ? was.first : rest.end);
      ++done;
    }
  }
  if (done != 0 && (unfinished_ -= done) == 0) unfinished_.notify_one();
  return done;
}

}  // namespace tensim
