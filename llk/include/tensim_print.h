// What a kernel's prints tell the simulator. The host includes this too.
//
// Each item of a print compiles to a comment in the assembly, which names the registers, constants
// or memory that hold its operands. tensim turns the comments into a section of the ELF that is not
// loaded, and reads the operands as the core passes the place.
#pragma once

#define TENSIM_PRINT_COMMENT "#tensim-print"

namespace tensim::print {

enum class Item {
  // One operand, or two for eight bytes.
  signed_integer,
  unsigned_integer,
  character,
  boolean,
  real,
  bfloat16,
  pointer,
  text,
  // These apply to what follows.
  base,
  width,
  precision,
  fixed,
  format,  // Its text, and the number of the items that are its arguments.
  // The six numbers of a SliceRange, and then:
  dest_slice,  // tile
  l1_slice,    // tile, address of tile 0, bytes per tile, format, ends rows, is untilized
};

}  // namespace tensim::print
