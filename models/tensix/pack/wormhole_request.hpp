// What a PACR latches for each of Wormhole's packers as it issues.
#pragma once

#include "models/tensix/pack/sideband.hpp"

namespace tensim {

// A run of consecutive DEST datums, which may start and end within a row.
struct PackRun {
  PackConversion conversion;
  uint32_t context_words = 0;
  uint32_t next_datum = 0;  // 16 * row + column
  uint32_t remaining = 0;
  std::optional<uint32_t> l1_address;  // Packer 0 can read from there instead.
  bool zeros = false;                  // DEST is not read.
  uint16_t kept = 0;  // Downsampling: rotates by one for each datum, which bit 0 lets through.
  EdgeMasks edge_masks;
  uint32_t rows_per_face = 0;
  bool faces_first = false;     // The tile position counts through the faces of a row, then rows.
  PackOutputAddresses start{};  // Used if the packer has no tile open.
  bool last = false;
  bool records_size = false;
  bool counts_header = false;
};

// Throws Fault.
PackRun plan_run(isa::wormhole::PACR operands, const PackContext& context,
                 const AddressCounters& counters, const PackerSideband& sideband);

}  // namespace tensim
