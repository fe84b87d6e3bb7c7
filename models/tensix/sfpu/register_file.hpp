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
    if (lanes != 0) in_flight_.push_back({value, due, index, lanes});
  }

  // Of two results for the same lane and cycle, that of the later instruction stays.
  void land(Cycle now) {
    for (const Result& result : in_flight_) {
      if (result.due > now) continue;
      values_[result.index] = select(result.lanes, result.value, values_[result.index]);
    }
    std::erase_if(in_flight_, [now](const Result& result) { return result.due <= now; });
  }

  bool settled() const { return in_flight_.empty(); }

 private:
  struct Result {
    Lanes value;
    Cycle due;
    unsigned index;
    LaneMask lanes;
  };

  std::array<Lanes, kStagingRegister + 1> values_{};
  std::vector<Result> in_flight_;
};

}  // namespace tensim::sfpu
