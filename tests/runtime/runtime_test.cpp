// The C++ interface, and what only it can do. tests/runtime/python has the operations' tests.
#include "runtime/runtime.hpp"

#include <catch2/catch.hpp>
#include <numeric>
#include <thread>

using namespace tensim::runtime;
using Catch::Contains;
using Catch::StartsWith;

namespace {

using Integers = std::vector<int32_t>;

const TensorSpec kIntegers{{40, 70}, DataType::int32};

Integers counting(int32_t first, int32_t step = 1) {
  Integers values(kIntegers.shape.volume());
  std::ranges::generate(values, [&] { return std::exchange(first, first + step); });
  return values;
}

// Runs the test in a section for each mode, and compares the two devices' timelines.
void in_both_modes(const std::function<void(const Device&)>& test, bool same_cycles = true) {
  static std::vector<uint64_t> without_worker;
  const std::string mode = GENERATE("async_off", "async_on");
  DYNAMIC_SECTION(mode) {
    const Device device = open_device(
        {.grid = CoreCoord{2, 2}, .num_command_queues = 2, .enable_async = mode == "async_on"});
    test(device);
    close_device(device);
    std::vector<uint64_t> timeline = {device.cycles()};
    for (const OperationRecord& record : get_operation_records(device)) {
      timeline.insert(timeline.end(), {record.start_cycle, record.end_cycle});
    }
    if (mode == "async_off") without_worker = timeline;
    if (same_cycles) CHECK(timeline == without_worker);
  }
}

struct Calls {
  int misses = 0;
  int hits = 0;
  int small_programs = 0;
  int large_programs = 0;
  int patches = 0;
  bool operator==(const Calls&) const = default;
} calls;

// Its programs have no kernels: it shows what the infrastructure calls, and when.
struct Probe {
  static constexpr std::string_view name = "probe";

  struct operation_attributes_t {
    uint32_t pages;
    float left_out_of_key = 0;
    std::optional<int> optional = {};
    std::vector<int> list = {};
  };
  struct tensor_args_t {
    std::optional<Tensor> optional;
    const Tensor& input;
    std::vector<Tensor> more = {};
  };
  using spec_return_value_t = std::array<TensorSpec, 2>;
  using tensor_return_value_t = std::array<Tensor, 2>;

  template <int Calls::*kCounter>
  struct Factory {
    struct shared_variables_t {};

    static CachedProgram<shared_variables_t> create(const operation_attributes_t& attributes,
                                                    const tensor_args_t&,
                                                    const tensor_return_value_t&) {
      ++(calls.*kCounter);
      Program program;
      program.create_circular_buffer(CoreCoord{0, 0}, {.pages = attributes.pages});
      return {program, {}};
    }
    static void override_runtime_arguments(CachedProgram<shared_variables_t>&,
                                           const operation_attributes_t&, const tensor_args_t&,
                                           const tensor_return_value_t&) {
      ++calls.patches;
    }
  };
  using Small = Factory<&Calls::small_programs>;
  using Large = Factory<&Calls::large_programs>;
  using program_factory_t = std::variant<Small, Large>;

  static program_factory_t select_program_factory(const operation_attributes_t& attributes,
                                                  const tensor_args_t&) {
    return attributes.pages < 4 ? program_factory_t(Small{}) : Large{};
  }
  static auto program_key(const operation_attributes_t& attributes) {
    return std::tie(attributes.pages, attributes.optional, attributes.list);
  }
  static void validate_on_program_cache_miss(const operation_attributes_t&, const tensor_args_t&) {
    ++calls.misses;
  }
  static void validate_on_program_cache_hit(const operation_attributes_t& attributes,
                                            const tensor_args_t&) {
    ++calls.hits;
    require(attributes.left_out_of_key >= 0, "it is negative");
  }
  static spec_return_value_t compute_output_specs(const operation_attributes_t&,
                                                  const tensor_args_t& tensors) {
    return {tensors.input.spec(), TensorSpec{{1}}};
  }
};

struct WithoutValidation : Probe {
  static void validate_on_program_cache_miss() {}
};
struct WithoutChoice : Probe {
  static void select_program_factory() {}
};
struct WithBadFactory : Probe {
  using program_factory_t = std::variant<int>;
};

static_assert(DeviceOperation<Probe>);
static_assert(!DeviceOperation<WithoutValidation>);
static_assert(!DeviceOperation<WithoutChoice>);
static_assert(!DeviceOperation<WithBadFactory>);

}  // namespace

TEST_CASE("a cache hit only validates and patches") {
  in_both_modes([](const Device& device) {
    calls = {};
    const Tensor input = empty(kIntegers, device);
    const auto [like_input, single] = run_operation<Probe>({1}, {{}, input});
    CHECK(like_input.spec() == kIntegers);
    CHECK(single.shape() == Shape{1});
    run_operation<Probe>({1, 5}, {{}, like_input});
    CHECK(calls == Calls{.misses = 1, .hits = 1, .small_programs = 1, .patches = 2});
    CHECK_THROWS_WITH(run_operation<Probe>({1, -1}, {{}, input}), "probe: it is negative");

    run_operation<Probe>({4}, {{}, input});
    run_operation<Probe>({1, 0, 0}, {{}, input});
    run_operation<Probe>({1, 0, {}, {0}}, {{}, input});
    run_operation<Probe>({1}, {input, input});
    run_operation<Probe>({1}, {{}, input, {input}});
    run_operation<Probe>({1}, {{}, single});
    CHECK(calls ==
          Calls{.misses = 7, .hits = 2, .small_programs = 6, .large_programs = 1, .patches = 8});
    CHECK(get_operation_records(device).size() == 8);
  });
}

TEST_CASE("every tensor of an operation is checked") {
  in_both_modes([](const Device& device) {
    const Tensor own = empty(kIntegers, device);
    const Tensor foreign = empty(kIntegers, open_device());
    CHECK_THROWS_WITH(run_operation<Probe>({1}, {{}, own, {own, foreign}}),
                      Contains("different devices"));
    CHECK_THROWS_WITH(run_operation<Probe>({1}, {foreign, own}), Contains("different devices"));
    CHECK_THROWS_AS(run_operation<Probe>({1000}, {{}, own}), OutOfMemory);
    CHECK(get_operation_records(device).empty());
  });
}

TEST_CASE("a composite is enqueued whole or not at all") {
  in_both_modes([](const Device& device) {
    const Tensor input = from_vector(counting(0), kIntegers, device);
    CHECK_THROWS_WITH(run_composite("mine", device, {}, [&] { return exp(relu(input)); }),
                      StartsWith("mine: "));
    CHECK_THROWS_WITH(run_composite("mine", device, {}, [&] { return to_vector<int32_t>(input); }),
                      Contains("cannot wait"));
    // This has the memory that the dropped step had, and must not wait for that step.
    const Tensor other = from_vector(counting(5), kIntegers, device, 1);
    CHECK(to_vector<int32_t>(other, 1) == counting(5));
    CHECK(get_operation_records(device).empty());
  });
}

TEST_CASE("operations on two queues") {
  in_both_modes([](const Device& device) {
    Tensor total = from_vector(counting(0, 0), kIntegers, device);
    for (int round = 0; round < 4; ++round) {
      const Tensor term = from_vector(counting(round), kIntegers, device, 1);
      wait_for_event(0, record_event(device, 1));
      total = add(total, term);
    }
    const Event summed = record_event(device);
    while (!event_query(summed)) continue;
    const Tensor rows = untilize(transpose(transpose(total, -2, -1, {1}), 0, 1, {1}), {1});
    CHECK(to_vector<int32_t>(rows, 1) == counting(6, 4));
    CHECK_THROWS_WITH(to_vector<float>(rows), Contains("cannot be read as float"));
  });
}

TEST_CASE("a program can be changed as soon as it is enqueued") {
  in_both_modes([](const Device& device) {
    const CoreCoord core{1, 1};
    Program program;
    program.create_circular_buffer(core, {.dtype = DataType::int32});
    const KernelHandle fill =
        program.create_kernel(KERNEL_FOLDER "/fill.cpp", core, {KernelRole::writer});
    std::vector<Tensor> tensors;
    for (uint32_t value = 0; value < 4; ++value) {
      tensors.push_back(empty(kIntegers, device));
      program.set_runtime_args(fill, core, {tensors.back().buffer_address(), 1, 6, 4096, value, 0});
      enqueue_program(device, program);
    }
    for (int32_t value = 0; const Tensor& tensor : tensors) {
      CHECK(to_vector<int32_t>(tensor) == counting(value++, 0));
    }
  });
}

TEST_CASE("a hang comes back at the next blocking call") {
  in_both_modes([](const Device& device) {
    Program program;
    program.create_circular_buffer(CoreCoord{0, 0}, {.index = 16});
    const KernelHandle writer = program.create_built_in_kernel("writer", CoreCoord{0, 0});
    program.set_runtime_args(writer, {0, 0}, {0, 1});
    enqueue_program(device, program, 1, "starved");
    const Tensor later = relu(empty(kIntegers, device), {1});
    CHECK_THROWS_WITH(synchronize_device(device),
                      StartsWith("starved: hang") && Contains("circular buffer 16"));
    CHECK_THROWS_AS(to_vector<int32_t>(later), DeviceError);
  });
}

TEST_CASE("an interrupted wait leaves the device usable") {
  const auto test = [](const Device& device) {
    Tensor total = from_vector(counting(0), kIntegers, device);
    int added = 0;
    for (bool interrupted = false; !interrupted;) {
      for (const int end = added * 2 + 20; added < end; ++added) total = add(total, 1);
      try {
        const InterruptCheck check([] { throw std::range_error("interrupted"); });
        synchronize_device(device);
      } catch (const std::range_error&) {
        interrupted = true;
      }
    }
    CHECK(to_vector<int32_t>(total) == counting(added));
  };
  in_both_modes(test, false);
}

TEST_CASE("threads share a device, and have devices of their own") {
  const auto test = [](const Device& shared) {
    const auto work = [&shared](int32_t number) {
      const Device device = number < 4 ? shared : open_device_async(shared.options()).get();
      const OpOptions options{static_cast<QueueId>(number % 2)};
      Tensor total = from_vector(counting(number), kIntegers, device, options.queue_id);
      for (int round = 0; round < 3; ++round) total = add(total, 1, {}, options);
      return to_vector<int32_t>(total, options.queue_id);
    };
    std::array<std::future<Integers>, 6> results;
    for (int32_t number = 0; auto& result : results)
      result = std::async(std::launch::async, work, number++);
    for (int32_t number = 0; auto& result : results) CHECK(result.get() == counting(number++ + 3));
  };
  in_both_modes(test, false);
}

TEST_CASE("the cost interface answers as a run does") {
  in_both_modes([](const Device& device) {
    const TensorSpec spec{{64, 96}};
    const auto call = [](const std::vector<Tensor>& inputs) {
      return softmax(matmul(inputs[0], inputs[1], {.transpose_b = true}), -1,
                     {.memory_config = L1_MEMORY_CONFIG});
    };
    const Tensor output = call({empty(spec, device), empty(spec, device)});
    synchronize_device(device);
    OpQuery query{device.options(), {spec, spec}, call};
    CHECK(get_op_perf_cycles(query) == device.cycles());
    CHECK(get_op_l1_usage(query).output == device.memory_usage(BufferType::l1).allocated);
    CHECK(is_op_legal(query).output == output.spec());
    query.inputs[1].shape = {64, 95};
    CHECK_THAT(is_op_legal(query).reason, StartsWith("matmul: "));
  });
}

TEST_CASE("a program refuses what it cannot hold") {
  in_both_modes([](const Device& device) {
    const CoreRange row{{0, 0}, {2, 0}};
    Program program;
    const KernelHandle reader = program.create_built_in_kernel("reader", row);
    program.create_circular_buffer(row, {});
    CHECK_THROWS_WITH(program.create_built_in_kernel("reader", CoreCoord{1, 0}),
                      Contains("same role"));
    CHECK_THROWS_WITH(program.create_built_in_kernel("none", row), Contains("no built-in kernel"));
    CHECK_THROWS_WITH(program.create_kernel("none.cpp", row, {}), Contains("no kernel source"));
    CHECK_THROWS_WITH(program.create_circular_buffer(CoreCoord{2, 0}, {}), Contains("already"));
    CHECK_THROWS_WITH(program.create_circular_buffer(row, {.index = 32}), Contains("0 to 31"));
    CHECK_THROWS_WITH(program.create_circular_buffer(row, {.index = 1, .page_bytes = 24}),
                      Contains("multiple of 16"));
    CHECK_THROWS_WITH(program.set_runtime_args(reader, {0, 1}, {}), Contains("does not run on"));
    CHECK_THROWS_WITH(program.set_runtime_args(reader, {0, 0}, RuntimeArgs(257)),
                      Contains("at most 256"));
    CHECK_THROWS_WITH(program.set_common_runtime_args(KernelHandle{1}, {}),
                      Contains("no kernel 1"));
    CHECK_THROWS_WITH(enqueue_program(device, program), Contains("needs a grid of 3 by 1"));

    Program broken;
    broken.create_kernel(KERNEL_FOLDER "/fill.cpp", CoreCoord{0, 0},
                         {.role = KernelRole::writer, .defines = {{"tensor", "?"}}});
    CHECK_THROWS_WITH(enqueue_program(device, broken), Contains("does not compile"));
  });
}
