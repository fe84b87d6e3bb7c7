// Operations as structs, in the manner of ttnn's device operations. docs/custom-operations.md has
// an example.
#pragma once

#include "runtime/operation/op_options.hpp"
#include "runtime/operation/reflection.hpp"

namespace tensim::runtime {

template <typename SharedVariables>
struct CachedProgram {
  Program program;
  SharedVariables shared_variables;
};

// A cache hit calls only override_runtime_arguments. A miss calls create, and then that too.
template <typename Factory, typename Op>
concept ProgramFactory = requires(const typename Op::operation_attributes_t& attributes,
                                  const typename Op::tensor_args_t& tensors,
                                  const typename Op::tensor_return_value_t& outputs,
                                  CachedProgram<typename Factory::shared_variables_t>& cached) {
  {
    Factory::create(attributes, tensors, outputs)
    } -> std::same_as<CachedProgram<typename Factory::shared_variables_t>>;
  Factory::override_runtime_arguments(cached, attributes, tensors, outputs);
};

namespace detail {

template <typename Op, typename Factories>
struct FactoryList;

template <typename Op, typename... Factories>
struct FactoryList<Op, std::variant<Factories...>> {
  static constexpr bool kValid = (ProgramFactory<Factories, Op> && ...);

  template <typename Factory>
  struct Made {
    CachedProgram<typename Factory::shared_variables_t> cached;
  };
  using AnyMade = std::variant<Made<Factories>...>;
};

}  // namespace detail

// These members are optional:
//   validate_on_program_cache_hit(attributes, tensors)
//   select_program_factory(attributes, tensors), which only a single factory can do without
//   program_key(attributes): those of the attributes that the program depends on, in a tuple
//   in_place: true if the output may be one of the inputs
// `name` is a string, or a function of the attributes. The result is one Tensor, or a std::array.
template <typename Op>
concept DeviceOperation = requires(const typename Op::operation_attributes_t& attributes,
                                   const typename Op::tensor_args_t& tensors) {
  Op::name;
  typename Op::tensor_return_value_t;
  Op::validate_on_program_cache_miss(attributes, tensors);
  {
    Op::compute_output_specs(attributes, tensors)
    } -> std::same_as<typename Op::spec_return_value_t>;
  requires detail::FactoryList<Op, typename Op::program_factory_t>::kValid;
  requires std::variant_size_v<typename Op::program_factory_t>
  == 1 || requires {
    {
      Op::select_program_factory(attributes, tensors)
      } -> std::same_as<typename Op::program_factory_t>;
  };
};

namespace detail {

MemoryConfig output_memory(const OpOptions& options, const Tensor& first_input);
// Checks the caller's tensor against the spec, or allocates one.
Tensor create_outputs(const Submission& submission, TensorSpec spec, MemoryConfig memory,
                      const OpOptions& options);

template <size_t kCount>
std::array<Tensor, kCount> create_outputs(const Submission& submission,
                                          const std::array<TensorSpec, kCount>& specs,
                                          MemoryConfig memory, const OpOptions& options) {
  require(!options.output_tensor, "there are several outputs, so output_tensor cannot be given");
  return std::apply(
      [&](const auto&... spec) {
        return std::array{create_outputs(submission, spec, memory, options)...};
      },
      specs);
}

template <DeviceOperation Op>
class Dispatch {
 public:
  using Attributes = typename Op::operation_attributes_t;
  using Inputs = typename Op::tensor_args_t;
  using Outputs = typename Op::tensor_return_value_t;

  Dispatch(const Attributes& attributes, const Inputs& inputs)
      : attributes_(attributes), inputs_(inputs) {}

  std::string_view name() const {
    if constexpr (requires { Op::name(attributes_); }) {
      return Op::name(attributes_);
    } else {
      return Op::name;
    }
  }

  Outputs run(const Tensor& first, const OpOptions& options) const {
    Submission submission(first.device(), options.queue_id);
    for_each_tensor(inputs_, [&](const Tensor& input) {
      submission.admit(input);
      require(kInPlace || input != options.output_tensor, "the output cannot be one of the inputs");
    });
    const MemoryConfig memory = output_memory(options, first);
    ProgramKey key = key_for(memory);
    CacheEntry* entry = submission.find_program(key);
    const bool hit = entry != nullptr;
    if (!hit) {
      Op::validate_on_program_cache_miss(attributes_, inputs_);
    } else if constexpr (requires { Op::validate_on_program_cache_hit(attributes_, inputs_); }) {
      Op::validate_on_program_cache_hit(attributes_, inputs_);
    }
    Outputs outputs =
        create_outputs(submission, Op::compute_output_specs(attributes_, inputs_), memory, options);
    if (!hit) entry = &submission.store_program(create(submission, std::move(key), outputs));

    const auto launch = [&]<typename Factory>(Made<Factory>& made) {
      Factory::override_runtime_arguments(made.cached, attributes_, inputs_, outputs);
      submission.launch(made.cached.program, *entry, hit);
    };
    std::visit(launch, *std::any_cast<AnyMade>(&entry->program));
    for_each_tensor(std::tie(inputs_, outputs), [&](const Tensor& used) { submission.use(used); });
    submission.commit();
    return outputs;
  }

 private:
  using Factories = FactoryList<Op, typename Op::program_factory_t>;
  using AnyMade = typename Factories::AnyMade;
  template <typename Factory>
  using Made = typename Factories::template Made<Factory>;

  static constexpr bool kInPlace = requires { requires Op::in_place; };
  static inline char identity_;  // Its address tells this operation from all others.

  ProgramKey key_for(MemoryConfig memory) const {
    constexpr size_t kUsualLength = 48;
    ProgramKey key;
    key.reserve(kUsualLength);
    key.push_back(reinterpret_cast<uintptr_t>(&identity_));
    if constexpr (requires { Op::program_key(attributes_); }) {
      append_to_key(Op::program_key(attributes_), key);
    } else {
      append_to_key(attributes_, key);
    }
    append_to_key(inputs_, key);
    append_to_key(memory, key);
    return key;
  }

  CacheEntry create(const Submission& submission, ProgramKey key, const Outputs& outputs) const {
    typename Op::program_factory_t factory;
    if constexpr (requires { Op::select_program_factory(attributes_, inputs_); }) {
      factory = Op::select_program_factory(attributes_, inputs_);
    }
    const auto make = [&]<typename Factory>(const Factory&) -> AnyMade {
      Made<Factory> made{Factory::create(attributes_, inputs_, outputs)};
      submission.prepare(made.cached.program);
      return made;
    };
    OperationInfo info{std::string(name()), specs_in(inputs_), specs_in(outputs), std::move(key)};
    return {std::make_shared<OperationInfo>(std::move(info)), std::visit(make, factory)};
  }

  const Attributes& attributes_;
  const Inputs& inputs_;
};

}  // namespace detail

// Enqueues the operation and returns its outputs at once. If it throws, nothing was enqueued.
template <DeviceOperation Op>
typename Op::tensor_return_value_t run_operation(
    const typename Op::operation_attributes_t& attributes,
    const typename Op::tensor_args_t& tensors, const OpOptions& options = {}) {
  const detail::Dispatch<Op> dispatch(attributes, tensors);
  const Tensor* first = nullptr;
  detail::for_each_tensor(tensors, [&first](const Tensor& input) {
    if (first == nullptr) first = &input;
  });
  require(first != nullptr, "{}: an operation needs an input tensor", dispatch.name());
  try {
    return dispatch.run(*first, options);
  } catch (...) {
    detail::rethrow_as_error_of(dispatch.name(), first->device());
  }
}

// Runs `steps`, and enqueues all the operations that it calls or, if it throws, none of them. Give
// each step `options.queue_id`, and the last one all of `options`.
template <typename Steps>
auto run_composite(std::string_view name, const Device& device, const OpOptions& options,
                   const Steps& steps) try {
  detail::Submission submission(device, options.queue_id);
  auto outputs = steps();
  submission.commit();
  return outputs;
} catch (...) {
  detail::rethrow_as_error_of(name, device);
}

}  // namespace tensim::runtime
