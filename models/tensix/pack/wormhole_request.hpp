// What a PACR latches for each of Wormhole's packers as it issues.
#pragma once

#include "models/tensix/pack/pack_settings.hpp"
#include "models/tensix/pack/sideband.hpp"

namespace tensim {

struct WormholePackSettings : PackSettings {
  using PackSettings::PackSettings;

  uint32_t x_stride = 0;
  bool reads_l1 = false;     // Packer 0 can, instead of DEST.
  uint16_t kept = 0;         // See PackRun.
  bool faces_first = false;  // The tile position counts through the faces of a row, then rows.
  bool counts_header = false;
  bool packs_rows = false;    // An aligned row of DEST can go through the RowPacker.
  uint8_t passing_bytes = 0;  // The size of such a row, unless it has an exponent.
};

// Throws Fault.
std::shared_ptr<const WormholePackSettings> decode_wormhole_pack_settings(
    const PackContext& context);

// A run of consecutive DEST datums, which may start and end within a row.
struct PackRun {
  std::shared_ptr<const WormholePackSettings> settings;
  uint32_t next_datum = 0;  // 16 * row + column
  uint32_t remaining = 0;
  uint32_t l1_address = 0;  // If the settings read from there.
  uint16_t kept = 0;   // Downsampling: rotates by one for each datum, which bit 0 lets through.
  bool zeros = false;  // DEST is not read.
  bool last = false;
  bool records_size = false;
  PackOutputAddresses start{};  // Only if the packer has no tile open.
};

// What the packers of one PACR share, if they have the same counters and the same input format.
struct PackSpan {
  const AddressCounters* counters = nullptr;
  FormatCode format = FormatCode::fp32;
  uint32_t address = 0;  // In bytes.
  uint32_t first_datum = 0;
  uint32_t datums = 0;
};

// Throws Fault.
PackSpan span_of(isa::wormhole::PACR operands, const WormholePackSettings& settings,
                 const AddressCounters& counters);
inline uint32_t first_dest_datum(const PackSpan& span, const PackerConfig& config,
                                 unsigned packer) {
  return span.first_datum + config(cfg::DEST_TARGET_REG_CFG_PACK_SEC0_Offset, packer) * kColumns;
}

// Fills in a run that has its settings, apart from its start. `span` is that of the packer before.
// Throws Fault.
void plan_run(isa::wormhole::PACR operands, const PackContext& context,
              const AddressCounters& counters, PackSpan& span, PackRun& run);
PackOutputAddresses start_of_tile(PackerConfig config, unsigned index,
                                  const AddressCounters& counters, const PackerSideband& sideband);

}  // namespace tensim
