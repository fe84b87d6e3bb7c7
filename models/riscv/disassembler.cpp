#include "models/riscv/disassembler.hpp"

#include <fmt/format.h>

#include "models/isa/disassembler.hpp"
#include "models/riscv/decoder.hpp"
#include "models/riscv/extensions/register_names.hpp"
#include "models/riscv/extensions/vector_unit.hpp"

namespace tensim::riscv {
namespace {

std::string_view mnemonic_of(Op op) {
  switch (op) {
#define INSTRUCTION(name, mnemonic, format, bits) \
  case Op::name:                                  \
    return mnemonic;
#include "models/riscv/instructions.def"
#undef INSTRUCTION
    default: return {};
  }
}

std::string operands_of(const Decoded& decoded, uint32_t pc) {
  const std::string_view rd = integer_register_name(decoded.rd);
  const std::string_view rs1 = integer_register_name(decoded.rs1);
  const std::string_view rs2 = integer_register_name(decoded.rs2);
  const auto immediate = static_cast<int32_t>(decoded.immediate);
  switch (decoded.format) {
    case Format::registers: return fmt::format(" {},{},{}", rd, rs1, rs2);
    case Format::immediate:
    case Format::shift: return fmt::format(" {},{},{}", rd, rs1, immediate);
    case Format::unary: return fmt::format(" {},{}", rd, rs1);
    case Format::upper: return fmt::format(" {},{:#x}", rd, decoded.immediate >> 12);
    case Format::load: return fmt::format(" {},{}({})", rd, immediate, rs1);
    case Format::store: return fmt::format(" {},{}({})", rs2, immediate, rs1);
    case Format::branch: return fmt::format(" {},{},{:#x}", rs1, rs2, pc + decoded.immediate);
    case Format::jump: return fmt::format(" {},{:#x}", rd, pc + decoded.immediate);
    case Format::atomic: return fmt::format(" {},{},({})", rd, rs2, rs1);
    case Format::csr: return fmt::format(" {},{:#x},{}", rd, decoded.word >> 20, rs1);
    case Format::csr_immediate:
      return fmt::format(" {},{:#x},{}", rd, decoded.word >> 20, immediate);
    default: return {};
  }
}

}  // namespace

std::string disassemble(uint32_t word, uint32_t pc, Generation chip) {
  const Decoded decoded = decode(word, chip);
  switch (decoded.op) {
    case Op::tensix: return isa::disassemble(decoded.immediate, chip);
    case Op::illegal: return fmt::format(".word {:#010x}", word);
    case Op::float_arithmetic:
    case Op::float_load:
    case Op::float_store: return FloatUnit::disassemble(word);
    case Op::vector_arithmetic:
    case Op::vector_memory:
    case Op::vector_configure: return VectorUnit::disassemble(word);
    default: return std::string(mnemonic_of(decoded.op)) + operands_of(decoded, pc);
  }
}

}  // namespace tensim::riscv
