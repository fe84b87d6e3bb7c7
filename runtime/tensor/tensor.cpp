#include "runtime/tensor/tensor.hpp"

#include <cmath>

#include "runtime/device/device_state.hpp"

namespace tensim::runtime {
namespace {

using detail::Transfer;

template <typename Value>
HostValues checked_for(const TensorSpec& spec, std::vector<Value> values) {
  require(values.size() == spec.shape.volume(), "shape {} has {} elements, and there are {} values",
          spec.shape, spec.shape.volume(), values.size());
  if constexpr (std::is_floating_point_v<Value>) {
    const bool integers = spec.dtype == DataType::int32;
    for (size_t i = 0; i < values.size() && (integers || is_block_float(spec.dtype)); ++i) {
      const double value = values[i];
      require(integers ? value >= INT32_MIN && value <= INT32_MAX && value == std::trunc(value)
                       : std::isfinite(value),
              "{} cannot hold {}, which is element {}", spec.dtype, value, i);
    }
  }
  return values;
}

detail::Command& stage_transfer(const detail::Submission& submission, Transfer::Direction direction,
                                const Tensor& tensor, QueueId queue_id,
                                std::shared_ptr<HostValues> values) {
  submission.admit(tensor);
  detail::Command& command = tensor.device().state().stage(
      queue_id, Transfer{direction, tensor.spec(), tensor.buffer_address(), std::move(values)});
  submission.use(tensor);
  return command;
}

}  // namespace

const TensorSpec& Tensor::spec() const { return buffer_->spec; }

const Device& Tensor::device() const { return buffer_->device; }

uint32_t Tensor::buffer_address() const {
  require(is_allocated(), "the tensor has been deallocated");
  return buffer_->address;
}

bool Tensor::is_allocated() const { return buffer_->allocated; }

void Tensor::deallocate() const {
  const std::lock_guard lock(device().state().mutex);
  device().state().release(*buffer_);
}

Tensor empty(const TensorSpec& spec, const Device& device) {
  return detail::Submission(device, 0).allocate(spec);
}

template <typename Value>
Tensor from_vector(std::vector<Value> values, const TensorSpec& spec, const Device& device,
                   QueueId queue_id) {
  Tensor tensor = detail::Submission(device, queue_id).allocate(spec);
  copy_host_to_device_tensor(std::move(values), tensor, queue_id);
  return tensor;
}

template <typename Value>
void copy_host_to_device_tensor(std::vector<Value> values, const Tensor& tensor, QueueId queue_id) {
  auto source = std::make_shared<HostValues>(checked_for(tensor.spec(), std::move(values)));
  detail::Submission submission(tensor.device(), queue_id);
  stage_transfer(submission, Transfer::to_device, tensor, queue_id, std::move(source));
  submission.commit();
}

template <typename Value>
std::vector<Value> to_vector(const Tensor& tensor, QueueId queue_id) {
  require(std::is_integral_v<Value> == (tensor.dtype() == DataType::int32),
          "a {} tensor cannot be read as {}", tensor.dtype(),
          std::is_integral_v<Value> ? "int32_t" : "float");
  auto target = std::make_shared<HostValues>(std::vector<Value>(tensor.shape().volume()));
  std::shared_ptr<detail::Completion> read;
  {
    detail::Submission submission(tensor.device(), queue_id);
    read = detail::DeviceState::completion_of(
        stage_transfer(submission, Transfer::to_host, tensor, queue_id, target));
    submission.commit();
  }
  tensor.device().state().wait(*read);
  tensor.device().state().report_races();
  return std::get<std::vector<Value>>(std::move(*target));
}

template Tensor from_vector(std::vector<float>, const TensorSpec&, const Device&, QueueId);
template Tensor from_vector(std::vector<double>, const TensorSpec&, const Device&, QueueId);
template Tensor from_vector(std::vector<int32_t>, const TensorSpec&, const Device&, QueueId);
template void copy_host_to_device_tensor(std::vector<float>, const Tensor&, QueueId);
template void copy_host_to_device_tensor(std::vector<double>, const Tensor&, QueueId);
template void copy_host_to_device_tensor(std::vector<int32_t>, const Tensor&, QueueId);
template std::vector<float> to_vector(const Tensor&, QueueId);
template std::vector<int32_t> to_vector(const Tensor&, QueueId);

}  // namespace tensim::runtime
