// An operation of one's own. It gets queues, outputs, the program cache and the cost interface from
// the runtime, which knows nothing of it.
#include "runtime/runtime.hpp"

using namespace tensim::runtime;

struct Cube {
  static constexpr std::string_view name = "cube";

  struct operation_attributes_t {
    MathFidelity fidelity;
  };
  struct tensor_args_t {
    const Tensor& input;
  };
  using spec_return_value_t = TensorSpec;
  using tensor_return_value_t = Tensor;

  static void validate_on_program_cache_miss(const operation_attributes_t&,
                                             const tensor_args_t& args) {
    require(args.input.dtype() == DataType::bfloat16 && args.input.layout() == Layout::tile,
            "the input must be bfloat16 tiles, not {}", args.input.spec());
  }

  static TensorSpec compute_output_specs(const operation_attributes_t&, const tensor_args_t& args) {
    return args.input.spec();
  }

  struct OverTheGrid {
    struct shared_variables_t {
      KernelHandle reader;
      KernelHandle writer;
    };

    static CachedProgram<shared_variables_t> create(const operation_attributes_t& attributes,
                                                    const tensor_args_t& args, const Tensor&) {
      const auto [shares, cores] = split_work_to_cores(
          args.input.device().compute_with_storage_grid_size(), args.input.spec().page_count());
      Program program;
      program.create_circular_buffer(cores, {.index = 0});
      program.create_circular_buffer(cores, {.index = 16});
      const KernelHandle reader = program.create_built_in_kernel("reader", cores);
      const KernelHandle writer = program.create_built_in_kernel("writer", cores);
      const KernelHandle compute = program.create_kernel(KERNEL_FOLDER "/cube.cpp", cores,
                                                         {.math_fidelity = attributes.fidelity});
      for (const auto& [core, first, count] : shares) {
        program.set_runtime_args(reader, core, {first, count});
        program.set_runtime_args(writer, core, {first, count});
        program.set_runtime_args(compute, core, {count});
      }
      return {program, {reader, writer}};
    }

    static void override_runtime_arguments(CachedProgram<shared_variables_t>& cached,
                                           const operation_attributes_t&, const tensor_args_t& args,
                                           const Tensor& output) {
      auto& [program, kernels] = cached;
      program.set_common_runtime_args(kernels.reader, args.input.location());
      program.set_common_runtime_args(kernels.writer, output.location());
    }
  };
  using program_factory_t = std::variant<OverTheGrid>;
};

Tensor cube(const Tensor& input, const OpOptions& options = {}) {
  return run_operation<Cube>({MathFidelity::HiFi4}, {input}, options);
}

int main() try {
  const Device device = open_device({.enable_async = true});
  const TensorSpec spec{{2, 3}};
  const std::vector<float> cubes =
      to_vector(cube(from_vector<float>({1, 2, 3, -4, 5, 0.5}, spec, device)));
  const uint64_t predicted =
      get_op_perf_cycles({.inputs = {spec}, .call = [](const std::vector<Tensor>& inputs) {
                            return cube(inputs[0]);
                          }});
  fmt::print("cubes: {}\ncycles: {}, predicted {}\n", fmt::join(cubes, " "),
             get_operation_records(device).back().cycles(), predicted);
  close_device(device);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
