// What one UNPACR moves, from where to where, and how fast.
#pragma once

#include <optional>

#include "models/chip/chip_description.hpp"
#include "models/memory/l1_memory.hpp"
#include "models/tensix/channel_strides.hpp"
#include "models/tensix/config/sampling.hpp"
#include "models/tensix/unpack/unpack_conversion.hpp"

namespace tensim {

using UnpackerConfig = ConfigView<Reader::unpacker, Sampling::latched>;

inline constexpr int32_t kFaceDatums = kFaceRows * kColumns;

// An input buffer in L1 may be a ring.
struct InputRing {
  uint64_t limit = 0;
  uint64_t size = 0;
  uint64_t wrap(uint64_t address) const { return address > limit ? address - size : address; }
};

// Compressed data comes in groups of 32 datums and 32 nibbles, each the count of zeros that follow
// its datum.
struct Decompression {
  uint64_t address = 0;
  // Of the expanded datums, how many to pass over and how many then to deliver at most.
  uint32_t to_skip = 0;
  uint32_t to_deliver = UINT32_MAX;
};

struct UnpackTransfer {
  UnpackConversion conversion;
  unsigned width() const { return traits_of(conversion.in).bits; }
  RowUnpacker* row_unpacker = nullptr;  // Only if the transfer is of whole rows.
  uint32_t count = 0;
  uint32_t bytes_per_cycle = 0;
  bool zeros = false;

  // The input is read in runs of contiguous datums. Tilizing is a stride wider than a run.
  uint64_t run_address = 0;
  unsigned first_bit = 0;  // Where, in its first byte, a run of sub-byte datums starts.
  uint32_t run_length = 0;
  uint32_t run_stride = 0;
  InputRing ring;
  bool contiguous = false;  // Each run starts where the last one ends.

  // Block formats have an exponent for every 16 datums, counted from the start of the buffer.
  uint64_t exponents_address = 0;
  uint32_t first_datum = 0;
  std::optional<uint8_t> forced_exponent;

  std::optional<Decompression> compressed;

  // Upsampling follows each datum with this many zeros, or with gaps if it interleaves.
  uint32_t padding = 0;
  bool interleave = false;
  uint32_t column_shift = 0;
  bool is_plain() const { return !compressed && padding == 0 && column_shift == 0; }

  bool to_dest = false;
  bool transpose = false;
  // 16 * row + column. Negative for the rows that unpacker 0 drops before SrcA's first.
  int32_t position = 0;
};

}  // namespace tensim
