// The race checker: an observer of the whole chip. docs/checker.md says how it works.
#pragma once

#include "llk/include/tensim_context.h"
#include "models/chip/floorplan.hpp"
#include "models/observe/observer.hpp"
#include "sim/engine/finding.hpp"

namespace tensim {
class Chip;
}

namespace tensim::check {

class Checker final : public ChipObserver {
 public:
  // The chip has yet to attach it.
  Checker(const ChipDescription& description, Chip& chip);
  ~Checker() override;

  NodeObserver* observe(GridPoint place, const Agenda& agenda) override;

  void declare_circular_buffers(GridPoint place, const context::KernelContext& context);

  // All so far, and what would be left behind if the kernels ended here.
  std::vector<Finding> findings() const;
  // Without what would be left behind, and a number that grows whenever there may be more.
  std::vector<Finding> findings_so_far() const;
  size_t entries_logged() const;
  // Forgets what has been found, though not what is left behind.
  void clear_findings();
  // The last write of a byte of L1 or DRAM, or of a stream register; and if that was a copy over
  // the NoC, the write that produced the data. The host's writes are left out.
  std::vector<Access> writers(GridPoint place, uint64_t address);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tensim::check
