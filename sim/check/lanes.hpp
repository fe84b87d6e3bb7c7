// The components of a tile's vector clock.
//
// A core numbers its stores and pushes, and a thread its instructions. An agent's first lane says
// how far it is known to have started them; its other lanes say, in the same numbers, how far they
// are known to have finished in one memory region or one unit.
#pragma once

#include <string_view>

#include "models/common/types.hpp"

namespace tensim::check {

using Time = uint64_t;
using Lane = uint8_t;

// `noc` has numbers of its own: those of the barriers at which the core saw transfers finish.
enum class CoreLane : uint8_t { started, l1, registers, semaphores, noc };
enum class ThreadLane : uint8_t { issued, scalar, unpacker0, unpacker1, packer, matrix, vector };

inline constexpr unsigned kLanesPerCore = 5;
inline constexpr unsigned kLanesPerThread = 7;
inline constexpr Lane kFirstThreadLane = kCores * kLanesPerCore;
// Numbers the flags that have arrived over the NoC.
inline constexpr Lane kArrivalLane = kFirstThreadLane + kThreads * kLanesPerThread;
// A copy of each thread's first lane, which a mutex does not pass on: its holders could have come
// in another order.
constexpr Lane signalled_lane(unsigned thread) { return kArrivalLane + 1 + thread; }
inline constexpr unsigned kLanes = signalled_lane(kThreads);

constexpr Lane lane_of(CoreId core, CoreLane lane = CoreLane::started) {
  return index_of(core) * kLanesPerCore + static_cast<unsigned>(lane);
}
constexpr Lane lane_of(unsigned thread, ThreadLane lane = ThreadLane::issued) {
  return kFirstThreadLane + thread * kLanesPerThread + static_cast<unsigned>(lane);
}

constexpr bool is_thread_lane(Lane lane) { return lane >= kFirstThreadLane; }
constexpr unsigned thread_of_lane(Lane lane) { return (lane - kFirstThreadLane) / kLanesPerThread; }
constexpr ThreadLane unit_of_lane(Lane lane) {
  return static_cast<ThreadLane>((lane - kFirstThreadLane) % kLanesPerThread);
}
constexpr Lane first_lane_of(Lane lane) {
  return is_thread_lane(lane) ? lane_of(thread_of_lane(lane)) : lane - lane % kLanesPerCore;
}

constexpr ThreadLane unpacker_lane(unsigned index) {
  return index == 0 ? ThreadLane::unpacker0 : ThreadLane::unpacker1;
}

// As the LLK names STALLWAIT's conditions.
constexpr std::string_view condition_name(ThreadLane unit) {
  constexpr std::array<std::string_view, kLanesPerThread> kNames = {
      "MATH", "THCON", "UNPACK0", "UNPACK1", "PACK", "MATH", "WAIT_SFPU"};
  return kNames[static_cast<unsigned>(unit)];
}

}  // namespace tensim::check
