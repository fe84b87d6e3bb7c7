// The C++ half of dispatch.py. Arguments: the count and the side of the matrices. Prints a line for
// each operation and mode: its name, the mode, and three times in microseconds.
#include <algorithm>
#include <chrono>
#include <numeric>

#include "runtime/runtime.hpp"

using namespace tensim::runtime;

namespace {

using Call = std::function<Tensor(const Tensor&, const OpOptions&)>;

std::vector<std::pair<std::string, Call>> operations() {
  using In = const Tensor&;
  using Options = const OpOptions&;
  return {
      {"add", [](In x, Options options) { return add(x, x, {}, options); }},
      {"subtract", [](In x, Options options) { return subtract(x, x, {}, options); }},
      {"multiply", [](In x, Options options) { return multiply(x, x, {}, options); }},
      {"div", [](In x, Options options) { return div(x, x, true, "trunc", options); }},
      {"trunc", [](In x, Options options) { return trunc(x, options); }},
      {"floor", [](In x, Options options) { return floor(x, options); }},
      {"relu", relu},
      {"exp", [](In x, Options options) { return exp(x, options); }},
      {"reciprocal", reciprocal},
      {"sqrt", [](In x, Options options) { return sqrt(x, options); }},
      {"gelu", gelu},
      {"typecast", [](In x, Options options) { return typecast(x, DataType::float32, options); }},
      {"matmul", [](In x, Options options) { return matmul(x, x, {}, options); }},
      {"sum", [](In x, Options options) { return sum(x, -1, true, options); }},
      {"max", [](In x, Options options) { return max(x, -1, true, options); }},
      {"softmax", [](In x, Options options) { return softmax(x, -1, options); }},
      {"transpose", [](In x, Options options) { return transpose(x, -2, -1, options); }},
      {"tilize", [](In x, Options options) { return tilize(x, {}, options); }},
      {"untilize", untilize},
  };
}

std::vector<double> microseconds_of(int count, const std::function<void()>& work) {
  std::vector<double> times(count);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    time =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  return times;
}

double mean(const std::vector<double>& times) {
  return std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
}

void measure(const std::string& name, const Call& call, bool enable_async, int count, int side) {
  const Device device = open_device({.enable_async = enable_async});
  const Layout layout = name == "tilize" ? Layout::row_major : Layout::tile;
  const Tensor input = empty({{side, side}, DataType::bfloat16, layout}, device);
  const OpOptions given{.queue_id = 0, .output_tensor = call(input, {})};
  for (const OpOptions& options : {OpOptions{}, given}) {
    synchronize_device(device);
    const std::vector<double> alone = microseconds_of(count, [&] { call(input, options); });
    synchronize_device(device);
    const std::vector<double> with_sync = microseconds_of(count, [&] {
      call(input, options);
      synchronize_device(device);
    });
    fmt::print("{}{},{},{},{},{}\n", name, options.output_tensor ? " with queue_id and output" : "",
               enable_async ? "async_on" : "async_off", std::ranges::min(alone), mean(alone),
               mean(with_sync));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  require(argc == 3, "run benchmarks/dispatch.py");
  for (const auto& [name, call] : operations()) {
    for (const bool enable_async : {false, true}) {
      measure(name, call, enable_async, std::stoi(argv[1]), std::stoi(argv[2]));
    }
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
