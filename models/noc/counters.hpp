#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>

#include "models/common/watchpoint.hpp"

namespace tensim {

// An interface unit's counters, in the order of their registers. A name that ends in `marked` is
// followed by the same count for posted requests.
enum class NocCounter : uint8_t {
  atomic_responses_received = 0,
  write_acks_received = 1,
  read_responses_received = 2,
  read_flits_received = 3,
  commands_accepted = 4,
  reads_sent = 5,
  atomics_sent_marked = 6,
  write_flits_sent_marked = 8,
  writes_sent_marked = 10,
  writes_started_marked = 12,
  reads_started = 14,
  marked_atomics_started = 15,
  responses_awaited = 16,  // One for each transaction ID.
  writes_leaving = 32,     // One for each transaction ID.
  atomic_responses_sent = 48,
  write_acks_sent = 49,
  read_responses_sent = 50,
  read_flits_sent = 51,
  requests_accepted = 52,
  reads_received = 53,
  atomics_received_marked = 54,
  write_flits_received_marked = 56,
  writes_received_marked = 58,
  writes_arriving_marked = 60,
};

constexpr NocCounter operator+(NocCounter first, unsigned index) {
  return static_cast<NocCounter>(static_cast<unsigned>(first) + index);
}

constexpr uint64_t bit_of(NocCounter counter) {
  return uint64_t{1} << static_cast<unsigned>(counter);
}

// The counts of lone headers sent, and of the flits of writes that are still arriving.
constexpr bool may_be_behind(NocCounter counter) {
  using enum NocCounter;
  constexpr uint64_t kWithPostedTwins = bit_of(atomics_sent_marked) |
                                        bit_of(write_flits_received_marked) |
                                        bit_of(writes_arriving_marked);
  constexpr uint64_t kAll = bit_of(reads_sent) | bit_of(atomic_responses_sent) |
                            bit_of(write_acks_sent) | kWithPostedTwins | kWithPostedTwins << 1;
  return (kAll & bit_of(counter)) != 0;
}

// Those that change as a command starts or is accepted.
inline constexpr uint64_t kCountersOfCommands =
    bit_of(NocCounter::atomic_responses_sent) - bit_of(NocCounter::commands_accepted);
constexpr bool changes_with_commands(NocCounter counter) {
  return (kCountersOfCommands & bit_of(counter)) != 0;
}

// Each has a watchpoint of its own, so that passing traffic does not wake a parked core.
class NocCounters {
 public:
  static constexpr unsigned kCount = 64;
  static constexpr unsigned kTransactionIds = 16;

  std::function<void(NocCounter)> before_foreseen_change;

  explicit NocCounters(uint32_t first_address) : first_address_(first_address) {}

  uint32_t value(NocCounter counter) const { return values_[static_cast<unsigned>(counter)]; }

  void add(NocCounter counter, uint32_t amount = 1) {
    const auto index = static_cast<unsigned>(counter);
    const bool eight_bits =
        counter >= NocCounter::responses_awaited && counter < NocCounter::atomic_responses_sent;
    const uint32_t sum = (values_[index] + amount) & (eight_bits ? 0xFF : ~0U);
    if (((ever_watched_ | foreseen_) >> index & 1) != 0) {
      if ((foreseen_ >> index & 1) != 0) before_foreseen_change(counter);
      watchpoints_[index].notify(first_address_ + 4 * index, sum);
    }
    values_[index] = sum;
  }
  void subtract(NocCounter counter, uint32_t amount = 1) { add(counter, 0 - amount); }

  Watchpoint& watchpoint(NocCounter counter) {
    ever_watched_ |= bit_of(counter);
    return watchpoints_[static_cast<unsigned>(counter)];
  }
  bool any_watched(uint64_t counters) const {
    for (uint64_t left = counters & ever_watched_; left != 0; left &= left - 1) {
      if (!watchpoints_[std::countr_zero(left)].watchers().empty()) return true;
    }
    return false;
  }

  // For a core that takes it that the value will stay.
  uint32_t foresee(NocCounter counter) {
    foreseen_ |= bit_of(counter);
    return value(counter);
  }
  void forget_foresight() { foreseen_ = 0; }

 private:
  uint32_t first_address_;
  uint64_t ever_watched_ = 0;  // The other watchpoints stay out of the host's cache.
  uint64_t foreseen_ = 0;
  std::array<uint32_t, kCount> values_{};
  std::array<Watchpoint, kCount> watchpoints_;
};

}  // namespace tensim
