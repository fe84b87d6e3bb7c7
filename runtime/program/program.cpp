#include "runtime/program/program.hpp"

#include <algorithm>

#include "llk/include/tensim_context.h"
#include "llk/include/tensim_kernel.h"
#include "runtime/errors.hpp"
#include "runtime/program/kernel_code.hpp"

namespace tensim::runtime {
namespace {

constexpr uint32_t kPageGrain = 16;  // The unpackers and packers address L1 in these.
constexpr uint32_t kCircularBufferAlignment = 64;

bool overlap(const CoreSet& some, const CoreSet& others) {
  return std::ranges::any_of(some, [&](CoreCoord core) { return others.contains(core); });
}

uint64_t end_of(const detail::ProgramPlan::CircularBuffer& buffer) {
  const uint64_t bytes = uint64_t{buffer.config.pages} * buffer.config.page_bytes.value();
  return buffer.offset + (bytes + kCircularBufferAlignment - 1) / kCircularBufferAlignment *
                             kCircularBufferAlignment;
}

}  // namespace

std::string to_string(MathFidelity fidelity) {
  constexpr std::array kNames = {"LoFi", "HiFi2", "HiFi3", "HiFi4"};
  return kNames.at(static_cast<size_t>(fidelity));
}

KernelHandle Program::create_kernel(const std::filesystem::path& source, const CoreSet& cores,
                                    const KernelConfig& config) {
  return add_kernel(std::make_shared<detail::KernelCode>(source, config), cores);
}

KernelHandle Program::create_built_in_kernel(std::string_view name, const CoreSet& cores) {
  return add_kernel(detail::KernelCode::built_in(name), cores);
}

KernelHandle Program::add_kernel(std::shared_ptr<detail::KernelCode> code, const CoreSet& cores) {
  for (const detail::ProgramPlan::Kernel& other : plan_->kernels) {
    require(other.code->config().role != code->config().role || !overlap(cores, other.cores),
            "{} and {} have the same role on the same core", other.code->name(), code->name());
  }
  plan_for(cores).kernels.push_back({std::move(code), cores});
  arguments_.emplace_back().by_core.edit().resize(cores.size());
  return static_cast<KernelHandle>(arguments_.size() - 1);
}

void Program::create_circular_buffer(const CoreSet& cores, const CircularBufferConfig& config) {
  const uint32_t page_bytes = config.page_bytes.value_or(tile_bytes(config.dtype));
  require(config.index < context::kCircularBuffers, "circular buffers are numbered 0 to {}, not {}",
          context::kCircularBuffers - 1, config.index);
  require(config.pages > 0 && config.pages <= UINT16_MAX,
          "a circular buffer has 1 to {} pages, not {}", UINT16_MAX, config.pages);
  require(page_bytes > 0 && page_bytes % kPageGrain == 0,
          "a circular buffer's page is a multiple of {} bytes, not {}", kPageGrain, page_bytes);
  uint64_t offset = 0;
  for (const detail::ProgramPlan::CircularBuffer& other : plan_->circular_buffers) {
    if (!overlap(cores, other.cores)) continue;
    require(other.config.index != config.index, "a core has circular buffer {} already",
            config.index);
    offset = std::max(offset, end_of(other));
  }
  detail::ProgramPlan& plan = plan_for(cores);
  // An offset that does not fit is never used, as the total then fits no L1.
  auto& buffer = plan.circular_buffers.emplace_back(
      detail::ProgramPlan::CircularBuffer{config, cores, static_cast<uint32_t>(offset)});
  buffer.config.page_bytes = page_bytes;
  plan.circular_buffer_bytes = std::max(plan.circular_buffer_bytes, end_of(buffer));
}

uint32_t Program::create_semaphore(const CoreSet& cores, uint32_t initial_value) {
  const auto number = static_cast<uint32_t>(plan_->semaphores.size());
  require(number < context::kSemaphores, "a program has at most {} semaphores",
          context::kSemaphores);
  plan_for(cores).semaphores.push_back({cores, initial_value});
  return number;
}

void Program::set_runtime_args(KernelHandle kernel, CoreCoord core, RuntimeArgs arguments) {
  const auto& [code, cores] = plan_->kernels[index_of(kernel)];
  const size_t position = cores.position_of(core);
  require(position < cores.size(), "{} does not run on core ({}, {})", code->name(), core.x,
          core.y);
  require(arguments.size() <= kArgumentCount, "a kernel has at most {} runtime arguments, not {}",
          kArgumentCount, arguments.size());
  arguments_[index_of(kernel)].by_core.edit()[position] = std::move(arguments);
}

void Program::set_common_runtime_args(KernelHandle kernel, RuntimeArgs arguments) {
  require(arguments.size() <= context::kCommonArguments,
          "a kernel has at most {} common arguments, not {}", context::kCommonArguments,
          arguments.size());
  arguments_[index_of(kernel)].common = std::move(arguments);
}

detail::ProgramPlan& Program::plan_for(const CoreSet& cores) {
  require(cores.size() > 0, "the set of cores is empty");
  detail::ProgramPlan& plan = plan_.edit();
  for (const CoreCoord core : cores) {
    require(std::max(core.x, core.y) < UINT32_MAX, "there is no core ({}, {})", core.x, core.y);
    plan.least_grid = {std::max(plan.least_grid.x, core.x + 1),
                       std::max(plan.least_grid.y, core.y + 1)};
  }
  return plan;
}

size_t Program::index_of(KernelHandle kernel) const {
  const auto index = static_cast<size_t>(kernel);
  require(index < arguments_.size(), "the program has no kernel {}", index);
  return index;
}

}  // namespace tensim::runtime
