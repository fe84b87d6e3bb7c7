// The rows of a tile's timeline, and what one can show.
#pragma once

#include <string>

#include "sim/engine/finding.hpp"
#include "sim/profile/part_state.hpp"

namespace tensim::trace {

// The parts come first, in their own order.
using Lane = uint8_t;
inline constexpr Lane kDestLanes = kParts;         // The lower half, then the upper.
inline constexpr Lane kSrcLanes = kDestLanes + 2;  // SrcA's banks, then SrcB's.
inline constexpr Lane kSemaphoreLanes = kSrcLanes + 4;
inline constexpr Lane kNocLanes = kSemaphoreLanes + 8;
inline constexpr Lane kLanes = kNocLanes + 2;

constexpr Lane lane_of(Part part) { return static_cast<Lane>(part); }

// Who last touched a half of DEST since it was cleared.
enum class DestUser : uint8_t { none, unpacker, matrix, vector, packer, core };
inline constexpr std::array<std::string_view, 6> kDestUserNames = {"none",   "unpacker", "matrix",
                                                                   "vector", "packer",   "core"};

struct LaneState {
  // Of a part.
  StallReason reason = StallReason::idle;
  uint32_t pc = profile::PartState::kNoPc;
  uint32_t address = 0;
  std::optional<uint32_t> word = {};
  const SourceFrame* line = nullptr;
  // Of any other lane: a DestUser, whether the matrix unit has the bank, the semaphore's value, or
  // the transfers in flight.
  uint32_t value = 0;

  bool has_pc() const { return pc != profile::PartState::kNoPc; }
  // Nothing is going on, so a timeline leaves a gap.
  bool is_blank() const { return value == 0 && reason >= StallReason::idle; }
  auto operator<=>(const LaneState&) const = default;  // NOLINT(modernize-use-nullptr)
};

using LaneStates = std::array<LaneState, kLanes>;

LaneStates initial_states();
std::string name_of_lane(Lane lane);

}  // namespace tensim::trace
