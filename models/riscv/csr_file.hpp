#pragma once

#include <map>
#include <optional>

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

  // Which of the status CSRs this is, if the tile supplies its value.
  std::optional<unsigned> live_status(uint32_t number) const;

  uint32_t cfg0() const { return cfg0_; }
  bool predicts_branches() const { return !bit(cfg0_, 1); }
  bool caches_data() const { return !bit(cfg0_, 3); }
  bool flushes_data_periodically() const { return !bit(cfg0_, 24); }
  bool fuses_inline_words() const { return !bit(cfg0_, 18); }
  // As if a fence stood before every load and store.
  bool is_strongly_ordered() const { return rarely(strongly_ordered_); }
  bool loads_wait_for_stores() const { return rarely(strongly_ordered_ || bit(cfg0_, 0)); }
  uint32_t store_merge_cycles() const { return bit(cfg0_, 12) ? 0 : bits(cfg0_, 13, 5); }

 private:
  bool is_status(uint32_t number) const;
  bool status_is_frozen() const { return bit(cfg0_, 29); }
  void check_is_storage(uint32_t number) const;

  CoreId core_;
  uint32_t cfg0_ = 16U << 13;
  bool strongly_ordered_ = false;
  // Writes to a counter are kept as its distance from the true count.
  uint64_t cycle_offset_ = 0;
  uint64_t instruction_offset_ = 0;
  std::map<uint32_t, uint32_t> storage_;
};

}  // namespace tensim::riscv
