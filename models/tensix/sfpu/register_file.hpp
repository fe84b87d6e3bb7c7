// The LRegs, and the results that are on their way to them.
#pragma once

#include <forward_list>
#include <new>
#include <utility>
#include <vector>

#include "models/common/types.hpp"
#include "models/numeric/simd.hpp"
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

// A result is made in a buffer of its own, which on landing trades places with its register's.
class RegisterFile {
 public:
  RegisterFile() {
    buffers_[8] = broadcast(fp32(0.8373F));
    buffers_[10] = broadcast(fp32(1.0F));
    for (unsigned i = 0; i < kProgrammableDefaults.size(); ++i) {
      buffers_[kFirstProgrammableConstant + i] = broadcast(kProgrammableDefaults[i]);
    }
    buffers_[15] = by_lane([](unsigned lane) { return 2 * lane; });
    for (unsigned i = 0; i < values_.size(); ++i) values_[i] = &buffers_[i];
  }
  RegisterFile(const RegisterFile&) = delete;
  RegisterFile& operator=(const RegisterFile&) = delete;

  const Lanes& operator[](unsigned index) const { return *values_[index]; }

  // Readers get the old value until cycle `due`.
  void write(unsigned index, LaneMask lanes, const Lanes& value, Cycle due) {
    produce(index, lanes, due, [&] { return value; });
  }
  // The same for what `make` returns, without a copy.
  template <typename Make>
  void produce(unsigned index, LaneMask lanes, Cycle due, Make make) {
    if (lanes == 0) return;
    if (in_flight_ == results_.size()) [[unlikely]]
      add_buffer();
    Result& result = results_[in_flight_++];
    result = {result.value, due, index, lanes};
    new (result.value) Lanes(make());
  }

  // Of two results for the same lane and cycle, that of the later instruction stays.
  void land(Cycle now) {
    size_t waiting = 0;
    for (size_t age = 0; age < in_flight_; ++age) {
      Result& result = results_[age];
      if (result.due > now) {
        if (waiting != age) std::swap(results_[waiting], result);
        ++waiting;
      } else if (result.lanes == kAllLanes) {
        std::swap(values_[result.index], result.value);
      } else {
        kRecompiled<overwrite>(*values_[result.index], result.lanes, *result.value);
      }
    }
    in_flight_ = waiting;
  }

  bool settled() const { return in_flight_ == 0; }

 private:
  struct Result {
    Lanes* value;
    Cycle due = 0;
    unsigned index = 0;
    LaneMask lanes = 0;
  };

  static void overwrite(Lanes& __restrict target, LaneMask lanes, const Lanes& value) {
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      target[lane] = merge(all_lanes_if((lanes & kLaneBits[lane]) != 0), value[lane], target[lane]);
    }
  }
  [[gnu::noinline]] void add_buffer() { results_.push_back({&more_buffers_.emplace_front()}); }

  size_t in_flight_ = 0;
  std::vector<Result> results_;  // Those in flight come first. The others only hold buffers.
  std::array<Lanes*, kStagingRegister + 1> values_{};
  std::array<Lanes, kStagingRegister + 1> buffers_{};
  std::forward_list<Lanes> more_buffers_;
};

}  // namespace tensim::sfpu
