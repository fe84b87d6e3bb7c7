// What a Monitor publishes. docs/benches.md says when. Later versions may add members at the end.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace tensim::bench {

// On the grid, in NoC 0 coordinates.
struct Place {
  unsigned x = 0;
  unsigned y = 0;
  bool operator==(const Place&) const = default;
};

enum class Core { brisc, trisc0, trisc1, trisc2, ncrisc };
// `other` is any other unit, a core, or the bench itself.
enum class Unit { unpacker0, unpacker1, matrix, vector, packer, other };
enum class Src { a, b };

// The codes of the configuration's format fields.
enum class Format : uint32_t {
  fp32 = 0,
  fp16 = 1,
  bfp8a = 2,
  bfp4a = 3,
  tf32 = 4,
  bf16 = 5,
  bfp8 = 6,
  bfp4 = 7,
  int32 = 8,
  int16 = 9,
  fp8 = 10,
  bfp2a = 11,
  int8 = 14,
  bfp2 = 15,
};

// Of DEST: the bits as stored, 16 or 32 to a datum. Of SrcA or SrcB: 19 bits, where a float has
// them; a 5-bit exponent keeps its own bias.
using Row = std::array<uint32_t, 16>;
using Lanes = std::array<uint32_t, 32>;

// DEST keeps a float's mantissa above its exponent. These convert the usual bits of a BF16, FP16 or
// FP32 value, and throw std::invalid_argument for any other format.
uint32_t to_dest(Format format, uint32_t bits);
uint32_t from_dest(Format format, uint32_t stored);

struct Transaction {
  uint64_t cycle = 0;  // Counted from 0, at the first clock edge out of reset.
  Place place = {};
  Unit unit = Unit::other;
  uint32_t instruction = 0;  // The Tensix word behind it, or 0.
  unsigned thread = 0;
  uint32_t pc = 0;  // Where a core pushed that instruction, or made the access.
};

struct InstructionTransaction : Transaction {
  enum Kind { issued, completed };
  Kind kind = issued;
};

// Of one row.
struct DestTransaction : Transaction {
  enum Kind { read, write, clear };
  Kind kind = read;
  unsigned row = 0;  // As instructions number it; the lowest, where two numbers name one row.
  bool wide = false;
  bool remap = false;
  bool swizzle = false;
  unsigned storage_row = 0;  // A wide row has its low halves eight rows further on.
  bool valid = false;
  Row datums = {};
};

struct L1Transaction : Transaction {
  enum Kind { read, write };
  Kind kind = read;
  uint32_t address = 0;
  std::vector<uint8_t> bytes = {};  // After an accumulating write, the sums.
};

struct SrcTransaction : Transaction {
  enum Kind { filled, handed_over, read, released };
  Kind kind = filled;
  Src src = Src::a;
  unsigned bank = 0;
  std::array<Row, 64> rows = {};  // The whole bank.
};

// An LReg has changed. It names no instruction.
struct LRegTransaction : Transaction {
  unsigned index = 0;
  Lanes lanes = {};
};

}  // namespace tensim::bench
