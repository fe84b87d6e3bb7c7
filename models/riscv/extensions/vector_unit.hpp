// The part of the V extension, version 1.0, that Blackhole's TRISC2 implements.
#pragma once

#include <optional>
#include <string>

#include "models/riscv/extensions/extension_unit.hpp"
#include "models/riscv/extensions/float_unit.hpp"
#include "models/riscv/extensions/vector_state.hpp"

namespace tensim::riscv {

class VectorUnit {
 public:
  // Empty for a word that the core does not implement, such as a division or a 64-bit load.
  static std::optional<ExtensionOperands> decode(uint32_t word);
  static std::string disassemble(uint32_t word);

  // Returns the number of micro-ops, at least one. May write x[0].
  unsigned execute(uint32_t word, IntegerRegisters& x, FloatUnit& scalar_float, uint32_t cfg0,
                   DataPort& memory);

  // Empty, or false, if `number` is not a vector CSR.
  std::optional<uint32_t> read_csr(uint32_t number) const;
  bool write_csr(uint32_t number, uint32_t value);

 private:
  VectorState state_;
};

}  // namespace tensim::riscv
