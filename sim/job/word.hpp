// A 32-bit value in a job file. It may name a buffer or a symbol, whose place is known only later.
#pragma once

#include <cstdint>
#include <optional>

#include "models/common/types.hpp"
#include "sim/input/origin.hpp"

namespace tensim::job {

struct Word {
  enum class Kind {
    constant,
    buffer_address,
    buffer_tiles,
    buffer_x,
    buffer_y,
    buffer_pages,
    buffer_page_size,
    buffer_in_dram,
    accessor_flags,
    share_pages,
    share_start,
    tile_x,
    tile_y,
    tile_index,
    tile_count,
    symbol
  };

  Origin origin;
  Kind kind = Kind::constant;
  uint32_t number = 0;          // The constant, or what to add.
  std::string name = {};        // Of the buffer or the symbol.
  CoreId core = CoreId::brisc;  // Whose symbol it is.

  bool depends_on_tile() const;
};

// Throws InputError.
Word parse_word(const std::string& text, const Origin& origin);

std::optional<CoreId> find_core(std::string_view name);

}  // namespace tensim::job
