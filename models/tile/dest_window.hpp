// DEST as Blackhole's TRISCs see it: an array whose element type the configuration gives.
#pragma once

#include "models/riscv/core_bus.hpp"
#include "models/tensix/config/config_registers.hpp"
#include "models/tensix/dest/dest.hpp"

namespace tensim {

// One load or store, which lies within one row.
class DestWindowAccess {
 public:
  static constexpr uint32_t kWindowBytes = kDestRows * sizeof(DestRow);

  // Throws Fault if the access does not fit the configured type.
  DestWindowAccess(const riscv::BusAccess& access, const ConfigState& config);

  const DestRows& row() const { return row_; }
  Stall admitted(const DestStorage& dest, Cycle now) const;
  // The value stands where it would in the aligned word.
  uint32_t load(const DestStorage& dest) const;
  void store(DestStorage& dest, uint32_t value) const;

 private:
  enum class Type : uint32_t { fp32, int32, fp16, bf16, int16, int8 };

  // A stored datum has its high or only half in the upper 16 bits.
  uint32_t decode(uint32_t stored) const;
  uint32_t encode(uint32_t element) const;

  Type type_;
  bool is_unsigned_;
  uint32_t element_bits_;
  uint32_t count_;
  uint32_t first_column_;
  uint32_t first_bit_;
  DestRows row_;
};

}  // namespace tensim
