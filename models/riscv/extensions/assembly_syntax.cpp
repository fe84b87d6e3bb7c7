#include "models/riscv/extensions/assembly_syntax.hpp"

#include <fmt/core.h>

#include "models/riscv/extensions/register_names.hpp"

namespace tensim::riscv {
namespace {

std::string vtype_text(InstructionWord word) {
  constexpr std::array lmul_names = {"m1", "m2", "m4", "m8", "", "mf8", "mf4", "mf2"};
  const unsigned vtype = word.field(20, 10);
  const unsigned reserved_bits = word.field(28, word.field(31, 1) ? 2 : 3);
  const unsigned lmul = word.field(20, 3);
  const unsigned sew = word.field(23, 3);
  if (reserved_bits != 0 || lmul == 4 || sew > 3) {
    return std::to_string((reserved_bits << 8) | vtype);
  }
  return fmt::format("e{},{},{},{}", 8 << sew, lmul_names[lmul], word.field(26, 1) ? "ta" : "tu",
                     word.field(27, 1) ? "ma" : "mu");
}

// Empty for an operand that the assembler leaves out.
std::string operand_text(Operand operand, InstructionWord word) {
  constexpr std::array rounding_names = {"rne", "rtz", "rdn", "rup", "rmm", "", "", ""};
  const std::string_view xs1 = integer_register_name(word.rs1());
  switch (operand) {
    case Operand::none: break;
    case Operand::xd: return std::string(integer_register_name(word.rd()));
    case Operand::xs1: return std::string(xs1);
    case Operand::xs2: return std::string(integer_register_name(word.rs2()));
    case Operand::fd: return std::string(float_register_name(word.rd()));
    case Operand::fs1: return std::string(float_register_name(word.rs1()));
    case Operand::fs2: return std::string(float_register_name(word.rs2()));
    case Operand::fs3: return std::string(float_register_name(word.rs3()));
    case Operand::vd: return fmt::format("v{}", word.rd());
    case Operand::vs1: return fmt::format("v{}", word.rs1());
    case Operand::vs2: return fmt::format("v{}", word.rs2());
    case Operand::load_address: return fmt::format("{}({})", word.signed_field(20, 12), xs1);
    case Operand::store_address:
      return fmt::format("{}({})", word.signed_field(25, 7) * 32 + static_cast<int>(word.rd()),
                         xs1);
    case Operand::vector_address: return fmt::format("({})", xs1);
    case Operand::rounding_mode: return rounding_names[word.funct3()];
    case Operand::simm5: return std::to_string(word.signed_field(15, 5));
    case Operand::uimm5: return std::to_string(word.rs1());
    case Operand::vtype: return vtype_text(word);
    case Operand::v0: return "v0";
    case Operand::mask: return word.masked() ? "v0.t" : "";
  }
  return "";
}

}  // namespace

std::string AssemblySyntax::text(InstructionWord word) const {
  std::string line = mnemonic;
  char separator = ' ';
  for (const Operand operand : operands) {
    const std::string item = operand_text(operand, word);
    if (item.empty()) continue;
    line += separator + item;
    separator = ',';
  }
  return line;
}

ExtensionOperands AssemblySyntax::scalar_registers(InstructionWord word) const {
  constexpr unsigned f0 = ExtensionOperands::kFirstFloatRegister;
  ExtensionOperands result;
  for (const Operand operand : operands) {
    switch (operand) {
      case Operand::xd: result.destination = word.rd(); break;
      case Operand::fd: result.destination = f0 + word.rd(); break;
      case Operand::xs1:
      case Operand::load_address:
      case Operand::store_address:
      case Operand::vector_address: result.sources[0] = word.rs1(); break;
      case Operand::fs1: result.sources[0] = f0 + word.rs1(); break;
      case Operand::xs2: result.sources[1] = word.rs2(); break;
      case Operand::fs2: result.sources[1] = f0 + word.rs2(); break;
      case Operand::fs3: result.sources[2] = f0 + word.rs3(); break;
      default: break;
    }
  }
  return result;
}

}  // namespace tensim::riscv
