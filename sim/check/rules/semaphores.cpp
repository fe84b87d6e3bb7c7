#include "sim/check/rules/semaphores.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "models/isa/memory_map.hpp"
#include "sim/check/lookahead.hpp"

namespace tensim::check {
namespace {

constexpr Hazard kGetBeforePost{
    "sem-mailbox", Severity::error, "in either order: a get at zero is lost",
    "wait for the semaphore before the get, with a mask that blocks the get; or post before the "
    "signal that leads to the get"};
constexpr Hazard kPostInFlight{
    "riscv-order", Severity::error,
    "after a signal that can overtake the post's store: a get at zero is lost",
    "read the semaphore back, and use the value, before the signal"};
constexpr Hazard kGetAtZero{"sem-mailbox", Severity::warning, "at zero, where that has no effect",
                            "match every get with an earlier post, and wait before the get"};
constexpr Hazard kPostAtLimit{"sem-mailbox", Severity::warning,
                              "when it can be at 15, where that has no effect",
                              "wait for it to fall below its maximum before posting"};
constexpr Hazard kCountBeforeInit{
    "sem-mailbox", Severity::warning, "in either order, so the count can be lost",
    "initialise it while nobody uses it, and call tensix_sync() before letting others go on"};
constexpr Hazard kNoMaximum{"sem-mailbox", Severity::error, "but no SEMINIT has set that maximum",
                            "initialise the semaphore; SEMINIT takes a mask, not an index"};

constexpr uint32_t kLargestValue = 15;
constexpr size_t kRememberedCounts = kLargestValue + 2;
constexpr unsigned kWhileZero = 0;
constexpr unsigned kWhileAtMaximum = 1;

unsigned semaphore_at(uint32_t address) { return (address - map::kSemaphores) / 4 % 8; }
std::string semaphore_name(unsigned index) { return fmt::format("semaphore {}", index); }

// A core's store to a semaphore lands before its later ones and before what it pushes next, or the
// unpacker's context handshake could not work.
Order count_order(const Touch& count, const Act& act) {
  const Order order = count.order(act.clock);
  const bool in_line = count.by_core() && count.core == act.touch.core;
  return order == Order::started && in_line ? Order::finished : order;
}

}  // namespace

void SemaphoreRule::report(const Hazard& hazard, unsigned index, const Party& first,
                           const Party& second) {
  node_.log.report(hazard, first, second, [=] { return semaphore_name(index); });
}

void SemaphoreRule::issue(const Act& act) {
  using isa::Opcode;
  const Opcode opcode = act.touch.opcode();
  if (opcode == Opcode::ATGETM) return mutexes_.acquire(act);
  if (opcode == Opcode::ATRELM) return mutexes_.release(act);
  const isa::SEMWAIT operands{act.touch.word};  // The others select the same way.
  for (unsigned index = 0; opcode != Opcode::STALLWAIT && index < semaphores_.size(); ++index) {
    if (!bit(operands.semaphores(), index)) continue;
    if (opcode == Opcode::SEMINIT) initialise(act, index);
    if (opcode == Opcode::SEMPOST) post(act, index);
    if (opcode == Opcode::SEMGET) get(act, index);
    if (opcode == Opcode::SEMWAIT && bit(operands.conditions(), kWhileAtMaximum))
      semaphores_[index].waits_on_maximum = act.touch;
  }
}

void SemaphoreRule::store(const Act& act, uint32_t value) {
  if (bit(value, 0)) return get(act, semaphore_at(act.touch.word));
  post(act, semaphore_at(act.touch.word));
}

void SemaphoreRule::initialise(const Act& act, unsigned index) {
  Semaphore& semaphore = semaphores_[index];
  const isa::SEMINIT operands{act.touch.word};
  if (!semaphore.posts.empty() && semaphore.value != operands.init_value() &&
      count_order(semaphore.posts.back().touch, act) == Order::none) {
    report(kCountBeforeInit, index, {semaphore.posts.back().touch, "posts"},
           {act.touch, "initialises"});
  }
  if (semaphore.lost_get) report(kGetAtZero, index, {semaphore.lost_get, "takes"}, {});
  semaphore = {operands.init_value(),
               operands.max_value(),
               {act.touch, share(act.clock)},
               {},
               {},
               {},
               {},
               {}};
}

namespace {

template <typename Counts>
void append_count(Counts& counts, const Act& act) {
  Clock released = act.clock;
  released.raise(act.touch.lane, act.touch.time);
  if (!counts.empty() && !counts.back().touch.same_agent(act.touch))
    released.join(*counts.back().released);
  if (counts.size() == kRememberedCounts) counts.pop_front();
  counts.push_back({act.touch, share(released)});
}

// How many of the latest counts need not have happened yet, for all that `clock` knows.
template <typename Counts>
uint32_t unknown_counts(const Counts& counts, const Clock& clock) {
  return std::find_if(counts.rbegin(), counts.rend(),
                      [&](const auto& count) { return count.touch.started_before(clock); }) -
         counts.rbegin();
}

}  // namespace

void SemaphoreRule::post(const Act& act, unsigned index) {
  Semaphore& semaphore = semaphores_[index];
  if (const Touch lost = std::exchange(semaphore.lost_get, {})) {
    if (lost.started_before(act.clock)) {
      report(kGetAtZero, index, {lost, "takes"}, {});
    } else {
      report(kGetBeforePost, index, {act.touch, "posts"}, {lost, "takes"});
    }
  }
  if (semaphore.value + unknown_counts(semaphore.gets, act.clock) >= kLargestValue)
    report(kPostAtLimit, index, {act.touch, "posts"}, {});
  semaphore.value = std::min(semaphore.value + 1, kLargestValue);
  append_count(semaphore.posts, act);
}

// It takes the oldest count that is left, and so must come after the post of that one.
void SemaphoreRule::get(const Act& act, unsigned index) {
  Semaphore& semaphore = semaphores_[index];
  const Counts& posts = semaphore.posts;
  if (semaphore.value == 0) {
    if (!semaphore.lost_get) semaphore.lost_get = act.touch;
  } else if (semaphore.value-- <= posts.size()) {
    const auto left = posts.end() - (semaphore.value + 1);
    Order best = Order::none;
    for (auto post = left; post != posts.end(); ++post)
      best = std::min(best, count_order(post->touch, act));
    if (best != Order::finished) {
      report(best == Order::started ? kPostInFlight : kGetBeforePost, index, {left->touch, "posts"},
             {act.touch, "takes"});
    }
  }
  append_count(semaphore.gets, act);
}

// A wait proves only the fewest posts and gets that would have let it pass, however many have
// happened by now.
template <typename Passes>
std::array<Ref<const SharedClock>, 2> SemaphoreRule::needed(const Semaphore& semaphore,
                                                            const Clock& clock, Passes passes) {
  const uint32_t unknown_posts = unknown_counts(semaphore.posts, clock);
  const uint32_t unknown_gets = unknown_counts(semaphore.gets, clock);
  // What has been forgotten cannot be done without.
  const auto spare = [](const Counts& counts, uint32_t unknown) {
    return std::min<uint32_t>(unknown,
                              counts.size() == kRememberedCounts ? kLargestValue : counts.size());
  };
  uint32_t spare_posts = 0;
  uint32_t spare_gets = 0;
  for (uint32_t posts = 0; posts <= spare(semaphore.posts, unknown_posts); ++posts) {
    for (uint32_t gets = 0; gets <= spare(semaphore.gets, unknown_gets); ++gets) {
      const uint32_t value = semaphore.value - posts + gets;
      if (posts + gets > spare_posts + spare_gets && value <= kLargestValue && passes(value))
        std::tie(spare_posts, spare_gets) = std::pair(posts, gets);
    }
  }
  const auto last_needed = [](const Counts& counts, uint32_t spared) {
    return spared < counts.size() ? counts[counts.size() - 1 - spared].released : nullptr;
  };
  return {last_needed(semaphore.posts, spare_posts), last_needed(semaphore.gets, spare_gets)};
}

void SemaphoreRule::wait_met(const Instruction& wait, Clock& awaited) {
  const isa::SEMWAIT operands{wait.word};
  for (unsigned index = 0; index < semaphores_.size(); ++index) {
    if (!bit(operands.semaphores(), index)) continue;
    const Semaphore& semaphore = semaphores_[index];
    const auto passes = [&](uint32_t value) {
      return (!bit(operands.conditions(), kWhileZero) || value != 0) &&
             (!bit(operands.conditions(), kWhileAtMaximum) || value < semaphore.maximum);
    };
    const Clock& clock = node_.thread(wait.thread).clock();
    for (const auto& released : needed(semaphore, clock, passes)) {
      if (released) awaited.join(*released);
    }
    if (semaphore.init.released && !semaphore.init.touch.finished_before(clock))
      awaited.join(*semaphore.init.released);
  }
}

void SemaphoreRule::load(const event::CoreLoad& load) {
  Semaphore& semaphore = semaphores_[semaphore_at(load.access.address)];
  CoreOrder& core = node_.core(load.access.core);
  std::optional<std::optional<bool>> branch;
  const auto passes = [&](uint32_t value) {
    if (!branch) branch = branch_for(load, load.word, node_.chip);
    return branch->has_value() && branch_for(load, value, node_.chip) == *branch;
  };
  const auto released = needed(semaphore, core.clock(), passes);
  auto& polled = semaphore.polled[index_of(load.access.core)];
  for (unsigned list = 0; list < released.size(); ++list) {
    if (released[list] && std::exchange(polled[list], released[list]) != released[list])
      core.learning().join(*released[list]);
  }
  if (semaphore.init.released && !semaphore.init.touch.finished_before(core.clock()))
    core.learning().join(*semaphore.init.released);
}

void SemaphoreRule::report_leftovers(FindingLog& log) const {
  for (unsigned index = 0; index < semaphores_.size(); ++index) {
    const Semaphore& semaphore = semaphores_[index];
    const auto name = [=] { return semaphore_name(index); };
    if (semaphore.lost_get) log.report(kGetAtZero, {semaphore.lost_get, "takes"}, {}, name);
    if (semaphore.waits_on_maximum && !semaphore.init.touch)
      log.report(kNoMaximum, {semaphore.waits_on_maximum, "waits on the maximum of"}, {}, name);
  }
}

}  // namespace tensim::check
