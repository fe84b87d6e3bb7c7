#pragma once

#include <map>

#include "models/common/bits.hpp"
#include "models/common/types.hpp"

namespace tensim::riscv {

// The control and status registers that belong to neither the float nor the vector unit.
class CsrFile {
 public:
  // What the counters count.
  struct Progress {
    Cycle cycles;
    uint64_t instructions;
  };

  explicit CsrFile(CoreId core) : core_(core) {}

  // Both throw Fault for a register that does not exist or is not modelled.
  uint32_t read(uint32_t number, const Progress& progress) const;
  void write(uint32_t number, uint32_t value, const Progress& progress);

  uint32_t cfg0() const { return cfg0_; }
  bool predicts_branches() const { return !bit(cfg0_, 1); }
  uint32_t store_merge_cycles() const { return bit(cfg0_, 12) ? 0 : bits(cfg0_, 13, 5); }

 private:
  void check_is_storage(uint32_t number) const;

  CoreId core_;
  uint32_t cfg0_ = 16U << 13;
  // Writes to a counter are kept as its distance from the true count.
  uint64_t cycle_offset_ = 0;
  uint64_t instruction_offset_ = 0;
  std::map<uint32_t, uint32_t> storage_;
};

}  // namespace tensim::riscv
