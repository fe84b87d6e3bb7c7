#include <algorithm>
#include <numeric>

#include "runtime/ops/matmul/blocking.hpp"

namespace tensim::runtime::detail {
namespace {

// Rates are bytes in a cycle. All these figures are rounded from simulated runs.
struct ChipFigures {
  uint32_t banks;
  double bank_rate, link_rate;
  double reader_rate, writer_rate;  // The most that DRAM delivers over each one's NoC.
  double unpack_rate, pack_rate;
};
constexpr ChipFigures kBlackhole{8, 42, 60, 300, 160, 128, 128};
constexpr ChipFigures kWormhole{12, 21, 30, 150, 70, 60, 64};

constexpr double kPhaseCycles = 16, kDepthStepCycles = 60, kSectionCycles = 60, kBlockCycles = 400;
constexpr double kRequestCycles = 90, kReadLatency = 700, kMulticastLatency = 700;

class Estimate {
 public:
  Estimate(const MatmulProblem& problem, const MatmulBlocking& blocking)
      : problem_(problem),
        blocking_(blocking),
        chip_(problem.on_wormhole ? kWormhole : kBlackhole) {}

  // Reading, computing and writing overlap, but for the first slice and the last block.
  double cycles() const {
    const auto [rows, columns] = std::tie(blocking_.rows, blocking_.columns);
    const Transfer a = feed(problem_.a, rows, columns, !blocking_.reader_feeds_b);
    const Transfer b = feed(problem_.b, columns, rows, blocking_.reader_feeds_b);
    const Transfer output = write();
    const double slices = static_cast<double>(problem_.depth) / blocking_.slice_depth;
    const double slice = std::max({a.cycles, b.cycles, in_dram(a.bytes + b.bytes)});
    const double computing = compute();
    const double busy_step =
        std::max({computing, slices * slice,
                  slices * (blocking_.reader_feeds_b ? a : b).cycles + output.cycles,
                  in_dram(slices * (a.bytes + b.bytes) + output.bytes)});
    const double first_step = std::max(computing, (slices - 1) * slice + computing / slices);
    const uint32_t further_steps = (blocking_.steps - 1) / blocking_.teams;
    // Transfers also get in each other's way.
    const double traffic = (further_steps + 1) * in_dram(slices * (a.bytes + b.bytes));
    return slice + first_step + further_steps * busy_step + output.cycles + traffic / 4;
  }

 private:
  struct Transfer {
    double bytes;  // Of all the teams.
    double cycles;
  };

  double in_dram(double bytes) const { return bytes / (chip_.banks * chip_.bank_rate); }
  double per_request(double bytes) const {
    return std::max(kRequestCycles, bytes / chip_.link_rate);
  }

  uint32_t columns_in_use() const {
    return std::min(problem_.grid.x, blocking_.teams * blocking_.columns.team_length);
  }
  uint32_t rows_in_use() const {
    return std::min(problem_.grid.y, blocking_.teams * blocking_.rows.team_length);
  }

  // One slice. The reader's data comes down the senders' columns, and the writer's along their
  // rows.
  Transfer feed(const MatmulProblem::Operand& operand, const AxisCut& own, const AxisCut& sharing,
                bool by_reader) const {
    const double page = tile_bytes(operand.dtype), pages = own.mean_part * blocking_.slice_depth;
    const uint32_t senders = blocking_.teams * own.team_length;
    const double bytes = senders * pages * page;
    const uint32_t links = std::min(senders, by_reader ? columns_in_use() : rows_in_use());
    // A stride that shares a factor with the number of banks keeps returning to the same ones.
    const auto banks_reached = [this](uint32_t count, uint32_t stride) {
      return std::min(count, chip_.banks / std::gcd(chip_.banks, stride));
    };
    const uint32_t banks =
        std::min(chip_.banks, banks_reached(senders * own.longest_part, operand.line_stride) *
                                  banks_reached(blocking_.slice_depth, operand.depth_stride));
    const double rate = std::min({banks * chip_.bank_rate, links * chip_.link_rate,
                                  by_reader ? chip_.reader_rate : chip_.writer_rate});
    const double multicast =
        sharing.team_length > 1 ? kMulticastLatency + pages * page / chip_.link_rate : 0;
    return {bytes, kReadLatency + std::max(pages * per_request(page), bytes / rate) + multicast};
  }

  Transfer write() const {
    const double page = tile_bytes(problem_.output);
    const double pages = blocking_.rows.mean_part * blocking_.columns.mean_part;
    const double bytes =
        pages * page * blocking_.teams * blocking_.rows.team_length * blocking_.columns.team_length;
    const double rate = std::min(chip_.reader_rate, columns_in_use() * chip_.link_rate);
    return {bytes, std::max(pages * per_request(page), bytes / rate)};
  }

  double compute() const {
    const double columns = blocking_.columns.mean_part;
    const uint32_t sections =
        (blocking_.columns.longest_part - 1) / (problem_.wide_dest ? 4 : 8) + 1;
    const double unpacked =
        columns * tile_bytes(problem_.b.dtype) + sections * tile_bytes(problem_.a.dtype);
    const double depth_step = std::max({columns * problem_.phases_in_pass * kPhaseCycles,
                                        sections * kDepthStepCycles, unpacked / chip_.unpack_rate});
    const bool converts = blocking_.partial_pages != 0;
    const double sums = columns * tile_bytes(converts ? problem_.partial_dtype() : problem_.output);
    // Adding to L1 takes twice as long as writing to it.
    const double packing = sums / chip_.pack_rate * (2 * blocking_.slices - 1);
    const double row = std::max(depth_step * problem_.depth * problem_.passes, packing) +
                       sections * blocking_.slices * kSectionCycles +
                       (converts ? columns * kPhaseCycles + sums / chip_.unpack_rate : 0);
    return kBlockCycles + blocking_.rows.mean_part * row;
  }

  const MatmulProblem& problem_;
  const MatmulBlocking& blocking_;
  const ChipFigures& chip_;
};

}  // namespace

double estimate_cycles(const MatmulProblem& problem, const MatmulBlocking& blocking) {
  return Estimate(problem, blocking).cycles();
}

}  // namespace tensim::runtime::detail
