#pragma once

#include <array>
#include <systemc>

#include "models/common/types.hpp"
#include "models/common/watchpoint.hpp"

namespace tensim {

inline constexpr unsigned kGprsPerThread = 64;

class GprIf : public virtual sc_core::sc_interface {
 public:
  virtual uint32_t read(unsigned thread, unsigned index) const = 0;
  virtual void write(unsigned thread, unsigned index, uint32_t value) = 0;
};

// The general-purpose registers of the three Tensix threads.
class Gprs final : public sc_core::sc_module, public GprIf {
 public:
  explicit Gprs(const sc_core::sc_module_name& name) : sc_module(name) {}

  uint32_t read(unsigned thread, unsigned index) const override { return values_[thread][index]; }
  void write(unsigned thread, unsigned index, uint32_t value) override {
    watchpoint_.notify();
    values_[thread][index] = value;
  }

  Watchpoint& watchpoint() { return watchpoint_; }
  void list_state(ControlState& state) const;

 private:
  std::array<std::array<uint32_t, kGprsPerThread>, kThreads> values_{};
  Watchpoint watchpoint_;
};

}  // namespace tensim
