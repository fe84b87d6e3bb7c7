// Executes the vector instructions that vector_encodings.hpp describes.
#pragma once

#include "models/riscv/extensions/vector_encodings.hpp"

namespace tensim::riscv {

// What a vector instruction sees of the rest of the core.
struct ScalarState {
  IntegerRegisters& x;
  std::array<uint32_t, 32>& f;
  uint32_t cfg0;
};

// Returns the number of micro-ops. Changes nothing if it throws.
unsigned execute_vector_operation(const VectorEncoding& encoding, InstructionWord word,
                                  VectorState& state, const ScalarState& scalars);

}  // namespace tensim::riscv
