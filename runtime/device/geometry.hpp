// The part of a chip that a device uses, and how its memory is laid out. Internal.
#pragma once

#include "llk/include/tensim_context.h"
#include "models/chip/chip_description.hpp"
#include "runtime/device/device.hpp"

namespace tensim::runtime::detail {

// Each L1 has the kernels' images, then semaphores, then circular buffers. Tensors grow downwards
// from its end.
inline constexpr uint32_t kSemaphoreBase = 0x20000;
inline constexpr uint32_t kCircularBufferBase =
    kSemaphoreBase + context::kSemaphores * context::kSemaphoreBytes;

struct PagePlace {
  GridPoint tile;
  uint64_t address;
};

struct Geometry {
  // Throws InputError for a bad chip description.
  explicit Geometry(const DeviceOptions& options);

  GridPoint place_of(CoreCoord core) const;
  uint32_t bank_count(BufferType memory) const;
  // The addresses that tensors can have.
  std::pair<uint64_t, uint64_t> range_of(BufferType memory) const;
  uint64_t bytes_per_bank(const TensorSpec& spec) const;
  PagePlace place_of_page(const TensorSpec& spec, uint32_t address, uint64_t page) const;
  uint64_t page_stride(const TensorSpec& spec) const;

  ChipDescription chip;
  std::string chip_identity;  // Equal only for equal descriptions.
  CoreCoord grid;
  context::KernelContext context;
};

}  // namespace tensim::runtime::detail
