// The moments of --dump-at.
#pragma once

#include "sim/debug/core_history.hpp"
#include "sim/debug/per_tile.hpp"
#include "sim/job/plan.hpp"

namespace tensim::debug {

// Its members throw InputError.
class DumpPoints {
 public:
  // Each moment is a cycle, or [CORE@]FILE:LINE[#ARRIVAL].
  DumpPoints(const std::vector<std::string>& moments, const std::filesystem::path& folder,
             const job::Plan& plan, Simulator& simulator);

  // Call this as the cores start. Cycles count from there.
  void start();
  // The cycle at which the run must next call look(). Call it just before running.
  Cycle prepare();
  void look();
  // Tells the user of those that never came.
  void finish() const;

 private:
  struct Point {
    std::string moment;
    std::filesystem::path folder;
    std::optional<Cycle> cycle = {};
    std::map<size_t, std::vector<uint32_t>> addresses = {};  // By position in `cores_`.
    uint64_t arrivals_left = 1;
    // Once it has been reached: the core, and what its Tensix thread has to finish.
    std::optional<std::pair<size_t, Backlog::Mark>> draining = {};
    bool is_done = false;
  };

  void find_line(Point& point);
  void note_arrival(size_t core);
  void write(const std::string& why, const std::filesystem::path& folder);

  const job::Plan& plan_;
  Simulator& simulator_;
  std::optional<PerTile<Backlog>> backlogs_;
  std::vector<CoreHistory> cores_;
  std::vector<const job::ElfFile*> elfs_;  // Of each.
  std::vector<Point> points_;
  std::vector<size_t> followed_;  // In the cycle under way.
  Cycle origin_ = 0;
};

}  // namespace tensim::debug
