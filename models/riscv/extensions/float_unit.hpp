// The parts of the F and Zfh extensions that Blackhole's RISC-V cores implement.
#pragma once

#include <optional>
#include <string>

#include "models/riscv/extensions/extension_unit.hpp"

namespace tensim::riscv {

class FloatUnit {
 public:
  // Empty for a word that the cores do not implement, such as a division or square root.
  static std::optional<ExtensionOperands> decode(uint32_t word);
  static std::string disassemble(uint32_t word);

  // Not for loads and stores, which the core does on `f`. May write x[0].
  void execute(uint32_t word, IntegerRegisters& x, uint32_t cfg0);

  std::array<uint32_t, 32> f{};
  // Only storage: the cores ignore its rounding mode, and exception flags are not modelled.
  uint32_t fcsr = 0;
};

}  // namespace tensim::riscv
