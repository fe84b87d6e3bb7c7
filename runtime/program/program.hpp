// Kernels, circular buffers, semaphores and arguments for some cores, as in tt-metal.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "runtime/program/copy_on_write.hpp"
#include "runtime/program/cores.hpp"
#include "runtime/program/kernel_role.hpp"
#include "runtime/tensor/tensor_spec.hpp"

namespace tensim::runtime {

std::string to_string(MathFidelity fidelity);

struct KernelConfig {
  KernelRole role = KernelRole::compute;
  std::vector<uint32_t> compile_args = {};
  std::map<std::string, std::string> defines = {};
  MathFidelity math_fidelity = MathFidelity::HiFi4;
  bool fp32_dest_acc_en = false;
};

struct CircularBufferConfig {
  uint32_t index = 0;
  DataType dtype = DataType::bfloat16;
  uint32_t pages = 2;
  std::optional<uint32_t> page_bytes = {};  // A tile's, by default.
  bool unpack_to_dest = false;              // copy_tile keeps every bit of 32-bit data.
};

enum class KernelHandle : uint32_t {};

using RuntimeArgs = std::vector<uint32_t>;

namespace detail {

class KernelCode;

struct ProgramPlan {
  struct Kernel {
    std::shared_ptr<KernelCode> code;
    CoreSet cores;
  };
  struct CircularBuffer {
    CircularBufferConfig config;
    CoreSet cores;
    uint32_t offset;  // From the start of the space for circular buffers.
  };
  struct Semaphore {
    CoreSet cores;
    uint32_t initial_value;
  };

  std::vector<Kernel> kernels;
  std::vector<CircularBuffer> circular_buffers;
  std::vector<Semaphore> semaphores;
  CoreCoord least_grid;
  uint64_t circular_buffer_bytes = 0;
  std::optional<MathFidelity> math_fidelity;  // If not the compute kernel's own.
};

struct KernelArguments {
  CopyOnWrite<std::vector<RuntimeArgs>> by_core;  // In the order of the kernel's cores.
  RuntimeArgs common;
};

}  // namespace detail

// Enqueuing takes a copy, which is cheap, so a program can be changed and enqueued again at once.
class Program {
 public:
  // The source is compiled when the program is first enqueued on a kind of chip.
  KernelHandle create_kernel(const std::filesystem::path& source, const CoreSet& cores,
                             const KernelConfig& config);
  // One of those that were built with the package.
  KernelHandle create_built_in_kernel(std::string_view name, const CoreSet& cores);
  // It has the same address on each of its cores.
  void create_circular_buffer(const CoreSet& cores, const CircularBufferConfig& config);
  // Returns the number that get_semaphore() takes. Each launch sets the value afresh.
  uint32_t create_semaphore(const CoreSet& cores, uint32_t initial_value = 0);

  void set_runtime_args(KernelHandle kernel, CoreCoord core, RuntimeArgs arguments);
  void set_common_runtime_args(KernelHandle kernel, RuntimeArgs arguments);

  // Internal.
  void set_math_fidelity(MathFidelity fidelity) { plan_.edit().math_fidelity = fidelity; }
  const detail::ProgramPlan& plan() const { return *plan_; }
  const std::vector<detail::KernelArguments>& arguments() const { return arguments_; }

 private:
  KernelHandle add_kernel(std::shared_ptr<detail::KernelCode> code, const CoreSet& cores);
  detail::ProgramPlan& plan_for(const CoreSet& cores);
  size_t index_of(KernelHandle kernel) const;

  detail::CopyOnWrite<detail::ProgramPlan> plan_;
  std::vector<detail::KernelArguments> arguments_;
};

}  // namespace tensim::runtime
