#include "models/riscv/extensions/vector_unit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/common/fault.hpp"
#include "models/riscv/extensions/vector_access.hpp"
#include "models/riscv/extensions/vector_execution.hpp"

namespace tensim::riscv {
namespace {

using Kind = ExtensionOperands::Kind;

// vsetvli, vsetivli and vsetvl.
struct Configuration {
  const char* name;
  unsigned prefix;  // The word's top bits.
  unsigned prefix_bits;
  Operand length;
  Operand type;
};

constexpr Configuration kConfigurations[] = {
    {"vsetvli", 0b0, 1, Operand::xs1, Operand::vtype},
    {"vsetivli", 0b11, 2, Operand::uimm5, Operand::vtype},
    {"vsetvl", 0b1000000, 7, Operand::xs1, Operand::xs2},
};

const Configuration* find_configuration(InstructionWord word) {
  const auto form = static_cast<VectorForm>(word.funct3());
  if (word.opcode() != kVectorOpcode || form != VectorForm::configure) return nullptr;
  for (const Configuration& candidate : kConfigurations) {
    if (word.bits >> (32 - candidate.prefix_bits) == candidate.prefix) return &candidate;
  }
  return nullptr;
}

void configure(const Configuration& how, InstructionWord word, VectorState& state,
               IntegerRegisters& x) {
  const uint32_t vtype =
      how.type == Operand::xs2 ? x[word.rs2()] : word.field(20, 12 - how.prefix_bits);
  const unsigned max_length = VectorType(vtype).max_length;
  if (how.length == Operand::uimm5) {
    state.vl = std::min(word.rs1(), max_length);
  } else if (word.rs1() != 0) {
    state.vl = std::min(x[word.rs1()], max_length);
  } else if (word.rd() != 0) {
    state.vl = max_length;
  } else if (max_length != state.type().max_length) {
    throw_undefined(fmt::format("{} keeps vl but changes VLMAX", how.name));
  }
  state.vtype = vtype;
  x[word.rd()] = state.vl;
}

struct Description {
  AssemblySyntax syntax;
  Kind kind;
};

std::optional<Description> describe(InstructionWord word) {
  if (const auto* encoding = VectorEncoding::find(word))
    return {{encoding->syntax(word), Kind::arithmetic}};
  if (const auto access = VectorAccess::decode(word)) {
    return {{access->syntax(), access->is_store ? Kind::store : Kind::load}};
  }
  if (const auto* how = find_configuration(word)) {
    return {{{how->name, {Operand::xd, how->length, how->type}}, Kind::configure}};
  }
  return std::nullopt;
}

[[noreturn]] void throw_unknown(uint32_t word) {
  throw_undefined(fmt::format("{:#010x} is no vector instruction", word));
}

struct Csr {
  uint32_t number;
  uint32_t VectorState::*value;
  uint32_t writable_bits;
};

// There is no vcsr, and the last three are writable although the standard has them read-only.
constexpr Csr kCsrs[] = {
    {0x008, &VectorState::vstart, 0},       {0x009, &VectorState::vxsat, 1},
    {0x00a, &VectorState::vxrm, 3},         {0xc20, &VectorState::vl, ~0U},
    {0xc21, &VectorState::vtype, ~0U >> 1}, {0xc22, &VectorState::vlenb, ~0U},
};

const Csr* find_csr(uint32_t number) {
  for (const Csr& csr : kCsrs) {
    if (csr.number == number) return &csr;
  }
  return nullptr;
}

}  // namespace

std::optional<ExtensionOperands> VectorUnit::decode(uint32_t word) {
  const std::optional<Description> description = describe({word});
  if (!description) return std::nullopt;
  ExtensionOperands operands = description->syntax.scalar_registers({word});
  operands.kind = description->kind;
  return operands;
}

std::string VectorUnit::disassemble(uint32_t word) {
  const std::optional<Description> description = describe({word});
  if (!description) throw_unknown(word);
  return description->syntax.text({word});
}

unsigned VectorUnit::execute(uint32_t word, IntegerRegisters& x, FloatUnit& scalar_float,
                             uint32_t cfg0, DataPort& memory) {
  if (const auto* encoding = VectorEncoding::find({word})) {
    return execute_vector_operation(*encoding, {word}, state_, {x, scalar_float.f, cfg0});
  }
  if (const auto access = VectorAccess::decode({word})) return access->execute(state_, x, memory);
  const Configuration* how = find_configuration({word});
  if (!how) throw_unknown(word);
  configure(*how, {word}, state_, x);
  return 1;
}

std::optional<uint32_t> VectorUnit::read_csr(uint32_t number) const {
  const Csr* csr = find_csr(number);
  return csr ? std::optional(state_.*csr->value) : std::nullopt;
}

bool VectorUnit::write_csr(uint32_t number, uint32_t value) {
  const Csr* csr = find_csr(number);
  if (csr) state_.*csr->value = value & csr->writable_bits;
  return csr != nullptr;
}

}  // namespace tensim::riscv
