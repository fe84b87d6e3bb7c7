#include "runtime/ops/softmax/softmax.hpp"

#include "runtime/ops/catalogue.hpp"
#include "runtime/ops/on_tiles.hpp"
#include "runtime/ops/plan_arguments.hpp"
#include "runtime/ops/reduction/lines.hpp"

namespace tensim::runtime {
namespace {

struct Softmax {
  static constexpr std::string_view name = "softmax";
  // A tile is read for the last time before it is written.
  static constexpr bool in_place = true;

  struct operation_attributes_t {
    detail::AxisMask axis;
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

  static void validate_on_program_cache_miss(const operation_attributes_t& /*attributes*/,
                                             const tensor_args_t& tensors) {
    require(tensors.input.dtype() != DataType::int32, "the input must be a float, not int32");
  }

  static TensorSpec compute_output_specs(const operation_attributes_t& /*attributes*/,
                                         const tensor_args_t& tensors) {
    return tensors.input.spec();
  }
};

CachedProgram<Softmax::Factory::shared_variables_t> Softmax::Factory::create(
    const operation_attributes_t& attributes, const tensor_args_t& tensors, const Tensor& output) {
  using namespace kernels::reduction;
  constexpr uint32_t kStreamingPages = 8;
  const TensorSpec& input = tensors.input.spec();
  const Device& device = output.device();
  Lines lines = detail::lines_of(input, attributes.axis);
  const auto [shares, cores] =
      split_work_to_cores(device.compute_with_storage_grid_size(), lines.count);

  // The next line is read during the work on this one.
  const uint64_t held_pages = uint64_t{lines.tiles} * std::min(shares[0].count, 2U);
  const uint32_t output_pages = std::min(kStreamingPages, shares[0].count * lines.tiles);
  const bool fits = (held_pages + output_pages) * input.page_bytes() +
                        uint64_t{lines.tiles} * tile_bytes(DataType::float32) <=
                    detail::circular_buffer_budget(device, {input, output.spec()});
  lines.passes = fits ? 1 : 3;

  Program program;
  program.create_circular_buffer(
      cores, {.index = kCbIn,
              .dtype = input.dtype,
              .pages = fits ? static_cast<uint32_t>(held_pages) : kStreamingPages,
              .unpack_to_dest = is_32_bit(input.dtype)});
  program.create_circular_buffer(cores, {kCbOut, input.dtype, output_pages});
  if (fits) {
    program.create_circular_buffer(cores, {.index = kCbWide,
                                           .dtype = DataType::float32,
                                           .pages = lines.tiles,
                                           .unpack_to_dest = true});
  }
  const KernelHandle reader = program.create_built_in_kernel("line_reader", cores);
  const KernelHandle writer = program.create_built_in_kernel("softmax_writer", cores);
  const KernelHandle compute = program.create_built_in_kernel("softmax", cores);
  for (const WorkShare& share : shares) {
    lines.first = share.first;
    lines.count = share.count;
    for (const KernelHandle each : {reader, writer, compute}) {
      program.set_runtime_args(each, share.core, detail::arguments_of(lines));
    }
  }
  return {std::move(program), {reader, writer}};
}

}  // namespace

Tensor softmax(const Tensor& input, int64_t dim, const OpOptions& options) {
  const auto compute = [dim](const OpOptions& last, const Tensor& tiles) {
    return run_operation<Softmax>({detail::mask_of_dim(tiles.shape(), dim)}, {tiles}, last);
  };
  return run_on_tiles(Softmax::name, options, compute, input);
}

std::vector<detail::NamedOperation> detail::softmax_operations() {
  return {{"softmax",
           "exp(x - max) / sum(exp(x - max)) along one dimension. An entry of -inf gives 0.\n\n"
           "numeric_stable: is accepted as in ttnn, but the maximum is always subtracted.",
           {{"input_tensor"},
            {"dim", Parameter::integer, int64_t{-1}},
            {"numeric_stable", Parameter::flag, true}},
           [](const Arguments& given, const OpOptions& options) {
             return softmax(given.tensor(0), given.get<int64_t>(1), options);
           }}};
}

}  // namespace tensim::runtime
