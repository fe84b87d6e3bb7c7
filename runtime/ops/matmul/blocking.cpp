#include "runtime/ops/matmul/blocking.hpp"

#include <algorithm>
#include <limits>

namespace tensim::runtime::detail {
namespace {

constexpr uint32_t kLongestPart = 24;
constexpr std::array<uint32_t, 8> kSliceDepths = {1, 2, 3, 4, 6, 8, 16, 32};

// Bytes in a cycle, and cycles, rounded from runs on the two standard chips. They only steer the
// choice.
struct Rates {
  double dram, noc, unpack, pack;
  double step_overhead;  // For unpack to move on to the next tile of A.
};
constexpr Rates kBlackholeRates{
    .dram = 260, .noc = 64, .unpack = 128, .pack = 128, .step_overhead = 50};
constexpr Rates kWormholeRates{
    .dram = 180, .noc = 32, .unpack = 56, .pack = 64, .step_overhead = 60};
constexpr double kPhaseCycles = 16, kRequestCycles = 60, kReadLatency = 700,
                 kMulticastLatency = 700;
constexpr double kSectionCycles = 60, kBlockCycles = 400;

uint32_t divide_up(uint32_t amount, uint32_t parts) { return (amount + parts - 1) / parts; }

// Every cut in which no part is empty.
std::vector<AxisCut> cuts_of(uint32_t length, uint32_t cores) {
  std::vector<AxisCut> cuts;
  for (uint32_t team = 1; team <= std::min(cores, length); ++team) {
    for (uint32_t part = 1; part <= kLongestPart; ++part) {
      const uint32_t steps = divide_up(length, team * part);
      if (team * steps <= length && divide_up(length, team * steps) == part) {
        cuts.push_back({team, steps, part});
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
  blocking.a_pages = slots * rows.longest_part * blocking.slice_depth;
  blocking.b_pages = slots * columns.longest_part * blocking.slice_depth;
  blocking.partial_pages = accumulates && !output_holds_sums ? block : 0;
  blocking.output_pages = accumulates && output_holds_sums && repeats ? 2 * block : block;
  return blocking;
}

class CostModel {
 public:
  explicit CostModel(const MatmulProblem& problem)
      : problem_(problem),
        rates_(problem.on_wormhole ? kWormholeRates : kBlackholeRates),
        a_(tile_bytes(problem.a)),
        b_(tile_bytes(problem.b)),
        output_(tile_bytes(problem.output)),
        partial_(tile_bytes(problem.partial_dtype())) {}

  double l1_bytes(const MatmulBlocking& blocking) const {
    return blocking.a_pages * a_ + blocking.b_pages * b_ + blocking.output_pages * output_ +
           blocking.partial_pages * partial_;
  }

  // Reading, computing and writing overlap, but for the first slice and the last block.
  double cycles(const MatmulBlocking& blocking) const {
    const double rows = blocking.rows.longest_part * blocking.rows.team_length;
    const double columns = blocking.columns.longest_part * blocking.columns.team_length;
    const double dram_per_team = rates_.dram / blocking.teams;
    const double slice =
        std::max({feed(blocking.rows, a_, blocking.columns, blocking.slice_depth),
                  feed(blocking.columns, b_, blocking.rows, blocking.slice_depth),
                  (rows * a_ + columns * b_) * blocking.slice_depth / dram_per_team});
    const double write =
        std::max(rows * columns * output_ / dram_per_team,
                 blocking.rows.longest_part * blocking.columns.longest_part * transfer(output_));
    const double computing = compute(blocking), reading = blocking.slices * slice;
    const uint32_t steps = divide_up(blocking.steps, blocking.teams);
    return slice + (steps - 1) * std::max(computing, reading + write) +
           std::max(computing, reading - slice + computing / blocking.slices) + write;
  }

 private:
  double transfer(double bytes) const { return std::max(kRequestCycles, bytes / rates_.noc); }

  double feed(AxisCut own, double bytes, AxisCut sharing, uint32_t depth) const {
    const double tiles = own.longest_part * depth;
    const double multicast =
        sharing.team_length > 1 ? kMulticastLatency + tiles * bytes / rates_.noc : 0;
    return kReadLatency + tiles * transfer(bytes) + multicast;
  }

  double compute(const MatmulBlocking& blocking) const {
    const uint32_t columns = blocking.columns.longest_part;
    const uint32_t sections = divide_up(columns, problem_.wide_dest ? 4 : 8);
    const double row_step =
        std::max({columns * problem_.fidelity_phases * kPhaseCycles,
                  sections * rates_.step_overhead, (columns * b_ + sections * a_) / rates_.unpack});
    const double sums = blocking.partial_pages != 0 ? partial_ : output_;
    const double pack_row = columns * sums / rates_.pack * (blocking.slices > 1 ? 2 : 1);
    const double row = std::max(row_step * problem_.depth, pack_row * blocking.slices) +
                       sections * blocking.slices * kSectionCycles;
    return kBlockCycles + blocking.rows.longest_part * row +
           blocking.partial_pages * (kPhaseCycles + partial_ / rates_.unpack);
  }

  const MatmulProblem& problem_;
  Rates rates_;
  double a_, b_, output_, partial_;  // The bytes of a tile.
};

}  // namespace

MatmulBlocking choose_blocking(const MatmulProblem& problem) {
  constexpr double kPriceOfAllL1 = 0.02;  // As a share of the time.
  const CostModel model(problem);
  const auto budget = static_cast<double>(problem.l1_budget);
  MatmulBlocking best = blocking_of(problem, {1, problem.rows, 1}, {1, problem.columns, 1}, 1);
  double least = std::numeric_limits<double>::infinity();
  const std::vector<AxisCut> column_cuts = cuts_of(problem.columns, problem.grid.x);
  for (const AxisCut rows : cuts_of(problem.rows, problem.grid.y)) {
    for (const AxisCut columns : column_cuts) {
      for (const uint32_t depth : kSliceDepths) {
        const MatmulBlocking blocking = blocking_of(problem, rows, columns, depth);
        const double bytes = model.l1_bytes(blocking);
        if (bytes > budget) continue;
        const double cost = model.cycles(blocking) * (1 + kPriceOfAllL1 * bytes / budget);
        if (cost < least) std::tie(least, best) = std::tie(cost, blocking);
        if (depth >= problem.depth) break;
      }
    }
  }
  return best;
}

}  // namespace tensim::runtime::detail
