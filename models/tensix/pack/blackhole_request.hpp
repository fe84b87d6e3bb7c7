// What a PACR latches as it issues, on Blackhole.
#pragma once

#include <optional>

#include "models/tensix/pack/pack_context.hpp"

namespace tensim {

inline constexpr unsigned kReadInterfaces = 4;

struct PackRequest {
  PackConversion conversion;
  FormatCode late_from = FormatCode::fp32;
  uint32_t context_words = 0;  // From context 0's THCON fields to this request's.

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
};

// The packer's state from one PACR to the next, as far as the address generators hold it.
class PackPlanner {
 public:
  // Steps `counters`. Empty for a PACR that packs nothing. Throws Fault.
  std::optional<PackRequest> plan(isa::PACR operands, const PackerConfig& config,
                                  unsigned config_bank, AddressCounters& counters);

 private:
  void choose_edge_masks(PackRequest& request, const PackContext& context);

  bool tile_open_ = false;
  // The position within the output tile, which picks the edge masks.
  uint8_t tile_row_ = 0;
  uint8_t tile_face_ = 0;
  std::array<uint8_t, 2> next_context_{};  // For each configuration bank.
};

}  // namespace tensim
