// The LRegs, and the results that are on their way to them.
#pragma once

#include <vector>

#include "models/common/types.hpp"
#include "models/tensix/sfpu/lane_value.hpp"
#include "models/tensix/sfpu/lanes.hpp"

namespace tensim::sfpu {

// The general registers come first, and constants follow them.
inline constexpr unsigned kGeneralRegisters = 8;
inline constexpr unsigned kIndexRegister = 7;  // Names the register of an indirect operand.
inline constexpr unsigned kFirstProgrammableConstant = 11;
inline constexpr std::array kProgrammableDefaults = {fp32(-1.0F), fp32(1.0F / 512),
                                                     fp32(-0.67487759F), fp32(-0.34484843F)};
inline constexpr unsigned kStagingRegister = 16;  // Only a macro can name it.

constexpr bool is_writable(unsigned index) {
  return index < kGeneralRegisters || index == kStagingRegister;
}

class RegisterFile {
 public:
  RegisterFile() {
    values_[8] = broadcast(fp32(0.8373F));
    values_[10] = broadcast(fp32(1.0F));
    for (unsigned i = 0; i < kProgrammableDefaults.size(); ++i) {
      values_[kFirstProgrammableConstant + i] = broadcast(kProgrammableDefaults[i]);
    }
    values_[15] = by_lane([](unsigned lane) { return 2 * lane; });
  }

  const Lanes& operator[](unsigned index) const { return values_[index]; }

  // Readers get the old value until cycle `due`.
  void write(unsigned index, LaneMask lanes, const Lanes& value, Cycle due) {
    if (lanes != 0) in_flight_.emplace_back(value, due, index, lanes);
  }

  // Of two results for the same lane and cycle, that of the later instruction stays.
  void land(Cycle now) {
    size_t waiting = 0;
    for (const Result& result : in_flight_) {
      Lanes& target = values_[result.index];
      if (result.due > now) {
        Result& kept = in_flight_[waiting++];
        if (&kept != &result) kept = result;
      } else if (result.lanes == kAllLanes) {
        target = result.value;
      } else {
        target = select(result.lanes, result.value, target);
      }
    }
    in_flight_.erase(in_flight_.begin() + static_cast<ptrdiff_t>(waiting), in_flight_.end());
  }

  bool settled() const { return in_flight_.empty(); }

 private:
  struct Result {
    Result(const Lanes& value, Cycle due, unsigned index, LaneMask lanes)
        : value(value), due(due), index(index), lanes(lanes) {}

    Lanes value;
    Cycle due;
    unsigned index;
    LaneMask lanes;
  };

  std::array<Lanes, kStagingRegister + 1> values_{};
  std::vector<Result> in_flight_;
};

}  // namespace tensim::sfpu
