#include "runtime/ops/reduction/reduction.hpp"

#include <cmath>

#include "runtime/ops/catalogue.hpp"
#include "runtime/ops/elementwise/elementwise.hpp"
#include "runtime/ops/on_tiles.hpp"
#include "runtime/ops/plan_arguments.hpp"
#include "runtime/ops/reduction/lines.hpp"

namespace tensim::runtime {
namespace {

namespace kernel = kernels::reduction;

struct Reduce {
  struct operation_attributes_t {
    bool is_max;
    detail::AxisMask axes;
    bool keepdim;
    DataType dtype;

    kernel::Piece piece() const {
      if (keepdim || axes % 4 == 0) return kernel::Piece::tile;
      return axes % 4 == 3 ? kernel::Piece::value : kernel::Piece::row;
    }
  };
  using tensor_args_t = detail::LineTensors;
  using spec_return_value_t = TensorSpec;
  using tensor_return_value_t = Tensor;

  struct Factory : detail::LineProgram {
    static CachedProgram<shared_variables_t> create(const operation_attributes_t& attributes,
                                                    const tensor_args_t& tensors,
                                                    const Tensor& output);
  };
  using program_factory_t = std::variant<Factory>;

  static std::string_view name(const operation_attributes_t& attributes) {
    return attributes.is_max ? "max" : "sum";
  }

  static void validate_on_program_cache_miss(const operation_attributes_t& /*attributes*/,
                                             const tensor_args_t& /*tensors*/) {}

  static TensorSpec compute_output_specs(const operation_attributes_t& attributes,
                                         const tensor_args_t& tensors) {
    const Shape& input = tensors.input.shape();
    std::array<int64_t, Shape::kMaxRank> lengths{};
    size_t rank = 0;
    for (int axis = -static_cast<int>(input.rank()); axis < 0; ++axis) {
      const bool is_reduced = (attributes.axes >> (-1 - axis) & 1) != 0;
      if (!is_reduced || attributes.keepdim) lengths[rank++] = is_reduced ? 1 : input[axis];
    }
    return {Shape(std::span(lengths).first(rank)), attributes.dtype};
  }
};

kernel::Fold fold_of(bool is_max, DataType dtype) {
  if (dtype == DataType::int32)
    return is_max ? kernel::Fold::integer_max : kernel::Fold::integer_sum;
  return is_max ? kernel::Fold::max : kernel::Fold::sum;
}

// The leader folds a tile for each helper, so beyond the square root more cores only cost time.
uint32_t cores_for_each_line(const kernel::Lines& lines, CoreCoord grid, uint64_t l1_budget) {
  constexpr uint32_t kLeastWorthSharing = 16;
  if (lines.tiles < kLeastWorthSharing) return 1;
  const uint64_t most = std::min({uint64_t{grid.x * grid.y / lines.count},
                                  static_cast<uint64_t>(std::sqrt(lines.tiles)),
                                  l1_budget / 2 / tile_bytes(DataType::float32)});
  return static_cast<uint32_t>(std::max<uint64_t>(most, 1));
}

CachedProgram<Reduce::Factory::shared_variables_t> Reduce::Factory::create(
    const operation_attributes_t& attributes, const tensor_args_t& tensors, const Tensor& output) {
  constexpr uint32_t kInputPages = 16;
  const TensorSpec& input = tensors.input.spec();
  const Device& device = output.device();
  const CoreCoord grid = device.compute_with_storage_grid_size();
  const kernel::Lines all = detail::lines_of(input, attributes.axes);
  const uint32_t sharers = cores_for_each_line(
      all, grid, detail::circular_buffer_budget(device, {input, output.spec()}));
  const auto [shares, cores] = split_work_to_cores(grid, all.count * sharers);
  const WorkSplit parts = split_work_to_cores({sharers, 1}, all.tiles);

  Program program;
  const uint32_t most_tiles = shares[0].count * parts.shares[0].count;
  program.create_circular_buffer(cores, {.index = kernel::kCbIn,
                                         .dtype = input.dtype,
                                         .pages = std::min(kInputPages, 2 * most_tiles),
                                         .unpack_to_dest = is_32_bit(input.dtype)});
  program.create_circular_buffer(cores, {.index = kernel::kCbOut, .dtype = output.dtype()});
  kernel::Plan plan{};
  plan.lines = all;
  plan.fold = fold_of(attributes.is_max, input.dtype);
  plan.piece = attributes.piece();
  plan.output_height = output.spec().height();
  plan.output_width = output.spec().width();
  plan.helpers = sharers - 1;
  if (plan.helpers != 0) {
    plan.semaphore = program.create_semaphore(cores);
    program.create_circular_buffer(
        cores, {.index = kernel::kCbWide,
                .dtype = is_32_bit(input.dtype) ? input.dtype : DataType::float32,
                .pages = plan.helpers,
                .unpack_to_dest = true});
  }
  const KernelHandle reader = program.create_built_in_kernel("line_reader", cores);
  const KernelHandle writer = program.create_built_in_kernel("reduction_writer", cores);
  const KernelHandle compute = program.create_built_in_kernel("reduction", cores);

  for (size_t index = 0; index < shares.size(); ++index) {
    plan.helper_number = index % sharers;
    plan.lines.first = shares[index].first / sharers;
    plan.lines.count = shares[index].count;
    plan.lines.first_tile = parts.shares[plan.helper_number].first;
    plan.lines.tiles = parts.shares[plan.helper_number].count;
    const CoreCoord leader =
        device.worker_core_from_logical_core(shares[index - plan.helper_number].core);
    plan.leader_x = leader.x;
    plan.leader_y = leader.y;
    for (const KernelHandle each : {reader, writer, compute}) {
      program.set_runtime_args(each, shares[index].core, detail::arguments_of(plan));
    }
  }
  return {std::move(program), {reader, writer}};
}

detail::AxisMask axes_of(const Shape& shape, const ReducedDims& reduced) {
  detail::AxisMask axes = reduced.dims.empty() ? (1U << shape.rank()) - 1 : 0;
  for (const int64_t dim : reduced.dims) {
    const detail::AxisMask axis = detail::mask_of_dim(shape, dim);
    require((axes & axis) == 0, "dim {} of {} is named twice", dim, shape);
    axes |= axis;
  }
  return axes;
}

Tensor reduce(bool is_max, const Tensor& input, const ReducedDims& dim, bool keepdim,
              const OpOptions& options) {
  Reduce::operation_attributes_t attributes{is_max, 0, keepdim, input.dtype()};
  const auto compute = [&](const OpOptions& last, const Tensor& tiles) {
    attributes.axes = axes_of(input.shape(), dim);
    if (!is_block_float(input.dtype()) || attributes.piece() == kernel::Piece::tile) {
      return run_operation<Reduce>(attributes, {tiles}, last);
    }
    // Values that share an exponent come from different cores.
    attributes.dtype = DataType::float32;
    return typecast(run_operation<Reduce>(attributes, {tiles}, {last.queue_id}), input.dtype(),
                    last);
  };
  return run_on_tiles(Reduce::name(attributes), options, compute, input);
}

detail::NamedOperation named_reduction(std::string_view name, std::string_view doc, bool is_max) {
  using detail::Parameter;
  return {name,
          doc,
          {{"input_tensor"},
           {"dim", Parameter::integers, detail::None{}},
           {"keepdim", Parameter::flag, false}},
          [is_max](const detail::Arguments& given, const OpOptions& options) {
            using Dims = std::vector<int64_t>;
            return reduce(is_max, given.tensor(0), given.get_if<Dims>(1).value_or(Dims{}),
                          given.get<bool>(2), options);
          }};
}

}  // namespace

Tensor sum(const Tensor& input, const ReducedDims& dim, bool keepdim, const OpOptions& options) {
  return reduce(false, input, dim, keepdim, options);
}

Tensor max(const Tensor& input, const ReducedDims& dim, bool keepdim, const OpOptions& options) {
  return reduce(true, input, dim, keepdim, options);
}

std::vector<detail::NamedOperation> detail::reduction_operations() {
  return {
      named_reduction("sum",
                      "The sum over one dimension, several, or by default all. Floats are added as "
                      "float32, and int32 wraps round.",
                      false),
      named_reduction(
          "max", "The maximum over one dimension, several, or by default all. A NaN is passed on.",
          true)};
}

}  // namespace tensim::runtime
