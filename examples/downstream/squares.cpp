// Runs the kernel that its argument names, which fills a tensor with squares, and checks them.
#include "runtime/runtime.hpp"

using namespace tensim::runtime;

int main(int argc, char** argv) try {
  require(argc == 2, "usage: squares KERNEL");
  constexpr uint32_t kCount = 16;
  const Device device = open_device({});
  const Tensor tensor = from_vector(std::vector<int32_t>(kCount),
                                    {{1, kCount}, DataType::int32, Layout::row_major}, device);

  const CoreCoord core{0, 0};
  Program program;
  program.create_circular_buffer(core, {.index = 0});
  const KernelHandle kernel = program.create_kernel(argv[1], core, {.role = KernelRole::writer});
  program.set_runtime_args(kernel, core, {tensor.buffer_address(), kCount});
  enqueue_program(device, program);

  const std::vector<int32_t> squares = to_vector<int32_t>(tensor);
  fmt::print("squares: {}\n", fmt::join(squares, " "));
  for (int32_t root = 0; const int32_t square : squares) {
    require(square == root * root, "the square of {} is not {}", root, square);
    ++root;
  }
  close_device(device);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
