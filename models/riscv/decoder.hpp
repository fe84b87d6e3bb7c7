#pragma once

#include <cstdint>

#include "models/isa/generation.hpp"

namespace tensim::riscv {

enum class Op : uint8_t {
  tensix,  // An inline Tensix word.
  illegal,
  float_arithmetic,
  float_load,
  float_store,
  vector_arithmetic,
  vector_memory,
  vector_configure,
#define INSTRUCTION(name, mnemonic, format, bits) name,
#include "models/riscv/instructions.def"
#undef INSTRUCTION
};

enum class Format : uint8_t {
  other,  // Not in instructions.def.
  registers,
  immediate,
  shift,
  unary,
  upper,
  load,
  store,
  branch,
  jump,
  atomic,
  csr,
  csr_immediate,
  fence,
  plain,
};

// The common integer instructions, by how the core executes them.
enum class Kind : uint8_t {
  other,
  arithmetic,
  multiply_divide,
  upper_pc,
  branch,
  jump,
  jump_register,
  load,
  store
};

// Registers 32 to 63 are f0 to f31. One that an instruction does not use is x0. The default is the
// decoding of the word 0.
struct Decoded {
  uint32_t word = 0;
  uint32_t immediate = 0;
  Op op = Op::tensix;
  Format format = Format::other;
  uint8_t rd = 0;
  uint8_t rs1 = 0;
  uint8_t rs2 = 0;
  uint8_t rs3 = 0;
  Kind kind = Kind::other;
  uint8_t padding = 0;  // Else it is copied by overlapping moves, which stall the host.

  // Of a scalar load or store.
  unsigned access_bytes() const { return 1U << (word >> 12 & 3); }
};

Decoded decode(uint32_t word, Generation chip);

}  // namespace tensim::riscv
