#pragma once

#include <memory>

#include "models/tensix/config/decoded.hpp"
#include "models/tensix/pack/pack_context.hpp"
#include "models/tensix/pack/pack_pace.hpp"
#include "models/tensix/pack/row_packer.hpp"

namespace tensim {

// What a context says about each PACR on either chip. It leaves out the addresses in DEST and L1,
// which kernels change for every tile.
struct PackSettings {
  explicit PackSettings(const PackContext& context)
      : row_packer(context.conversion()),
        row_load(PackPace::load_of(conversion(), kColumns)),
        context_words(context.words()) {}

  const PackConversion& conversion() const { return row_packer.conversion; }

  RowPacker row_packer;
  PackPace::Load row_load;
  uint32_t context_words;  // From context 0's THCON fields to this one's.
  FormatCode late_from = FormatCode::fp32;
  ChannelStrides input;
  uint32_t rows_per_face = 0;
  EdgeMasks edge_masks;
};

// Instructions in flight keep the settings that they issued with. They mostly take the place of
// one that had the same, and then no count of owners has to change.
template <typename Settings>
void latch(std::shared_ptr<const Settings>& held, const std::shared_ptr<const Settings>& current) {
  if (held != current) [[unlikely]]
    held = current;
}

}  // namespace tensim
