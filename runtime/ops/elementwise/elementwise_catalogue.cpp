#include "runtime/ops/catalogue.hpp"
#include "runtime/ops/on_tiles.hpp"

namespace tensim::runtime::detail {
namespace {

struct Copy {
  static constexpr std::string_view name = "copy";
  static constexpr bool in_place = true;

  struct operation_attributes_t {
    DataType dtype;
  };
  struct tensor_args_t {
    const Tensor& input;
  };
  using spec_return_value_t = TensorSpec;
  using tensor_return_value_t = Tensor;

  struct Interleaved {
    struct shared_variables_t {
      KernelHandle reader;
      KernelHandle writer;
    };

    static CachedProgram<shared_variables_t> create(const operation_attributes_t&,
                                                    const tensor_args_t& tensors,
                                                    const Tensor& output) {
      const Tensor& input = tensors.input;
      const auto [shares, cores] = split_work_to_cores(
          input.device().compute_with_storage_grid_size(), input.spec().page_count());
      const bool wide = is_32_bit(input.dtype());
      Program program;
      program.create_circular_buffer(cores,
                                     {.index = 0, .dtype = input.dtype(), .unpack_to_dest = wide});
      program.create_circular_buffer(cores, {.index = 16, .dtype = output.dtype()});
      const KernelHandle reader = program.create_built_in_kernel("reader", cores);
      const KernelHandle writer = program.create_built_in_kernel("writer", cores);
      const KernelHandle compute =
          program.create_built_in_kernel(wide ? "copy_32" : "copy_16", cores);
      for (const auto& [core, first, count] : shares) {
        program.set_runtime_args(reader, core, {first, count});
        program.set_runtime_args(writer, core, {first, count});
        program.set_runtime_args(compute, core, {count});
      }
      return {std::move(program), {reader, writer}};
    }

    static void override_runtime_arguments(CachedProgram<shared_variables_t>& cached,
                                           const operation_attributes_t&,
                                           const tensor_args_t& tensors, const Tensor& output) {
      auto& [program, kernels] = cached;
      program.set_common_runtime_args(kernels.reader,
                                      {tensors.input.buffer_address(), !tensors.input.is_in_l1()});
      program.set_common_runtime_args(kernels.writer,
                                      {output.buffer_address(), !output.is_in_l1()});
    }
  };
  using program_factory_t = std::variant<Interleaved>;

  static void validate_on_program_cache_miss(const operation_attributes_t& attributes,
                                             const tensor_args_t& tensors) {
    require(is_32_bit(attributes.dtype) == is_32_bit(tensors.input.dtype()),
            "cannot make {} into {}", tensors.input.dtype(), attributes.dtype);
  }
  static TensorSpec compute_output_specs(const operation_attributes_t& attributes,
                                         const tensor_args_t& tensors) {
    return {tensors.input.shape(), attributes.dtype};
  }
};

Tensor copy(const Tensor& input, std::optional<DataType> dtype, const OpOptions& options) {
  const auto compute = [&](const OpOptions& last, const Tensor& tiles) {
    return run_operation<Copy>({dtype.value_or(input.dtype())}, {tiles}, last);
  };
  return run_on_tiles("copy", options, compute, input);
}

}  // namespace

std::vector<NamedOperation> elementwise_operations() {
  return {
      {"copy",
       "Copies a tensor.",
       {{"input_tensor"}, {"dtype", Parameter::dtype, None{}}},
       [](const Arguments& given, const OpOptions& options) {
         return copy(given.tensor(0), given.get_if<DataType>(1), options);
       }},
  };
}

}  // namespace tensim::runtime::detail
