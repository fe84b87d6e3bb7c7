#include "runtime/ops/layout/layout.hpp"

#include "runtime/ops/elementwise/elementwise.hpp"
#include "runtime/ops/layout/movement.hpp"

namespace tensim::runtime {
namespace {

using detail::AxisSwap;

DataType without_blocks(DataType dtype) {
  return is_block_float(dtype) ? DataType::bfloat16 : dtype;
}

struct Tilize : detail::Movement<detail::create_layout_change> {
  static constexpr std::string_view name = "tilize";

  static void validate_on_program_cache_miss(const operation_attributes_t& attributes,
                                             const tensor_args_t& tensors) {
    const DataType from = tensors.input.dtype(), to = attributes.dtype;
    require(tensors.input.layout() == Layout::row_major, "the input is in tile layout already");
    require(converts(from, to), "the packer cannot make {} into {}", from, to);
  }
  static TensorSpec compute_output_specs(const operation_attributes_t& attributes,
                                         const tensor_args_t& tensors) {
    return {attributes.swap.applied_to(tensors.input.shape()), attributes.dtype, Layout::tile};
  }

  // Whether the packer alone gives what typecast would.
  static bool converts(DataType from, DataType to) {
    return to == from || (is_block_float(to) && from != DataType::int32);
  }
};

struct Untilize : detail::Movement<detail::create_layout_change> {
  static constexpr std::string_view name = "untilize";

  static void validate_on_program_cache_miss(const operation_attributes_t& /*attributes*/,
                                             const tensor_args_t& tensors) {
    require(tensors.input.layout() == Layout::tile, "the input is in row-major layout already");
  }
  static TensorSpec compute_output_specs(const operation_attributes_t& attributes,
                                         const tensor_args_t& tensors) {
    return {attributes.swap.applied_to(tensors.input.shape()), attributes.dtype, Layout::row_major};
  }
};

// Only for swaps that keep each page together; transpose() composes the others.
struct Transpose : detail::Movement<detail::create_page_shuffle> {
  static constexpr std::string_view name = "transpose";

  static void validate_on_program_cache_miss(const operation_attributes_t& attributes,
                                             const tensor_args_t& tensors) {
    require(keeps_pages(tensors.input.spec(), attributes.swap), "the swap would split pages");
  }
  static TensorSpec compute_output_specs(const operation_attributes_t& attributes,
                                         const tensor_args_t& tensors) {
    return {attributes.swap.applied_to(tensors.input.shape()), attributes.dtype,
            tensors.input.layout()};
  }

  static bool keeps_pages(const TensorSpec& spec, AxisSwap swap) {
    const unsigned rank = spec.shape.rank();
    if (swap.first == swap.second) return true;
    if (spec.layout == Layout::row_major) return swap.second + 1 < rank;
    return swap.second + 2 < rank || swap.first + 2 == rank;
  }
};

template <typename Op>
Tensor move_values(const Tensor& input, DataType dtype, AxisSwap swap, const OpOptions& options) {
  return run_operation<Op>({dtype, swap}, {input}, options);
}

// In DRAM, since the padding of a step's result can make it far larger than the operation's.
OpOptions inner_step(const OpOptions& options) { return {options.queue_id, DRAM_MEMORY_CONFIG}; }

OpOptions last_step(const OpOptions& options, const Tensor& input) {
  return {options.queue_id, detail::output_memory(options, input), options.output_tensor};
}

// Rows change places on their way into or out of tiles, and become columns by transposing tiles.
// So an axis reaches the last place by way of the one before it.
Tensor transpose_in_steps(const Tensor& input, AxisSwap swap, const OpOptions& options) {
  const OpOptions step = inner_step(options), last = last_step(options, input);
  const DataType plain = without_blocks(input.dtype());
  const bool tiled = input.layout() == Layout::tile;
  const unsigned height = input.shape().rank() - 2;
  const AxisSwap with_rows{swap.first, height};

  Tensor values = tiled ? move_values<Untilize>(input, plain, {}, step) : input;
  if (swap.second == height) return move_values<Tilize>(values, input.dtype(), with_rows, last);
  values = move_values<Tilize>(values, plain, with_rows, step);
  values = move_values<Transpose>(values, plain, {height, height + 1}, step);
  values = move_values<Untilize>(values, plain, with_rows, tiled ? step : last);
  return tiled ? move_values<Tilize>(values, input.dtype(), {}, last) : values;
}

}  // namespace

Tensor tilize(const Tensor& input, std::optional<DataType> dtype, const OpOptions& options) {
  const DataType wanted = dtype.value_or(input.dtype());
  if (Tilize::converts(input.dtype(), wanted))
    return move_values<Tilize>(input, wanted, {}, options);
  return run_composite("tilize", input.device(), options, [&] {
    require(!options.output_tensor || options.output_tensor->layout() == Layout::tile,
            "output_tensor must be in tile layout");
    return typecast(move_values<Tilize>(input, input.dtype(), {}, inner_step(options)), wanted,
                    last_step(options, input));
  });
}

Tensor untilize(const Tensor& input, const OpOptions& options) {
  return move_values<Untilize>(input, without_blocks(input.dtype()), {}, options);
}

Tensor transpose(const Tensor& input, int64_t dim0, int64_t dim1, const OpOptions& options) {
  return run_composite("transpose", input.device(), options, [&] {
    const unsigned one = axis_of(input.shape(), dim0), other = axis_of(input.shape(), dim1);
    const AxisSwap swap{std::min(one, other), std::max(one, other)};
    if (!Transpose::keeps_pages(input.spec(), swap))
      return transpose_in_steps(input, swap, options);
    return move_values<Transpose>(input, input.dtype(), swap, options);
  });
}

}  // namespace tensim::runtime
