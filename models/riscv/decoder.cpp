#include "models/riscv/decoder.hpp"

#include "models/common/bits.hpp"
#include "models/isa/instructions.hpp"
#include "models/riscv/core_traits.hpp"
#include "models/riscv/extensions/vector_unit.hpp"
#include "models/riscv/instruction_kind.hpp"

namespace tensim::riscv {
namespace {

struct Encoding {
  Op op;
  Format format;
  uint32_t fixed_bits;
};

constexpr Encoding kEncodings[] = {
#define INSTRUCTION(name, mnemonic, format, bits) {Op::name, Format::format, bits},
#include "models/riscv/instructions.def"
#undef INSTRUCTION
};

constexpr uint32_t fixed_mask(Format format) {
  switch (format) {
    case Format::upper:
    case Format::jump: return 0x0000007F;
    case Format::registers:
    case Format::shift: return 0xFE00707F;
    case Format::unary: return 0xFFF0707F;
    case Format::atomic: return 0xF800707F;
    case Format::plain: return 0xFFFFFFFF;
    default: return 0x0000707F;
  }
}

// No encoding before this one can match a word with this major opcode and funct3.
size_t first_candidate(uint32_t word) {
  static constexpr auto kFirst = [] {
    std::array<uint8_t, 256> first{};
    for (uint32_t key = 0; key < first.size(); ++key) {
      const uint32_t key_bits = key % 32 << 2 | key / 32 << 12 | 3;
      const auto rules_out = [=](const Encoding& encoding) {
        return ((key_bits ^ encoding.fixed_bits) & fixed_mask(encoding.format) & 0x707F) != 0;
      };
      while (first[key] < std::size(kEncodings) && rules_out(kEncodings[first[key]])) ++first[key];
    }
    return first;
  }();
  return kFirst[bits(word, 2, 5) | bits(word, 12, 3) << 5];
}

uint32_t immediate_of(uint32_t word, Format format) {
  switch (format) {
    case Format::immediate:
    case Format::load: return sign_extend(word >> 20, 12);
    case Format::shift: return bits(word, 20, 5);
    case Format::upper: return word & 0xFFFFF000;
    case Format::store: return sign_extend(word >> 25 << 5 | bits(word, 7, 5), 12);
    case Format::branch:
      return sign_extend(word >> 31 << 12 | bits(word, 7, 1) << 11 | bits(word, 25, 6) << 5 |
                             bits(word, 8, 4) << 1,
                         13);
    case Format::jump:
      return sign_extend(word >> 31 << 20 | bits(word, 12, 8) << 12 | bits(word, 20, 1) << 11 |
                             bits(word, 21, 10) << 1,
                         21);
    case Format::csr_immediate: return bits(word, 15, 5);
    default: return 0;
  }
}

Decoded decode_integer(uint32_t word, const Encoding& encoding) {
  using enum Format;
  const Format format = encoding.format;
  const auto is_any = [format](auto... formats) { return ((format == formats) || ...); };
  Decoded decoded{word, immediate_of(word, format), encoding.op, format};
  if (!is_any(store, branch, fence, plain)) decoded.rd = bits(word, 7, 5);
  if (!is_any(upper, jump, csr_immediate, fence, plain)) decoded.rs1 = bits(word, 15, 5);
  if (is_any(registers, store, branch, atomic)) decoded.rs2 = bits(word, 20, 5);
  decoded.kind = kind_of(encoding.op, format);
  return decoded;
}

Decoded with_operands(Decoded decoded, const ExtensionOperands& operands) {
  decoded.rd = operands.destination;
  decoded.rs1 = operands.sources[0];
  decoded.rs2 = operands.sources[1];
  decoded.rs3 = operands.sources[2];
  return decoded;
}

}  // namespace

Decoded decode(uint32_t word, Generation chip) {
  using Use = ExtensionOperands::Kind;
  if (isa::is_inline_word(word)) return {word, isa::from_inline_word(word), Op::tensix};
  const bool has_extensions = core_traits_of(chip).has_extensions;
  for (const Encoding& encoding : std::span(kEncodings).subspan(first_candidate(word))) {
    if ((word & fixed_mask(encoding.format)) == encoding.fixed_bits &&
        (has_extensions || encoding.op <= Op::ebreak))
      return decode_integer(word, encoding);
  }
  if (!has_extensions) return {word, 0, Op::illegal};
  if (const std::optional<ExtensionOperands> operands = FloatUnit::decode(word)) {
    switch (operands->kind) {
      case Use::load:
        return with_operands({word, immediate_of(word, Format::load), Op::float_load}, *operands);
      case Use::store:
        return with_operands({word, immediate_of(word, Format::store), Op::float_store}, *operands);
      default: return with_operands({word, 0, Op::float_arithmetic}, *operands);
    }
  }
  if (const std::optional<ExtensionOperands> operands = VectorUnit::decode(word)) {
    const Op op = operands->kind == Use::arithmetic  ? Op::vector_arithmetic
                  : operands->kind == Use::configure ? Op::vector_configure
                                                     : Op::vector_memory;
    return with_operands({word, 0, op}, *operands);
  }
  return {word, 0, Op::illegal};
}

}  // namespace tensim::riscv
