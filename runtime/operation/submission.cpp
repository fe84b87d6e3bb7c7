#include "runtime/operation/submission.hpp"

#include "runtime/device/device_state.hpp"
#include "runtime/program/kernel_code.hpp"

namespace tensim::runtime::detail {

Submission::Submission(const Device& device, QueueId queue)
    : device_(device),
      lock_(device.state().mutex),
      queue_(queue),
      staged_before_(device.state().staged.size()) {
  device.state().require_queue(queue);
  ++device.state().open_submissions;
}

Submission::~Submission() {
  DeviceState& state = device_.state();
  while (!committed_ && state.staged.size() > staged_before_) state.staged.pop_back();
  --state.open_submissions;
}

void Submission::admit(const Tensor& tensor) const {
  require(tensor.device() == device_, "the tensors are on different devices");
  require(tensor.is_allocated(), "a tensor of shape {} has been deallocated", tensor.shape());
}

Tensor Submission::allocate(const TensorSpec& spec) const {
  auto buffer = std::make_shared<Buffer>(device_, spec);
  device_.state().allocate(*buffer, queue_);
  return Tensor(std::move(buffer));
}

CacheEntry* Submission::find_program(const ProgramKey& key) const {
  const auto& programs = device_.state().programs;
  const auto found = programs.find(key);
  return found == programs.end() ? nullptr : found->second.get();
}

CacheEntry& Submission::store_program(CacheEntry entry) const {
  auto& stored = device_.state().programs[entry.info->program_key];
  stored = std::make_unique<CacheEntry>(std::move(entry));
  return *stored;
}

void Submission::prepare(const Program& program) const {
  const Geometry& geometry = device_.state().geometry;
  const CoreCoord needed = program.plan().least_grid;
  require(needed.x <= geometry.grid.x && needed.y <= geometry.grid.y,
          "the program needs a grid of {} by {}, and the device has {} by {}", needed.x, needed.y,
          geometry.grid.x, geometry.grid.y);
  for (const ProgramPlan::Kernel& kernel : program.plan().kernels) {
    kernel.code->images_for(geometry.chip);
  }
}

void Submission::launch(const Program& program, const CacheEntry& entry, bool cache_hit) const {
  device_.state().stage_launch(queue_, program,
                               {.info = entry.info, .program_cache_hit = cache_hit});
}

void Submission::use(const Tensor& tensor) const {
  DeviceState& state = device_.state();
  state.note_use(tensor.buffer(), state.staged.back());
}

void Submission::commit() {
  committed_ = true;
  if (device_.state().open_submissions == 1) device_.state().submit_staged();
}

void rethrow_as_error_of(std::string_view operation, const Device& device) {
  const std::lock_guard lock(device.state().mutex);
  if (device.state().open_submissions > 0) throw;  // The caller knows the composite by its name.
  try {
    throw;
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("{}: {}", operation, error.what()));
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(fmt::format("{}: {}", operation, error.what()));
  }
}

}  // namespace tensim::runtime::detail
