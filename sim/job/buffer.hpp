// A job's buffer with its files read and converted.
#pragma once

#include "sim/job/job.hpp"

namespace tensim::job {

struct Buffer {
  BufferSpec spec;
  TensorLayout layout;
  Bytes initial = {};
  std::optional<BufferContents> expected = {};
  uint32_t address = 0;
};

// Throws InputError, also if it needs more than `free_bytes`.
Buffer load_buffer(const BufferSpec& spec, size_t free_bytes);

// What the buffer's `save` file gets, when L1 holds these bytes.
std::string saved_contents(const Buffer& buffer, const Bytes& bytes);

}  // namespace tensim::job
