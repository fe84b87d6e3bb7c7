// A job's buffer with its files read and converted.
#pragma once

#include "sim/job/job.hpp"

namespace tensim::job {

struct Bank {
  GridPoint place;
  std::optional<unsigned> dram_channel = {};
  uint32_t offset = 0;  // Added to a buffer's address.
};

struct Buffer {
  BufferSpec spec;
  TensorLayout layout;
  Bytes initial = {};  // Empty for zeros.
  std::optional<BufferContents> expected = {};
  // One for each copy of it: Tensix tiles, a tile of its DRAM channel, or its first bank.
  std::vector<GridPoint> places = {};
  uint32_t address = 0;
  std::vector<Bank> banks = {};  // If it is interleaved.
  size_t page_stride = 0;        // Within a bank.

  size_t size() const { return spec.format->bytes_for(layout.slot_count()); }
  // A page is a tile, or a row of the last dimension.
  size_t page_bytes() const;
  size_t page_count() const { return size() / page_bytes(); }
  // What it takes up in each of its places or banks.
  size_t bytes_in_bank() const;
  bool is_on(GridPoint place) const;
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
