// Tensors on a device, and their way there and back.
#pragma once

#include "runtime/device/device.hpp"

namespace tensim::runtime {

namespace detail {
struct Buffer;
}

// A handle: copies refer to the same memory, which is freed with the last of them. Work that is
// already queued is not affected by that.
class Tensor {
 public:
  explicit Tensor(std::shared_ptr<detail::Buffer> buffer) : buffer_(std::move(buffer)) {}

  const TensorSpec& spec() const;
  const Shape& shape() const { return spec().shape; }
  DataType dtype() const { return spec().dtype; }
  Layout layout() const { return spec().layout; }
  MemoryConfig memory_config() const { return spec().memory_config; }
  bool is_in_l1() const { return memory_config() == L1_MEMORY_CONFIG; }
  const Device& device() const;
  // The same in every bank.
  uint32_t buffer_address() const;
  // The common arguments of the built-in reader and writer: the address, and 1 if it is in DRAM.
  RuntimeArgs location() const { return {buffer_address(), is_in_l1() ? 0U : 1U}; }

  bool is_allocated() const;
  // Frees the memory now, for all copies.
  void deallocate() const;

  // Whether both are the same tensor.
  bool operator==(const Tensor&) const = default;

  // Internal.
  detail::Buffer& buffer() const { return *buffer_; }

 private:
  std::shared_ptr<detail::Buffer> buffer_;
};

// Its contents are whatever the memory held. Throws OutOfMemory.
Tensor empty(const TensorSpec& spec, const Device& device);

// Values are in C order, and are rounded to nearest. They are float, double or int32_t. An int32
// tensor takes only whole numbers, and a block float one only finite ones. These do not block.
template <typename Value>
Tensor from_vector(std::vector<Value> values, const TensorSpec& spec, const Device& device,
                   QueueId queue_id = 0);
template <typename Value>
void copy_host_to_device_tensor(std::vector<Value> values, const Tensor& tensor,
                                QueueId queue_id = 0);

// Blocks until the queue has got to the read. An int32 tensor is read as int32_t, others as float.
template <typename Value = float>
std::vector<Value> to_vector(const Tensor& tensor, QueueId queue_id = 0);

}  // namespace tensim::runtime
