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
};

// Throws InputError.
Word parse_word(const std::string& text, const Origin& origin);

std::optional<CoreId> find_core(std::string_view name);

}  // namespace tensim::job
