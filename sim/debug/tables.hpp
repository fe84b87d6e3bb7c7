// DEST, SrcA, SrcB, the LRegs and data tiles as numbers. Monitor commands, dumps and prints all
// read them through this.
#pragma once

#include "sim/job/data/npy.hpp"

namespace tensim {
class Coprocessor;
}

namespace tensim::debug {

inline constexpr unsigned kRowsPerTile = 64;

struct Table {
  const job::DataFormat* format = nullptr;
  size_t columns = 0;
  std::vector<double> values = {};  // Row by row.
  std::vector<uint32_t> bits = {};  // Of each, as L1 would hold it.

  size_t rows() const { return values.size() / columns; }
  // The fewest digits that give the value back.
  std::string text_at(size_t row, size_t column, bool in_hex = false) const;
  // From rows of faces to rows of 32×32 tiles.
  Table as_tiles() const;
  std::string npy_contents(const job::Shape& shape) const;
};

// Without a `format`, these go by the configuration as it is now. They throw InputError for a
// format that the register cannot hold.

// The rows as the math thread's instructions number them. An invalid row reads as zeros.
Table read_dest(const Coprocessor& tensix, const job::DataFormat* format = nullptr);
// `src` is 0 for SrcA and 1 for SrcB.
Table read_src(const Coprocessor& tensix, unsigned src, unsigned bank,
               const job::DataFormat* format = nullptr);
// They have no format of their own. The default is float32, and int32 is two's complement.
Table read_lregs(const Coprocessor& tensix, const job::DataFormat* format = nullptr);

Table table_of(const job::DataFormat& format, std::span<const uint8_t> bytes, size_t columns);
// For a value of the device library's DataFormat. Null if it means nothing.
const job::DataFormat* format_of_code(uint32_t code);

}  // namespace tensim::debug
