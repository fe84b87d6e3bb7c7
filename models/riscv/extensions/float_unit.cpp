#include "models/riscv/extensions/float_unit.hpp"

#include <fmt/core.h>

#include <variant>

#include "models/common/fault.hpp"
#include "models/riscv/extensions/assembly_syntax.hpp"
#include "models/riscv/extensions/float_format.hpp"

namespace tensim::riscv {
namespace {

using Kind = ExtensionOperands::Kind;
using enum Operand;

// Instructions that move or convert a value rather than compute one.
enum class Transfer : uint8_t {
  load,
  store,
  to_signed,
  to_unsigned,
  from_signed,
  from_unsigned,
  from_half,
  from_single,
  move_to_integer,
  move_from_integer
};
using Operation = std::variant<FloatOperation, Transfer>;

struct Encoding {
  const char* single_name;
  const char* half_name;  // Null if the instruction is not one of a pair that differs in bit 26.
  uint32_t match;         // The word with its operands and, for a pair, bit 26 clear.
  OperandList operands;
  Operation operation;
};

constexpr uint32_t kHalfBit = 1U << 26;
constexpr Operand rm = rounding_mode;

constexpr uint32_t op_fp(uint32_t funct5, uint32_t funct3 = 0, uint32_t rs2 = 0) {
  return funct5 << 27 | rs2 << 20 | funct3 << 12 | 0x53;
}

constexpr Encoding kEncodings[] = {
    {"fmadd.s", "fmadd.h", 0x43, {fd, fs1, fs2, fs3, rm}, FloatOperation::madd},
    {"fmsub.s", "fmsub.h", 0x47, {fd, fs1, fs2, fs3, rm}, FloatOperation::msub},
    {"fnmsub.s", "fnmsub.h", 0x4b, {fd, fs1, fs2, fs3, rm}, FloatOperation::nmsub},
    {"fnmadd.s", "fnmadd.h", 0x4f, {fd, fs1, fs2, fs3, rm}, FloatOperation::nmadd},
    {"fadd.s", "fadd.h", op_fp(0x00), {fd, fs1, fs2, rm}, FloatOperation::add},
    {"fsub.s", "fsub.h", op_fp(0x01), {fd, fs1, fs2, rm}, FloatOperation::sub},
    {"fmul.s", "fmul.h", op_fp(0x02), {fd, fs1, fs2, rm}, FloatOperation::mul},
    {"fsgnj.s", "fsgnj.h", op_fp(0x04, 0), {fd, fs1, fs2}, FloatOperation::sgnj},
    {"fsgnjn.s", "fsgnjn.h", op_fp(0x04, 1), {fd, fs1, fs2}, FloatOperation::sgnjn},
    {"fsgnjx.s", "fsgnjx.h", op_fp(0x04, 2), {fd, fs1, fs2}, FloatOperation::sgnjx},
    {"fmin.s", "fmin.h", op_fp(0x05, 0), {fd, fs1, fs2}, FloatOperation::min},
    {"fmax.s", "fmax.h", op_fp(0x05, 1), {fd, fs1, fs2}, FloatOperation::max},
    {"fcvt.s.h", nullptr, op_fp(0x08, 0, 2), {fd, fs1, rm}, Transfer::from_half},
    {"fcvt.h.s", nullptr, op_fp(0x08) | kHalfBit, {fd, fs1, rm}, Transfer::from_single},
    {"fle.s", "fle.h", op_fp(0x14, 0), {xd, fs1, fs2}, FloatOperation::le},
    {"flt.s", "flt.h", op_fp(0x14, 1), {xd, fs1, fs2}, FloatOperation::lt},
    {"feq.s", "feq.h", op_fp(0x14, 2), {xd, fs1, fs2}, FloatOperation::eq},
    {"fcvt.w.s", "fcvt.w.h", op_fp(0x18, 0, 0), {xd, fs1, rm}, Transfer::to_signed},
    {"fcvt.wu.s", "fcvt.wu.h", op_fp(0x18, 0, 1), {xd, fs1, rm}, Transfer::to_unsigned},
    {"fcvt.s.w", "fcvt.h.w", op_fp(0x1a, 0, 0), {fd, xs1, rm}, Transfer::from_signed},
    {"fcvt.s.wu", "fcvt.h.wu", op_fp(0x1a, 0, 1), {fd, xs1, rm}, Transfer::from_unsigned},
    {"fmv.x.w", "fmv.x.h", op_fp(0x1c, 0), {xd, fs1}, Transfer::move_to_integer},
    {"fclass.s", "fclass.h", op_fp(0x1c, 1), {xd, fs1}, FloatOperation::classify},
    {"fmv.w.x", "fmv.h.x", op_fp(0x1e), {fd, xs1}, Transfer::move_from_integer},
    {"flh", nullptr, 0x1007, {fd, load_address}, Transfer::load},
    {"flw", nullptr, 0x2007, {fd, load_address}, Transfer::load},
    {"fsh", nullptr, 0x1027, {fs2, store_address}, Transfer::store},
    {"fsw", nullptr, 0x2027, {fs2, store_address}, Transfer::store},
};

constexpr uint32_t operand_bits(Operand operand) {
  switch (operand) {
    case xd:
    case fd: return 0x1fU << 7;
    case xs1:
    case fs1: return 0x1fU << 15;
    case fs2: return 0x1fU << 20;
    case fs3: return 0x1fU << 27;
    case rounding_mode: return 7U << 12;
    case load_address: return 0xffff'8000;
    case store_address: return 0xfe0f'8f80;
    default: return 0;
  }
}

// For each encoding, the bits that must equal its `match`.
constexpr auto kFixedBits = [] {
  std::array<uint32_t, std::size(kEncodings)> masks{};
  for (size_t i = 0; i < masks.size(); ++i) {
    masks[i] = kEncodings[i].half_name ? ~kHalfBit : ~0U;
    for (const Operand operand : kEncodings[i].operands) masks[i] &= ~operand_bits(operand);
  }
  return masks;
}();

const Encoding* find_encoding(InstructionWord word) {
  const bool reserved_rounding = word.funct3() == 5 || word.funct3() == 6;
  if (reserved_rounding) return nullptr;
  for (size_t i = 0; i < kFixedBits.size(); ++i) {
    if ((word.bits & kFixedBits[i]) == kEncodings[i].match) return &kEncodings[i];
  }
  return nullptr;
}

const Encoding& encoding_of(InstructionWord word) {
  const Encoding* encoding = find_encoding(word);
  if (!encoding)
    throw_undefined(fmt::format("{:#010x} is no floating-point instruction", word.bits));
  return *encoding;
}

AssemblySyntax syntax_of(const Encoding& encoding, uint32_t word) {
  const bool half = encoding.half_name && (word & kHalfBit);
  return {half ? encoding.half_name : encoding.single_name, encoding.operands};
}

uint32_t transfer(Transfer kind, const FloatFormat& format, uint32_t raw, uint32_t integer,
                  uint32_t cfg0) {
  const uint32_t a = format.unbox(raw);
  const auto convert_from = [&](unsigned width) {
    const FloatFormat source = FloatFormat::of_width(width, cfg0);
    return format.encode(source.value(source.unbox(raw)));
  };
  switch (kind) {
    // The instruction's rounding mode is ignored, so even a C cast rounds to nearest.
    case Transfer::to_signed: return to_integer(format.value(a), 32, true, format.rounding);
    case Transfer::to_unsigned: return to_integer(format.value(a), 32, false, format.rounding);
    case Transfer::from_signed: return format.encode(static_cast<int32_t>(integer));
    case Transfer::from_unsigned: return format.encode(integer);
    case Transfer::from_half: return convert_from(16);
    case Transfer::from_single: return convert_from(32);
    case Transfer::move_to_integer: return InstructionWord{raw}.signed_field(0, format.width());
    case Transfer::move_from_integer: return integer;
    case Transfer::load:
    case Transfer::store: break;
  }
  throw std::logic_error("floating-point loads and stores are the core's to execute");
}

}  // namespace

std::optional<ExtensionOperands> FloatUnit::decode(uint32_t word) {
  const Encoding* encoding = find_encoding({word});
  if (!encoding) return std::nullopt;
  ExtensionOperands operands = syntax_of(*encoding, word).scalar_registers({word});
  if (encoding->operation == Operation{Transfer::load}) operands.kind = Kind::load;
  if (encoding->operation == Operation{Transfer::store}) operands.kind = Kind::store;
  return operands;
}

std::string FloatUnit::disassemble(uint32_t word) {
  return syntax_of(encoding_of({word}), word).text({word});
}

void FloatUnit::execute(uint32_t word, IntegerRegisters& x, uint32_t cfg0) {
  const InstructionWord fields{word};
  const Encoding& encoding = encoding_of(fields);
  const FloatFormat format = FloatFormat::of_width(word & kHalfBit ? 16 : 32, cfg0);
  const auto source = [&](unsigned number) { return format.unbox(f[number]); };
  const auto* operation = std::get_if<FloatOperation>(&encoding.operation);
  const uint32_t result = operation ? format.compute(*operation, source(fields.rs1()),
                                                     source(fields.rs2()), source(fields.rs3()))
                                    : transfer(std::get<Transfer>(encoding.operation), format,
                                               f[fields.rs1()], x[fields.rs1()], cfg0);
  if (encoding.operands[0] == xd) {
    x[fields.rd()] = result;
  } else {
    f[fields.rd()] = format.box(result);
  }
}

}  // namespace tensim::riscv
