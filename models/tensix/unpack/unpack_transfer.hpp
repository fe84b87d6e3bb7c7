// The address phase of UNPACR: from configuration and counters to a description of one transfer.
#pragma once

#include <optional>

#include "models/chip/chip_description.hpp"
#include "models/tensix/config/sampling.hpp"
#include "models/tensix/misc/misc_unit.hpp"
#include "models/tensix/unpack/unpack_conversion.hpp"

namespace tensim {

using UnpackerConfig = ConfigView<Reader::unpacker, Sampling::latched>;

// An input buffer in L1 may be a ring.
struct InputRing {
  uint64_t limit = 0;
  uint64_t size = 0;
  uint64_t wrap(uint64_t address) const { return address > limit ? address - size : address; }
};

struct UnpackTransfer {
  UnpackConversion conversion;
  uint32_t count = 0;
  uint32_t bytes_per_cycle = 0;
  bool zeros = false;

  // The input is read in runs of contiguous datums. Tilizing is a stride wider than a run.
  uint64_t run_address = 0;
  unsigned first_bit = 0;  // Where, in its first byte, a run of sub-byte datums starts.
  uint32_t run_length = 0;
  uint32_t run_stride = 0;
  InputRing ring;

  // Block formats have an exponent for every 16 datums, counted from the start of the buffer.
  uint64_t exponents_address = 0;
  uint32_t first_datum = 0;
  std::optional<uint8_t> forced_exponent;

  bool to_dest = false;
  bool transpose = false;
  // 16 * row + column. Negative for the rows that unpacker 0 drops before SrcA's first.
  int32_t position = 0;
};

// `own` are the issuing thread's counters, and `named` those of the thread that the instruction
// names for X and Y. Throws Fault.
UnpackTransfer plan_transfer(isa::UNPACR operands, const UnpackerConfig& config,
                             const AddressCounters& own, const AddressCounters& named,
                             const UnpackerParameters& parameters);

}  // namespace tensim
