#pragma once

#include <optional>
#include <ranges>
#include <type_traits>
#include <vector>

#include "models/common/bits.hpp"
#include "models/common/types.hpp"

namespace tensim {

// Everything in a tile that decides what happens when, as the parts' list_state() give it between
// two cycles. It leaves out the data that flows through the units, the cores' registers and local
// RAM, and what only saves the host time.
class ControlState {
 public:
  explicit ControlState(Cycle now) : now_(now) {}

  Cycle now() const { return now_; }

  // What must come back as it was.
  template <typename... Values>
  void same(const Values&... values) {
    (add(values), ...);
  }
  // Each must move on with the loop, or stand still in the past. They may be kNever.
  template <typename... Times>
  void times(Times&... times) {
    (add_times(times), ...);
  }
  // The same for one that counts parts of a cycle.
  void fine_time(uint64_t& time, uint32_t per_cycle) { times_.push_back({&time, time, per_cycle}); }
  // For times that mean nothing before `first`. It sets those to zero, which is easier to repeat.
  template <typename... Times>
  void times_from(Cycle first, Times&... times) {
    (add_times(times, first), ...);
  }
  // A statistic, on which nothing depends.
  void count(uint64_t& count) { counts_.push_back({&count, count}); }
  // A loop cannot be taken up at a moment in which this does not hold.
  void require(bool condition) { is_usable_ &= condition; }

  bool is_usable() const { return is_usable_; }
  // Whether this is like both ends of a turn.
  bool is_like(const ControlState& start, const ControlState& end) const;
  // Gives the tile the times and counts of some such turns later. It must not have run meanwhile.
  void pass_turns(const ControlState& start, const ControlState& end, uint64_t turns) const;

 private:
  struct Number {
    uint64_t* place;
    uint64_t value;
    uint32_t per_cycle = 1;
  };

  template <typename Value>
  void add(const Value& value) {
    static_assert(std::has_unique_object_representations_v<Value>, "list its members instead");
    append(bytes_of(value));
  }
  template <typename Target>
  void add(Target* pointer) {
    add(reinterpret_cast<uintptr_t>(pointer));
  }
  template <typename Value>
  void add(const std::optional<Value>& value) {
    add(value.has_value());
    if (value) add(*value);
  }
  template <typename Value>
  void add(const std::vector<Value>& values) {
    static_assert(std::has_unique_object_representations_v<Value>, "list their members instead");
    add(values.size());
    const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
    append({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
  }
  void append(std::span<const uint8_t> bytes);

  void add_times(Cycle& time, Cycle first = 0);
  void add_times(std::ranges::range auto& times, Cycle first = 0) {
    for (auto& time : times) add_times(time, first);
  }

  Cycle now_;
  bool is_usable_ = true;
  std::vector<uint8_t> bytes_;
  std::vector<Number> times_;
  std::vector<Number> counts_;
};

}  // namespace tensim
