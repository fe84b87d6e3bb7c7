// The vector unit's 32 lanes, which form four rows of eight. The loops here have a fixed length and
// no branches, so that the compiler vectorises them.
#pragma once

#include <array>
#include <cstdint>

namespace tensim::sfpu {

inline constexpr unsigned kLanes = 32;
inline constexpr unsigned kLaneRows = 4;
inline constexpr unsigned kLaneColumns = 8;

struct alignas(64) Lanes : std::array<uint32_t, kLanes> {};

using LaneMask = uint32_t;
inline constexpr LaneMask kAllLanes = ~0U;

constexpr LaneMask all_lanes_if(bool condition) { return condition ? kAllLanes : 0; }
constexpr LaneMask lanes_of_row(unsigned row) { return 0xFFU << row * kLaneColumns; }
// Repeats the first row of a mask in the other three.
constexpr LaneMask in_every_row(LaneMask first_row) { return (first_row & 0xFF) * 0x01010101; }
constexpr LaneMask merge(LaneMask where, LaneMask chosen, LaneMask otherwise) {
  return (chosen & where) | (otherwise & ~where);
}

template <typename ValueOfLane>
constexpr Lanes by_lane(ValueOfLane value_of) {
  Lanes result;
  for (unsigned lane = 0; lane < kLanes; ++lane) result[lane] = value_of(lane);
  return result;
}

template <typename Function, typename... Inputs>
constexpr Lanes lanewise(Function function, const Inputs&... inputs) {
  return by_lane([&](unsigned lane) { return function(inputs[lane]...); });
}

// For a named function, which as an argument would be called through a pointer.
template <auto kFunction, typename... Inputs>
constexpr Lanes lanewise(const Inputs&... inputs) {
  return by_lane([&](unsigned lane) { return kFunction(inputs[lane]...); });
}

constexpr Lanes broadcast(uint32_t value) {
  return by_lane([=](unsigned) { return value; });
}

inline constexpr Lanes kLaneBits = by_lane([](unsigned lane) { return 1U << lane; });

template <typename Predicate, typename... Inputs>
LaneMask lanes_where(Predicate holds, const Inputs&... inputs) {
  LaneMask mask = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    mask |= kLaneBits[lane] & all_lanes_if(holds(inputs[lane]...));
  }
  return mask;
}

inline Lanes select(LaneMask where, const Lanes& chosen, const Lanes& otherwise) {
  if (where == kAllLanes) return chosen;
  if (where == 0) return otherwise;
  return by_lane([&](unsigned lane) {
    return merge(all_lanes_if((where & kLaneBits[lane]) != 0), chosen[lane], otherwise[lane]);
  });
}

}  // namespace tensim::sfpu
