// A job's buffer with its files read and converted.
#pragma once

#include "sim/job/job.hpp"

namespace tensim::job {

struct Buffer {
  BufferSpec spec;
  TensorLayout layout;
  Bytes initial = {};  // Empty where the zeros that memory starts with will do.
  std::optional<BufferContents> expected = {};
  std::vector<GridPoint> places = {};  // Its Tensix tiles, or a tile of its DRAM channel.
  uint32_t address = 0;

  size_t size() const { return spec.format->bytes_for(layout.slot_count()); }
};

struct Room {
  uint64_t bytes;
  std::string where;     // "in DRAM channel 2"
  size_t values_in_job;  // Of the buffers before this one.
};

// Throws InputError, also if it does not fit.
Buffer load_buffer(const BufferSpec& spec, const Room& room);

// What a file of this name gets, when the buffer holds these bytes.
std::string file_contents(const Buffer& buffer, const Bytes& bytes,
                          const std::filesystem::path& file);

}  // namespace tensim::job
