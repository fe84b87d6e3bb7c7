#include "runtime/ops/layout/movement.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace tensim::runtime::detail {
namespace {

using layout::kInOrder;
using layout::kInputBuffer;
using layout::kOutputBuffer;
using layout::Unit;
using layout::Work;

// A wider block needs fewer and longer transfers, but more L1.
constexpr uint32_t kWidestBlock = 8;
constexpr uint32_t kLongestPiece = 4096;
constexpr uint32_t kPieceAlignment = 64;

uint64_t parts_of(uint64_t count, uint64_t part) { return (count + part - 1) / part; }

template <typename Arguments>
RuntimeArgs words_of(const Arguments& arguments) {
  const auto words =
      std::bit_cast<std::array<uint32_t, sizeof(Arguments) / sizeof(uint32_t)>>(arguments);
  return {words.begin(), words.end()};
}

// The number of pages along each axis.
std::vector<uint32_t> pages_along_axes(const TensorSpec& spec) {
  std::vector<uint32_t> pages(spec.shape.begin(), spec.shape.end());
  if (spec.layout == Layout::row_major) {
    pages.back() = 1;
  } else {
    std::transform(pages.end() - 2, pages.end(), pages.end() - 2, tiles_along);
  }
  return pages;
}

// Visits a tensor's pages in the order that they would have after the swap.
layout::PageOrder swapped_order(const TensorSpec& spec, AxisSwap swap) {
  if (swap.first == swap.second) return kInOrder;
  const std::vector<uint32_t> pages = pages_along_axes(spec);
  const auto product = [&pages](size_t from, size_t to) {
    return std::accumulate(pages.data() + from, pages.data() + to, 1U, std::multiplies());
  };
  const auto stride_of = [&](size_t axis) { return product(axis + 1, pages.size()); };
  const auto [first, second] = swap;
  return {{stride_of(second), pages[first], product(first + 1, second), pages[second], 1},
          {1, stride_of(first), stride_of(second - 1), stride_of(second),
           product(first, pages.size())}};
}

// As wide as leaves a block for each core, and no wider than an even cut of a row needs.
layout::BlockGrid cut_into_blocks(const TensorSpec& tiled, CoreCoord grid) {
  const uint64_t widest =
      std::min<uint64_t>(parts_of(tiled.page_count(), grid.x * grid.y), kWidestBlock);
  const uint64_t across = parts_of(tiled.width_in_tiles(), widest);
  return {tiled.height(), tiled.width(),
          static_cast<uint32_t>(parts_of(tiled.width_in_tiles(), across))};
}

class MovementBuilder {
 public:
  MovementBuilder(const Tensor& input, uint64_t units)
      : split_(split_work_to_cores(input.device().compute_with_storage_grid_size(), units)) {}

  uint32_t largest_share() const {
    return std::ranges::max(split_.shares, {}, &WorkShare::count).count;
  }

  // One half is filled while the other is emptied.
  void add_buffer(CircularBufferConfig config, uint32_t pages_in_half) {
    config.pages = 2 * pages_in_half;
    program_.create_circular_buffer(split_.cores, config);
  }

  void add_compute(const Tensor& input, const Tensor& output, layout::ComputeArguments arguments) {
    const bool wide = is_32_bit(input.dtype());
    const uint32_t tiles = arguments.grid.block_tiles;
    add_buffer({.index = kInputBuffer, .dtype = input.dtype(), .unpack_to_dest = wide}, tiles);
    add_buffer({.index = kOutputBuffer, .dtype = output.dtype()}, tiles);
    program_.set_common_runtime_args(add_kernel(wide ? "layout_32" : "layout_16"),
                                     words_of(arguments));
  }

  CachedProgram<Movers> finish(const layout::MoverArguments& reader,
                               const layout::MoverArguments& writer) {
    const Movers movers{{add_kernel("layout_reader"), reader},
                        {add_kernel("layout_writer"), writer}};
    return {std::move(program_), movers};
  }

 private:
  KernelHandle add_kernel(std::string_view name) {
    const KernelHandle kernel = program_.create_built_in_kernel(name, split_.cores);
    for (const auto& [core, first, count] : split_.shares) {
      program_.set_runtime_args(kernel, core, {first, count});
    }
    return kernel;
  }

  WorkSplit split_;
  Program program_;
};

layout::MoverArguments mover_of(const Tensor& tensor, uint32_t circular_buffer, Unit unit,
                                const layout::BlockGrid& grid, const layout::PageOrder& order) {
  return {0, !tensor.is_in_l1(), tensor.spec().page_bytes(), circular_buffer, unit, grid, order};
}

}  // namespace

Shape AxisSwap::applied_to(const Shape& shape) const {
  if (first == second) return shape;
  const auto low = static_cast<int>(first), high = static_cast<int>(second);
  return shape.with(low, shape[high]).with(high, shape[low]);
}

CachedProgram<Movers> create_layout_change(const Tensor& input, const Tensor& output,
                                           AxisSwap swap) {
  const bool tilizes = output.layout() == Layout::tile;
  const TensorSpec& tiled = (tilizes ? output : input).spec();
  const layout::BlockGrid grid =
      cut_into_blocks(tiled, input.device().compute_with_storage_grid_size());
  MovementBuilder builder(input, tiled.batches() * tiled.height_in_tiles() *
                                     parts_of(tiled.width_in_tiles(), grid.block_tiles));
  builder.add_compute(input, output, {tilizes ? Work::tilize : Work::untilize, grid});
  const auto mover = [&](const Tensor& tensor, uint32_t circular_buffer) {
    return tensor.layout() == Layout::tile
               ? mover_of(tensor, circular_buffer, Unit::tiles_of_block, grid, kInOrder)
               : mover_of(tensor, circular_buffer, Unit::rows_of_block, grid,
                          swapped_order(tensor.spec(), swap));
  };
  return builder.finish(mover(input, kInputBuffer), mover(output, kOutputBuffer));
}

CachedProgram<Movers> create_page_shuffle(const Tensor& input, const Tensor& output,
                                          AxisSwap swap) {
  const TensorSpec& spec = input.spec();
  const uint32_t piece_bytes = std::min<uint64_t>(
      parts_of(spec.page_bytes(), kPieceAlignment) * kPieceAlignment, kLongestPiece);
  MovementBuilder builder(input, spec.page_count() * parts_of(spec.page_bytes(), piece_bytes));
  const layout::BlockGrid batch{
      .rows = 0, .columns = 0, .block_tiles = std::min(builder.largest_share(), kWidestBlock)};
  const bool within_tiles = swap.first != swap.second && swap.second + 1 == spec.shape.rank();
  if (within_tiles) {
    builder.add_compute(input, output, {Work::transpose, batch});
  } else {
    builder.add_buffer({.index = kInputBuffer, .dtype = spec.dtype, .page_bytes = piece_bytes},
                       batch.block_tiles);
  }
  return builder.finish(
      mover_of(input, kInputBuffer, Unit::pieces, batch, swapped_order(spec, swap)),
      mover_of(output, within_tiles ? kOutputBuffer : kInputBuffer, Unit::pieces, batch, kInOrder));
}

void set_addresses(CachedProgram<Movers>& cached, const Tensor& input, const Tensor& output) {
  const auto point = [&cached](Mover& mover, const Tensor& tensor) {
    mover.arguments.address = tensor.buffer_address();
    cached.program.set_common_runtime_args(mover.kernel, words_of(mover.arguments));
  };
  point(cached.shared_variables.reader, input);
  point(cached.shared_variables.writer, output);
}

}  // namespace tensim::runtime::detail
