// The host's reads and writes of a device, as TLM-2.0's generic payload asks for them.
#pragma once

#include <tlm>

#include "sim/bench/powered_chip.hpp"
#include "sim/input/input_error.hpp"

namespace tensim::bench::detail {

// An access that cannot be made.
struct Refusal : InputError {
  Refusal(tlm::tlm_response_status status, const std::string& problem)
      : InputError(problem), status(status) {}
  tlm::tlm_response_status status;
};

// For the time of one access. Its members throw Refusal.
class HostAccess {
 public:
  HostAccess(PoweredChip& chip, std::optional<GridPoint> only_tile, uint64_t address);

  // Memory is as it was after a refusal.
  void transport(tlm::tlm_generic_payload& payload);
  // These two return the number of bytes; the first reads registers only if that has no effect.
  unsigned debug_read(std::span<uint8_t> bytes);
  unsigned debug_write(std::span<const uint8_t> bytes);
  // Only to L1. Fills in the range even if it refuses.
  bool grant(bool for_writing, tlm::tlm_dmi& dmi);

 private:
  bool in_memory() const { return offset_ < memory_bytes_; }
  // How many of these bytes lie in memory or in a local RAM.
  size_t plain_bytes(size_t count) const;
  void check_shape(const tlm::tlm_generic_payload& payload, unsigned width) const;

  PoweredChip& chip_;
  PoweredChip::Use simulator_;
  uint64_t address_;
  GridPoint place_;
  uint64_t offset_;
  TileKind kind_;
  uint64_t memory_bytes_ = 0;
};

}  // namespace tensim::bench::detail
