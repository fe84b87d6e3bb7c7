#include "runtime/ops/elementwise/elementwise_operation.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/ops/elementwise/broadcast.hpp"

namespace tensim::runtime::detail {
namespace {

using elementwise::Operation;

bool takes_integers(Operation operation) {
  constexpr std::array kOperations = {Operation::cast, Operation::relu, Operation::add,
                                      Operation::subtract, Operation::multiply};
  return std::ranges::count(kOperations, operation) != 0;
}

// A quotient is made whole before it is cut down to bfloat16, and so has to keep all its bits too.
bool needs_32_bit_dest(const Elementwise::operation_attributes_t& attributes,
                       const Elementwise::tensor_args_t& tensors) {
  return attributes.rounding != elementwise::Rounding::none || is_32_bit(attributes.dtype) ||
         is_32_bit(tensors.first.dtype()) || (tensors.second && is_32_bit(tensors.second->dtype()));
}

uint32_t scalar_bits(const Elementwise::operation_attributes_t& attributes) {
  if (attributes.dtype == DataType::int32) return static_cast<int32_t>(attributes.scalar);
  const auto scalar = static_cast<float>(attributes.scalar);
  return std::bit_cast<uint32_t>(attributes.operation == Operation::divide ? 1.0F / scalar
                                                                           : scalar);
}

elementwise::Buffer place_of(const Tensor& tensor) {
  return {.address = tensor.buffer_address(), .in_dram = !tensor.is_in_l1()};
}

template <typename Struct>
RuntimeArgs words_of(const Struct& arguments) {
  const auto words =
      std::bit_cast<std::array<uint32_t, sizeof(Struct) / sizeof(uint32_t)>>(arguments);
  return {words.begin(), words.end()};
}

}  // namespace

void Elementwise::validate_on_program_cache_miss(const operation_attributes_t& attributes,
                                                 const tensor_args_t& tensors) {
  const DataType first = tensors.first.dtype();
  const DataType second = tensors.second ? tensors.second->dtype() : first;
  const bool integers = first == DataType::int32;
  require((!integers && second != DataType::int32) || takes_integers(attributes.operation),
          "int32 is not supported; typecast it to a float type first");
  require(integers == (second == DataType::int32),
          "{} and {} cannot be combined; typecast one of them first", first, second);
  require(
      attributes.operation == Operation::cast || integers == (attributes.dtype == DataType::int32),
      "{} operands cannot give {}; use typecast", first, attributes.dtype);
  validate_on_program_cache_hit(attributes, tensors);
}

void Elementwise::validate_on_program_cache_hit(const operation_attributes_t& attributes,
                                                const tensor_args_t& tensors) {
  const double scalar = attributes.scalar;
  require(tensors.first.dtype() != DataType::int32 ||
              (scalar == std::trunc(scalar) && scalar >= INT32_MIN && scalar <= INT32_MAX),
          "the tensor is int32, and the scalar {} is not", scalar);
}

TensorSpec Elementwise::compute_output_specs(const operation_attributes_t& attributes,
                                             const tensor_args_t& tensors) {
  const Shape& first = tensors.first.shape();
  return {tensors.second ? broadcast_shape(first, tensors.second->shape()) : first,
          attributes.dtype};
}

CachedProgram<Elementwise::Interleaved::shared_variables_t> Elementwise::Interleaved::create(
    const operation_attributes_t& attributes, const tensor_args_t& tensors, const Tensor& output) {
  const auto& [first, second] = tensors;
  const WorkSplit work = split_work_to_cores(output.device().compute_with_storage_grid_size(),
                                             output.spec().page_count());
  const uint32_t pages = std::min(2 * elementwise::kLargestBlock,
                                  std::ranges::max(work.shares, {}, &WorkShare::count).count);

  Program program;
  const auto stream = [&](uint32_t index, DataType dtype) {
    program.create_circular_buffer(
        work.cores,
        {.index = index, .dtype = dtype, .pages = pages, .unpack_to_dest = is_32_bit(dtype)});
  };
  stream(elementwise::kFirstBuffer, first.dtype());
  if (second) stream(elementwise::kSecondBuffer, second->dtype());
  stream(elementwise::kResultBuffer, output.dtype());

  const auto kernel = [&](std::string_view name) {
    const KernelHandle handle = program.create_built_in_kernel(name, work.cores);
    for (const WorkShare& share : work.shares) {
      program.set_runtime_args(handle, share.core, {share.first, share.count});
    }
    return handle;
  };
  const Shape& shape = output.shape();
  const Shape& second_shape = second ? second->shape() : shape;
  const shared_variables_t shared{
      .reader = kernel(second ? "elementwise_pair_reader" : "reader"),
      .compute =
          kernel(needs_32_bit_dest(attributes, tensors) ? "elementwise_32" : "elementwise_16"),
      .writer = kernel("writer"),
      .walk = walk_over(first.shape(), second_shape),
      .job = {.operation = attributes.operation,
              .rounding = attributes.rounding,
              .has_second_tensor = second.has_value(),
              .scalar = 0,
              .repeats = {repeats_within_tiles(first.shape(), shape),
                          repeats_within_tiles(second_shape, shape)},
              .rows = output.spec().height(),
              .columns = output.spec().width()}};
  return {std::move(program), shared};
}

void Elementwise::Interleaved::override_runtime_arguments(CachedProgram<shared_variables_t>& cached,
                                                          const operation_attributes_t& attributes,
                                                          const tensor_args_t& tensors,
                                                          const Tensor& output) {
  auto& [program, shared] = cached;
  if (tensors.second) {
    shared.walk.buffers[0] = place_of(tensors.first);
    shared.walk.buffers[1] = place_of(*tensors.second);
    program.set_common_runtime_args(shared.reader, words_of(shared.walk));
  } else {
    program.set_common_runtime_args(shared.reader, words_of(place_of(tensors.first)));
  }
  shared.job.scalar = scalar_bits(attributes);
  program.set_common_runtime_args(shared.compute, words_of(shared.job));
  program.set_common_runtime_args(shared.writer, words_of(place_of(output)));
}

}  // namespace tensim::runtime::detail
