// An instruction as the assembler writes it, which also says which scalar registers it uses.
#pragma once

#include <array>
#include <string>

#include "models/riscv/extensions/extension_unit.hpp"
#include "models/riscv/extensions/instruction_word.hpp"

namespace tensim::riscv {

enum class Operand : uint8_t {
  none,
  xd,
  xs1,
  xs2,
  fd,
  fs1,
  fs2,
  fs3,
  vd,
  vs1,
  vs2,
  load_address,    // offset(rs1)
  store_address,   // offset(rs1)
  vector_address,  // (rs1)
  rounding_mode,
  simm5,
  uimm5,
  vtype,
  v0,
  mask,  // v0.t, if the instruction is masked
};

using OperandList = std::array<Operand, 5>;

struct AssemblySyntax {
  std::string mnemonic;
  OperandList operands;

  std::string text(InstructionWord word) const;
  ExtensionOperands scalar_registers(InstructionWord word) const;
};

}  // namespace tensim::riscv
