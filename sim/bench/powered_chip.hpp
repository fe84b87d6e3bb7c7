// The models of a Tile or a Chip from one reset to the next, and all that watches them.
#pragma once

#include <set>

#include "models/chip/chip.hpp"
#include "sim/bench/direct_l1.hpp"
#include "sim/bench/tap.hpp"
#include "sim/coverage/collector.hpp"
#include "sim/engine/simulator.hpp"
#include "sim/explain/suppressions.hpp"
#include "sim/job/elf/elf_file.hpp"

namespace tensim::bench::detail {

class PoweredChip final : public sc_core::sc_module {
 public:
  PoweredChip(const sc_core::sc_module_name& name, const ChipDescription& chip,
              const Options& options, std::optional<GridPoint> only_tile);

  // Whoever uses the simulator holds one, since DMI may have changed L1 behind its back. They nest.
  class Use {
   public:
    explicit Use(PoweredChip& chip);
    ~Use();
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;

    Simulator& operator*() const { return chip_.simulator_; }
    Simulator* operator->() const { return &chip_.simulator_; }

   private:
    PoweredChip& chip_;
  };

  // The clock edges so far. The simulator is ahead by the cycles that booting took.
  uint64_t cycles() const { return cycles_; }
  // One cycle. Returns the fault that has stopped it for good.
  std::optional<Fault> step();
  void publish();
  void update_signals();

  void watch(const MonitorLink& monitor, GridPoint place);
  uint8_t* expose_l1(GridPoint place, bool for_writing);
  void remember(GridPoint place, CoreId core, std::shared_ptr<const job::ElfFile> elf);
  const job::ElfFile* elf_of(GridPoint place, CoreId core) const;

  // Each of the checker's findings comes once, located. `at_end` adds what kernels leave behind.
  std::vector<Finding> take_findings(const explain::Suppressions& suppressions, bool at_end);
  // Adds source lines, and counts cycles as the bench does.
  void locate(Finding& finding);
  coverage::Coverage take_coverage();

 private:
  using Key = std::pair<unsigned, unsigned>;

  bool is_blind_spot(const Finding& finding) const;

  Simulator simulator_;
  std::optional<coverage::Collector> collector_;
  std::deque<Tap> taps_;
  std::map<Key, DirectL1> direct_;
  std::map<std::pair<Key, CoreId>, std::shared_ptr<const job::ElfFile>> elfs_;
  unsigned users_ = 0;
  uint64_t cycles_ = 0;
  size_t entries_seen_ = 0;
  std::set<std::string> reported_;
};

}  // namespace tensim::bench::detail
