// A job, or some ELFs, from their loading to their end.
#pragma once

#include "sim/bench/powered_chip.hpp"
#include "sim/job/plan.hpp"

namespace tensim::bench::detail {

// What plans, and so refuses bad input, is apart from what touches the chip, which has to wait for
// the end of elaboration.
class Launch {
 public:
  explicit Launch(const ChipDescription& chip) { plan_.chip = chip; }
  Launch(const ChipDescription& chip, const std::filesystem::path& job_file);

  const job::Plan& plan() const { return plan_; }
  bool is_job() const { return is_job_; }
  const job::Buffer& buffer(const std::string& name) const;
  // Returns the writes that load it.
  std::vector<job::MemoryWrite> plan_elf(GridPoint place, CoreId core,
                                         const std::filesystem::path& file);

  static void load_elf(Simulator& simulator, GridPoint place, CoreId core,
                       const std::vector<job::MemoryWrite>& writes);
  void load_job(Simulator& simulator) const;
  void release_cores(Simulator& simulator) const;

  bool has_finished(Simulator& simulator) const;
  std::vector<Finding> wrong_results(Simulator& simulator, uint64_t bench_cycles) const;

  // In the bench's cycles.
  std::optional<uint64_t> started_at;
  std::optional<uint64_t> finished_at;

 private:
  job::Plan plan_{};
  bool is_job_ = false;
};

}  // namespace tensim::bench::detail
