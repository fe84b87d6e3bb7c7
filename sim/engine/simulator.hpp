// One simulated chip: the advance, read and write core under every front end.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "models/chip/chip_description.hpp"
#include "models/tile/status.hpp"
#include "sim/engine/finding.hpp"

namespace tensim {

class AddressSpace;
class Chip;
class Progress;
namespace check {
class Checker;
}
namespace context {
struct KernelContext;
}

enum class SchedulerKind { fast, clocked };

struct SimulatorOptions {
  SchedulerKind scheduler = SchedulerKind::fast;
  bool check = false;                        // Look for races. Data and cycles do not change.
  std::optional<uint64_t> jitter_seed = {};  // Vary delays within what the hardware allows.
  unsigned threads = 1;  // At most, for the fast scheduler. No result depends on it.
};

inline constexpr unsigned kMostThreads = 256;
// One for each processor that this process may use, up to a number that most runs can keep busy.
unsigned automatic_threads();

// Holds when the aligned 32-bit word at this address of L1 or DRAM has `value` in the bits of
// `mask`.
struct WordCondition {
  GridPoint tile;
  uint32_t address = 0;
  uint32_t value = 0;
  uint32_t mask = ~0U;
};

enum class RunEnd {
  done,      // Every condition holds.
  deadlock,  // Nothing on the chip can change any more.
  cycle_limit,
};

// Puts the chip into the module under construction in the current SystemC kernel.
struct Embedding {
  std::optional<GridPoint> only_tile;  // With cores. By default it has them all.
};

// Every member may throw Fault. After one the state can be inspected, but not advanced.
class Simulator {
 public:
  Simulator(const ChipDescription& chip, const SimulatorOptions& options);
  Simulator(const ChipDescription& chip, SchedulerKind scheduler)
      : Simulator(chip, SimulatorOptions{scheduler}) {}
  Simulator(const ChipDescription& chip, const SimulatorOptions& options, Embedding embedding);
  ~Simulator();
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;

  // The host's view of a tile: L1, local RAM through its alias, and whole control registers; or
  // a DRAM tile's channel. Places are NoC 0's own coordinates, with no translation. Accesses take
  // no simulated time. All cores start in soft reset.
  void write(GridPoint tile, uint64_t address, std::span<const uint8_t> bytes);
  void read(GridPoint tile, uint64_t address, std::span<uint8_t> bytes);
  void write_word(GridPoint tile, uint64_t address, uint32_t value);
  uint32_t read_word(GridPoint tile, uint64_t address);
  // What tiles reach through the PCI Express tile. It must outlive every run.
  void attach_host_memory(AddressSpace& host);

  void advance(Cycle cycles);
  // Stops at the end of the first cycle that decides the run, or when now() reaches `limit`.
  RunEnd run_until(std::span<const WordCondition> conditions, Cycle limit);
  // The number of cycles simulated so far.
  Cycle now() const;

  // What a terminal shows while this runs.
  Progress& progress();

  // Tells the checker where the circular buffers of a launch are, which the hardware cannot.
  void declare_circular_buffers(GridPoint tile, const context::KernelContext& context);
  // What the checker has found so far, with no source lines. Empty if it is off.
  std::vector<Finding> findings();
  // For whoever takes the findings after each launch.
  void clear_findings();
  // The last write of a byte of L1 or DRAM, or of a stream register; and if that was a copy over
  // the NoC, the write that produced the data. Empty for the host's, or if the checker is off.
  std::vector<Access> writers(GridPoint tile, uint64_t address);

  std::vector<UnitActivity> activity(GridPoint tile);
  std::vector<Wait> waits(GridPoint tile);
  // Empty for a core in reset.
  std::optional<CoreRegisters> registers(GridPoint tile, CoreId core);
  // The addresses of the calls that the core was in, innermost first.
  std::vector<uint32_t> calls_leading_to(const Site& site);
  // For what inspects the models between runs.
  Chip& chip();
  // Null if it is off.
  const check::Checker* checker() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tensim
