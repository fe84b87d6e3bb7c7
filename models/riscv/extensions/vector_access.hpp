// Vector loads and stores.
#pragma once

#include <optional>

#include "models/riscv/extensions/assembly_syntax.hpp"
#include "models/riscv/extensions/vector_state.hpp"

namespace tensim::riscv {

struct VectorAccess {
  enum class Mode : uint8_t {
    unit_stride,
    fault_only_first,  // The same as unit stride, because the cores take no memory faults.
    whole_registers,
    mask,
    strided,
    unordered_index,
    ordered_index,
  };

  // Empty if `word` is not a vector load or store that the core implements.
  static std::optional<VectorAccess> decode(InstructionWord word);

  AssemblySyntax syntax() const;
  // Returns the number of micro-ops.
  unsigned execute(VectorState& state, const IntegerRegisters& x, DataPort& memory) const;

  bool indexed() const { return mode == Mode::unordered_index || mode == Mode::ordered_index; }

  InstructionWord word;
  bool is_store;
  Mode mode;
  unsigned width;  // In bits: of the indices if there are any, and otherwise of the data.
  unsigned count;  // Of whole registers, or else of the fields in a segment.
};

}  // namespace tensim::riscv
