#include "models/riscv/extensions/vector_access.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "models/common/fault.hpp"

namespace tensim::riscv {
namespace {

using Mode = VectorAccess::Mode;

constexpr unsigned kLoadOpcode = 0x07;
constexpr unsigned kStoreOpcode = 0x27;

std::optional<Mode> mode_of(InstructionWord word) {
  switch (word.field(26, 3)) {  // The mew and mop fields.
    case 0: break;
    case 1: return Mode::unordered_index;
    case 2: return Mode::strided;
    case 3: return Mode::ordered_index;
    default: return std::nullopt;
  }
  switch (word.rs2()) {
    case 0x00: return Mode::unit_stride;
    case 0x08: return Mode::whole_registers;
    case 0x0b: return Mode::mask;
    case 0x10: return Mode::fault_only_first;
    default: return std::nullopt;
  }
}

bool exists(const VectorAccess& access) {
  const auto& [word, is_store, mode, width, count] = access;
  switch (mode) {
    case Mode::fault_only_first: return !is_store;
    case Mode::mask: return !word.masked() && width == 8 && count == 1;
    case Mode::whole_registers:
      return !word.masked() && std::has_single_bit(count) && (!is_store || width == 8);
    default: return true;
  }
}

std::string mnemonic(const VectorAccess& access) {
  const auto& [word, is_store, mode, width, count] = access;
  const char* stem = is_store ? "vs" : "vl";
  const std::string segment = count > 1 ? fmt::format("seg{}", count) : "";
  switch (mode) {
    case Mode::unit_stride: return fmt::format("{}{}e{}.v", stem, segment, width);
    case Mode::fault_only_first: return fmt::format("vl{}e{}ff.v", segment, width);
    case Mode::strided: return fmt::format("{}s{}e{}.v", stem, segment, width);
    case Mode::unordered_index: return fmt::format("{}ux{}ei{}.v", stem, segment, width);
    case Mode::ordered_index: return fmt::format("{}ox{}ei{}.v", stem, segment, width);
    case Mode::mask: return fmt::format("{}m.v", stem);
    case Mode::whole_registers: break;
  }
  return is_store ? fmt::format("vs{}r.v", count) : fmt::format("vl{}re{}.v", count, width);
}

// Where an access's data and indices are in the registers.
struct Layout {
  RegisterGroup data;  // The first field; the others follow it.
  unsigned length;
  unsigned fields = 1;
  RegisterGroup indices{};

  RegisterGroup field(unsigned number) const {
    return {data.first + number * data.registers(), data.element_bits, data.length};
  }
};

Layout layout_of(const VectorAccess& access, const VectorState& state) {
  const InstructionWord word = access.word;
  if (access.mode == Mode::whole_registers) {
    const RegisterGroup data = RegisterGroup::whole(word.rd(), access.width, access.count);
    return {data, data.length};
  }
  const VectorType type = state.type();
  if (access.mode == Mode::mask) return {RegisterGroup::whole(word.rd(), 8, 1), (state.vl + 7) / 8};

  const unsigned data_bits = access.indexed() ? type.element_bits : access.width;
  Layout layout{RegisterGroup::checked(word.rd(), data_bits, type.max_length), state.vl,
                access.count};
  if (access.indexed())
    layout.indices = RegisterGroup::checked(word.rs2(), access.width, type.max_length);
  const unsigned registers = layout.fields * layout.data.registers();
  if (registers > kMaxGroupRegisters || word.rd() + registers > kVectorRegisters) {
    throw_undefined(
        fmt::format("no segment of {} vector registers starts at v{}", registers, word.rd()));
  }
  if (access.is_store) return layout;

  if (word.masked()) layout.data.require_disjoint(RegisterGroup::mask(0));
  if (layout.fields == 1) {
    layout.data.require_legal_overlap(layout.indices);
  } else {
    for (unsigned i = 0; i < layout.fields; ++i) layout.field(i).require_disjoint(layout.indices);
  }
  return layout;
}

}  // namespace

std::optional<VectorAccess> VectorAccess::decode(InstructionWord word) {
  // The other widths are scalar floating-point accesses and 64-bit elements.
  constexpr std::array<unsigned, 8> kWidths = {8, 0, 0, 0, 0, 16, 32, 0};
  const unsigned width = kWidths[word.funct3()];
  const bool is_store = word.opcode() == kStoreOpcode;
  const std::optional<Mode> mode = mode_of(word);
  if ((!is_store && word.opcode() != kLoadOpcode) || width == 0 || !mode) return std::nullopt;
  const VectorAccess access{word, is_store, *mode, width, word.field(29, 3) + 1};
  return exists(access) ? std::optional(access) : std::nullopt;
}

AssemblySyntax VectorAccess::syntax() const {
  const Operand stride = mode == Mode::strided ? Operand::xs2 : Operand::none;
  return {mnemonic(*this),
          {Operand::vd, Operand::vector_address, indexed() ? Operand::vs2 : stride, Operand::mask}};
}

unsigned VectorAccess::execute(VectorState& state, const IntegerRegisters& x,
                               DataPort& memory) const {
  const Layout layout = layout_of(*this, state);
  const unsigned bytes = layout.data.element_bits / 8;
  const uint32_t stride = mode == Mode::strided ? x[word.rs2()] : layout.fields * bytes;
  for (unsigned i = 0; i < layout.length; ++i) {
    if (word.masked() && !state.mask_bit(i)) continue;
    uint32_t address = x[word.rs1()] + (indexed() ? state.read(layout.indices, i) : i * stride);
    if (address % bytes != 0) {
      throw_undefined(
          fmt::format("{}-byte vector element at unaligned address {:#x}", bytes, address));
    }
    for (unsigned field = 0; field < layout.fields; ++field, address += bytes) {
      if (is_store) {
        memory.store(address, bytes, state.read(layout.field(field), i));
      } else {
        state.write(layout.field(field), i, memory.load(address, bytes));
      }
    }
  }
  const bool contiguous = mode != Mode::strided && !indexed() && layout.fields == 1;
  return contiguous ? layout.data.registers() : std::max(layout.length * layout.fields, 1U);
}

}  // namespace tensim::riscv
