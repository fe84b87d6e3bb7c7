// What a PACR latches as it issues, on Blackhole.
#pragma once

#include <optional>

#include "models/tensix/pack/pack_settings.hpp"

namespace tensim {

inline constexpr unsigned kReadInterfaces = 4;

struct BlackholePackSettings : PackSettings {
  // `reads_dest` and `addresses_dest` say which fields the instruction consults. Throws Fault.
  BlackholePackSettings(const PackContext& context, bool addresses_dest, bool reads_dest);

  // A DEST offset that is not a whole number of row groups shifts the rows' positions in the tile.
  bool offset_shifts_rows = false;
  unsigned row_group_bit = 0;  // In that offset.
  unsigned first_interface = 0;
  bool packs_rows = false;  // Whole rows can go through the RowPacker, with no edge masks.
};

struct PackRequest {
  std::shared_ptr<const BlackholePackSettings> settings;

  // Interface i reads `first_row` + i, or + i strides.
  unsigned first_row = 0;
  unsigned interfaces = 0;
  bool strided = false;
  unsigned rows = 0;
  std::array<uint16_t, kReadInterfaces> edge_masks{};
  unsigned first_column = 0;
  unsigned columns = 0;
  bool pad_rows = false;  // With zeros, to 16 columns.
  bool zeros = false;     // DEST is not read.

  // Set for the first request of an output tile; the others append to it.
  std::optional<PackOutputAddresses> start;
  bool last = false;
  bool is_plain = false;  // See plan_plain().
};

// The packer's state from one PACR to the next, as far as the address generators hold it.
class PackPlanner {
 public:
  // Otherwise it only rewinds the contexts.
  static bool packs(isa::PACR operands) { return operands.ctxt_ctrl() != 2; }
  // Steps `counters`. `request` is null unless the instruction packs. Throws Fault.
  void plan(isa::PACR operands, const PackerConfig& config, AddressCounters& counters,
            PackRequest* request);
  // Its twin for a PACR of whole rows of DEST, with settings that have been decoded already. Call
  // it only while nobody observes, and if can_plan_plain().
  bool can_plan_plain(isa::PACR operands, const PackerConfig& config,
                      const AddressCounters& counters) const;
  void plan_plain(isa::PACR operands, const PackerConfig& config, AddressCounters& counters,
                  PackRequest& request);

  bool has_open_tile() const { return tile_open_; }
  void list_state(ControlState& state) const;

 private:
  void count_rows(const PackRequest& request);
  void fill(PackRequest& request, isa::PACR operands, const PackContext& context,
            const AddressCounters& counters);
  void continue_tile(PackRequest& request, isa::PACR operands, const PackContext& context,
                     const AddressCounters& counters);
  void choose_edge_masks(PackRequest& request, uint32_t dest_offset);

  bool tile_open_ = false;
  // The position within the output tile, which picks the edge masks.
  uint8_t tile_row_ = 0;
  uint8_t tile_face_ = 0;
  std::array<uint8_t, 2> next_context_{};  // For each configuration bank.
  std::array<Decoded<std::shared_ptr<const BlackholePackSettings>>, 4> settings_;
};

}  // namespace tensim
