#pragma once

#include <vector>

#include "models/memory/l1_memory.hpp"
#include "models/tensix/execution_unit.hpp"
#include "models/tensix/pack/pack_context.hpp"

namespace tensim {

// The packer's last stage: it lays rows end to end, and writes L1 in whole 16-byte lines.
class TileWriter {
 public:
  void start(const PackOutputAddresses& addresses);
  // In a block format, each call makes one block.
  void append(PackRow row, unsigned count, const PackConversion& conversion);
  // Adds the zeros that Blackhole's late conversion makes past the end of a partial tile.
  void complete_batch(FormatCode late_from, FormatCode format);
  // Fills the last lines with zeros.
  void finish();
  // Of the tile so far, with the room for its exponents.
  uint32_t lines_written() const { return (data_.address - first_address_) / kLineBytes; }
  // Writes, or adds to L1, every line that is complete.
  void write_lines(L1If& l1, FormatCode format, bool accumulate, const Instruction& instruction,
                   NodeObserver* observer);

 private:
  struct Stream {
    uint64_t address = 0;
    std::vector<uint8_t> bytes;
  };

  Stream exponents_;
  Stream data_;
  uint64_t first_address_ = 0;
  uint32_t datums_ = 0;
  Noise noise_;
};

}  // namespace tensim
