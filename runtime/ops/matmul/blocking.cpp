#include "runtime/ops/matmul/blocking.hpp"

#include <algorithm>
#include <limits>

namespace tensim::runtime::detail {
namespace {

constexpr uint32_t kLongestPart = 24;
constexpr uint32_t kDeepestIn16Bits = 8;  // Further terms would vanish beside DEST's sum.
constexpr std::array<uint32_t, 8> kSliceDepths = {1, 2, 3, 4, 6, 8, 16, 32};

uint32_t divide_up(uint32_t amount, uint32_t parts) { return (amount + parts - 1) / parts; }

// Every cut in which no part is empty.
std::vector<AxisCut> cuts_of(uint32_t length, uint32_t cores) {
  std::vector<AxisCut> cuts;
  for (uint32_t team = 1; team <= std::min(cores, length); ++team) {
    for (uint32_t part = 1; part <= kLongestPart; ++part) {
      const uint32_t steps = divide_up(length, team * part);
      if (team * steps <= length && divide_up(length, team * steps) == part) {
        cuts.push_back({team, steps, part, static_cast<double>(divide_up(length, team)) / steps});
      }
    }
  }
  return cuts;
}

MatmulBlocking blocking_of(const MatmulProblem& problem, AxisCut rows, AxisCut columns,
                           uint32_t most_depth) {
  MatmulBlocking blocking{rows, columns};
  blocking.slices = divide_up(problem.depth, most_depth);
  blocking.slice_depth = divide_up(problem.depth, blocking.slices);
  blocking.steps = problem.batches * rows.steps * columns.steps;
  blocking.teams = std::min(
      blocking.steps, (problem.grid.y / rows.team_length) * (problem.grid.x / columns.team_length));
  const bool repeats = blocking.steps > blocking.teams, accumulates = blocking.slices > 1;
  const uint32_t slots = repeats || accumulates ? 2 : 1;
  const uint32_t block = rows.longest_part * columns.longest_part;
  const bool output_holds_sums =
      problem.output == DataType::float32 || problem.output == problem.partial_dtype();
  blocking.reader_feeds_b =
      columns.longest_part * columns.team_length * tile_bytes(problem.b.dtype) >
      rows.longest_part * rows.team_length * tile_bytes(problem.a.dtype);
  blocking.a_pages = slots * rows.longest_part * blocking.slice_depth;
  blocking.b_pages = slots * columns.longest_part * blocking.slice_depth;
  blocking.partial_pages = accumulates && !output_holds_sums ? block : 0;
  blocking.output_pages = accumulates && output_holds_sums && repeats ? 2 * block : block;
  return blocking;
}

uint64_t l1_bytes(const MatmulProblem& problem, const MatmulBlocking& blocking) {
  return blocking.a_pages * tile_bytes(problem.a.dtype) +
         blocking.b_pages * tile_bytes(problem.b.dtype) +
         blocking.output_pages * tile_bytes(problem.output) +
         blocking.partial_pages * tile_bytes(problem.partial_dtype());
}

}  // namespace

MatmulBlocking choose_blocking(const MatmulProblem& problem) {
  constexpr double kPriceOfAllL1 = 0.02;  // As a share of the time.
  const auto budget = static_cast<double>(problem.l1_budget);
  MatmulBlocking best = blocking_of(problem, {1, problem.rows, 1}, {1, problem.columns, 1}, 1);
  double least = std::numeric_limits<double>::infinity();
  const std::vector<AxisCut> column_cuts = cuts_of(problem.columns, problem.grid.x);
  for (const AxisCut rows : cuts_of(problem.rows, problem.grid.y)) {
    for (const AxisCut columns : column_cuts) {
      for (const uint32_t depth : kSliceDepths) {
        if (!problem.wide_dest && depth > kDeepestIn16Bits) break;
        const MatmulBlocking blocking = blocking_of(problem, rows, columns, depth);
        const double bytes = static_cast<double>(l1_bytes(problem, blocking));
        if (bytes > budget) continue;
        const double cost =
            estimate_cycles(problem, blocking) * (1 + kPriceOfAllL1 * bytes / budget);
        if (cost < least) std::tie(least, best) = std::tie(cost, blocking);
        if (depth >= problem.depth) break;
      }
    }
  }
  return best;
}

}  // namespace tensim::runtime::detail
