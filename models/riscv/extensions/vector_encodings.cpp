#include "models/riscv/extensions/vector_encodings.hpp"

#include <fmt/core.h>

#include <vector>

namespace tensim::riscv {
namespace {

using Place = OperandRole::Place;
using Number = OperandRole::Number;
using Float = FloatOperation;
using enum IntegerOperation;
using enum CrossOperation;
using enum VectorEncoding::Trait;

constexpr unsigned bit(VectorForm form) { return 1U << static_cast<unsigned>(form); }
constexpr unsigned ivv = bit(VectorForm::ivv), ivx = bit(VectorForm::ivx),
                   ivi = bit(VectorForm::ivi);
constexpr unsigned mvv = bit(VectorForm::mvv), mvx = bit(VectorForm::mvx);
constexpr unsigned fvv = bit(VectorForm::fvv), fvf = bit(VectorForm::fvf);

// Groups of unsigned, signed and floating-point elements: SEW bits wide, or twice that.
constexpr OperandRole u{Place::group, Number::unsigned_integer}, u2{Place::group, u.number, 1};
constexpr OperandRole s{Place::group, Number::signed_integer}, s2{Place::group, s.number, 1};
constexpr OperandRole f{Place::group, Number::floating}, f2{Place::group, f.number, 1};
constexpr OperandRole n{Place::group, Number::index}, n16{Place::group16, Number::index};
constexpr OperandRole m{Place::mask}, whole{Place::whole}, absent{};

constexpr OperandRole first(OperandRole role) {
  return {Place::first, role.number, role.log2_scale};
}
constexpr OperandRole scalar(OperandRole role) { return {Place::scalar, role.number}; }
constexpr OperandRole half(OperandRole role) { return {role.place, role.number, -1}; }
constexpr OperandRole quarter(OperandRole role) { return {role.place, role.number, -2}; }
constexpr VectorEncoding::Roles reduce(OperandRole total, OperandRole elements) {
  return {first(total), elements, first(total)};
}

// In the order of the specification's chapters. Division, square root and the reciprocal estimates
// are missing from the hardware. The cycles for each element are from rvv-bench's Tensix T2 page.
constexpr VectorEncoding kVectorEncodings[] = {
    // Integer arithmetic
    {"vadd.v{}", 0x00, ivv | ivx | ivi, {u, u, u}, add},
    {"vsub.v{}", 0x02, ivv | ivx, {u, u, u}, subtract},
    {"vrsub.v{}", 0x03, ivx | ivi, {u, u, u}, subtract, kReversed},
    {"vwaddu.v{}", 0x30, mvv | mvx, {u2, u, u}, add},
    {"vwadd.v{}", 0x31, mvv | mvx, {s2, s, s}, add},
    {"vwsubu.v{}", 0x32, mvv | mvx, {u2, u, u}, subtract},
    {"vwsub.v{}", 0x33, mvv | mvx, {s2, s, s}, subtract},
    {"vwaddu.w{}", 0x34, mvv | mvx, {u2, u2, u}, add},
    {"vwadd.w{}", 0x35, mvv | mvx, {s2, s2, s}, add},
    {"vwsubu.w{}", 0x36, mvv | mvx, {u2, u2, u}, subtract},
    {"vwsub.w{}", 0x37, mvv | mvx, {s2, s2, s}, subtract},
    {"vzext.vf4", 0x12, mvv, {u, quarter(u), absent}, first_source, kTwoCyclesEach, 4},
    {"vsext.vf4", 0x12, mvv, {s, quarter(s), absent}, first_source, kTwoCyclesEach, 5},
    {"vzext.vf2", 0x12, mvv, {u, half(u), absent}, first_source, kTwoCyclesEach, 6},
    {"vsext.vf2", 0x12, mvv, {s, half(s), absent}, first_source, kTwoCyclesEach, 7},
    {"vadc.v{}m", 0x10, ivv | ivx | ivi, {u, u, u}, add, kReadsV0},
    {"vmadc.v{}m", 0x11, ivv | ivx | ivi, {m, u, u}, carry_out, kReadsV0},
    {"vmadc.v{}", 0x11, ivv | ivx | ivi, {m, u, u}, carry_out, kUnmasked},
    {"vsbc.v{}m", 0x12, ivv | ivx, {u, u, u}, subtract, kReadsV0},
    {"vmsbc.v{}m", 0x13, ivv | ivx, {m, u, u}, borrow_out, kReadsV0},
    {"vmsbc.v{}", 0x13, ivv | ivx, {m, u, u}, borrow_out, kUnmasked},
    {"vand.v{}", 0x09, ivv | ivx | ivi, {u, u, u}, bit_and},
    {"vor.v{}", 0x0a, ivv | ivx | ivi, {u, u, u}, bit_or},
    {"vxor.v{}", 0x0b, ivv | ivx | ivi, {u, u, u}, bit_xor},
    {"vsll.v{}", 0x25, ivv | ivx | ivi, {u, u, n}, shift_left},
    {"vsrl.v{}", 0x28, ivv | ivx | ivi, {u, u, n}, shift_right},
    {"vsra.v{}", 0x29, ivv | ivx | ivi, {s, s, n}, shift_right},
    {"vnsrl.w{}", 0x2c, ivv | ivx | ivi, {u, u2, n}, shift_right},
    {"vnsra.w{}", 0x2d, ivv | ivx | ivi, {s, s2, n}, shift_right},
    {"vmseq.v{}", 0x18, ivv | ivx | ivi, {m, u, u}, equal},
    {"vmsne.v{}", 0x19, ivv | ivx | ivi, {m, u, u}, not_equal},
    {"vmsltu.v{}", 0x1a, ivv | ivx, {m, u, u}, less},
    {"vmslt.v{}", 0x1b, ivv | ivx, {m, s, s}, less},
    {"vmsleu.v{}", 0x1c, ivv | ivx | ivi, {m, u, u}, less_or_equal},
    {"vmsle.v{}", 0x1d, ivv | ivx | ivi, {m, s, s}, less_or_equal},
    {"vmsgtu.v{}", 0x1e, ivx | ivi, {m, u, u}, less, kReversed},
    {"vmsgt.v{}", 0x1f, ivx | ivi, {m, s, s}, less, kReversed},
    {"vminu.v{}", 0x04, ivv | ivx, {u, u, u}, minimum},
    {"vmin.v{}", 0x05, ivv | ivx, {s, s, s}, minimum},
    {"vmaxu.v{}", 0x06, ivv | ivx, {u, u, u}, maximum},
    {"vmax.v{}", 0x07, ivv | ivx, {s, s, s}, maximum},
    {"vmulhu.v{}", 0x24, mvv | mvx, {u, u, u}, product_high},
    {"vmul.v{}", 0x25, mvv | mvx, {s, s, s}, product},
    {"vmulhsu.v{}", 0x26, mvv | mvx, {s, s, u}, product_high},
    {"vmulh.v{}", 0x27, mvv | mvx, {s, s, s}, product_high},
    {"vwmulu.v{}", 0x38, mvv | mvx, {u2, u, u}, product},
    {"vwmulsu.v{}", 0x3a, mvv | mvx, {s2, s, u}, product},
    {"vwmul.v{}", 0x3b, mvv | mvx, {s2, s, s}, product},
    {"vmadd.v{}", 0x29, mvv | mvx, {s, s, s}, add_product, kScalesVd},
    {"vnmsub.v{}", 0x2b, mvv | mvx, {s, s, s}, subtract_product, kScalesVd},
    {"vmacc.v{}", 0x2d, mvv | mvx, {s, s, s}, add_product, kAccumulates},
    {"vnmsac.v{}", 0x2f, mvv | mvx, {s, s, s}, subtract_product, kAccumulates},
    {"vwmaccu.v{}", 0x3c, mvv | mvx, {u2, u, u}, add_product, kAccumulates},
    {"vwmacc.v{}", 0x3d, mvv | mvx, {s2, s, s}, add_product, kAccumulates},
    {"vwmaccus.v{}", 0x3e, mvx, {s2, s, u}, add_product, kAccumulates},
    {"vwmaccsu.v{}", 0x3f, mvv | mvx, {s2, u, s}, add_product, kAccumulates},
    {"vmerge.v{}m", 0x17, ivv | ivx | ivi, {u, u, u}, merge, kReadsV0},
    {"vmv.v.{}", 0x17, ivv | ivx | ivi, {u, absent, u}, second_source, kUnmasked},

    // Fixed point
    {"vsaddu.v{}", 0x20, ivv | ivx | ivi, {u, u, u}, saturating_add},
    {"vsadd.v{}", 0x21, ivv | ivx | ivi, {s, s, s}, saturating_add},
    {"vssubu.v{}", 0x22, ivv | ivx, {u, u, u}, saturating_subtract},
    {"vssub.v{}", 0x23, ivv | ivx, {s, s, s}, saturating_subtract},
    {"vaaddu.v{}", 0x08, mvv | mvx, {u, u, u}, averaging_add},
    {"vaadd.v{}", 0x09, mvv | mvx, {s, s, s}, averaging_add},
    {"vasubu.v{}", 0x0a, mvv | mvx, {u, u, u}, averaging_subtract},
    {"vasub.v{}", 0x0b, mvv | mvx, {s, s, s}, averaging_subtract},
    {"vsmul.v{}", 0x27, ivv | ivx, {s, s, s}, fractional_product},
    {"vssrl.v{}", 0x2a, ivv | ivx | ivi, {u, u, n}, scaling_shift},
    {"vssra.v{}", 0x2b, ivv | ivx | ivi, {s, s, n}, scaling_shift},
    {"vnclipu.w{}", 0x2e, ivv | ivx | ivi, {u, u2, n}, scaling_shift},
    {"vnclip.w{}", 0x2f, ivv | ivx | ivi, {s, s2, n}, scaling_shift},

    // Floating point
    {"vfadd.v{}", 0x00, fvv | fvf, {f, f, f}, Float::add},
    {"vfsub.v{}", 0x02, fvv | fvf, {f, f, f}, Float::sub},
    {"vfrsub.v{}", 0x27, fvf, {f, f, f}, Float::sub, kReversed},
    {"vfwadd.v{}", 0x30, fvv | fvf, {f2, f, f}, Float::add},
    {"vfwsub.v{}", 0x32, fvv | fvf, {f2, f, f}, Float::sub},
    {"vfwadd.w{}", 0x34, fvv | fvf, {f2, f2, f}, Float::add},
    {"vfwsub.w{}", 0x36, fvv | fvf, {f2, f2, f}, Float::sub},
    {"vfmul.v{}", 0x24, fvv | fvf, {f, f, f}, Float::mul},
    {"vfwmul.v{}", 0x38, fvv | fvf, {f2, f, f}, Float::mul},
    {"vfmadd.v{}", 0x28, fvv | fvf, {f, f, f}, Float::madd, kScalesVd},
    {"vfnmadd.v{}", 0x29, fvv | fvf, {f, f, f}, Float::nmadd, kScalesVd},
    {"vfmsub.v{}", 0x2a, fvv | fvf, {f, f, f}, Float::msub, kScalesVd},
    {"vfnmsub.v{}", 0x2b, fvv | fvf, {f, f, f}, Float::nmsub, kScalesVd},
    {"vfmacc.v{}", 0x2c, fvv | fvf, {f, f, f}, Float::madd, kAccumulates},
    {"vfnmacc.v{}", 0x2d, fvv | fvf, {f, f, f}, Float::nmadd, kAccumulates},
    {"vfmsac.v{}", 0x2e, fvv | fvf, {f, f, f}, Float::msub, kAccumulates},
    {"vfnmsac.v{}", 0x2f, fvv | fvf, {f, f, f}, Float::nmsub, kAccumulates},
    {"vfwmacc.v{}", 0x3c, fvv | fvf, {f2, f, f}, Float::madd, kAccumulates},
    {"vfwnmacc.v{}", 0x3d, fvv | fvf, {f2, f, f}, Float::nmadd, kAccumulates},
    {"vfwmsac.v{}", 0x3e, fvv | fvf, {f2, f, f}, Float::msub, kAccumulates},
    {"vfwnmsac.v{}", 0x3f, fvv | fvf, {f2, f, f}, Float::nmsub, kAccumulates},
    {"vfmin.v{}", 0x04, fvv | fvf, {f, f, f}, Float::min},
    {"vfmax.v{}", 0x06, fvv | fvf, {f, f, f}, Float::max},
    {"vfsgnj.v{}", 0x08, fvv | fvf, {f, f, f}, Float::sgnj},
    {"vfsgnjn.v{}", 0x09, fvv | fvf, {f, f, f}, Float::sgnjn},
    {"vfsgnjx.v{}", 0x0a, fvv | fvf, {f, f, f}, Float::sgnjx},
    {"vmfeq.v{}", 0x18, fvv | fvf, {m, f, f}, Float::eq},
    {"vmfle.v{}", 0x19, fvv | fvf, {m, f, f}, Float::le},
    {"vmflt.v{}", 0x1b, fvv | fvf, {m, f, f}, Float::lt},
    {"vmfne.v{}", 0x1c, fvv | fvf, {m, f, f}, Float::ne},
    {"vmfgt.v{}", 0x1d, fvf, {m, f, f}, Float::lt, kReversed},
    {"vmfge.v{}", 0x1f, fvf, {m, f, f}, Float::le, kReversed},
    {"vfclass.v", 0x13, fvv, {u, f, absent}, Float::classify, 0, 16},
    {"vfmerge.v{}m", 0x17, fvf, {f, f, f}, merge, kReadsV0},
    {"vfmv.v.{}", 0x17, fvf, {f, absent, f}, second_source, kUnmasked},
    {"vfcvt.xu.f.v", 0x12, fvv, {u, f, absent}, Conversion::by_format, 0, 0},
    {"vfcvt.x.f.v", 0x12, fvv, {s, f, absent}, Conversion::by_format, 0, 1},
    {"vfcvt.f.xu.v", 0x12, fvv, {f, u, absent}, Conversion::by_format, 0, 2},
    {"vfcvt.f.x.v", 0x12, fvv, {f, s, absent}, Conversion::by_format, 0, 3},
    {"vfcvt.rtz.xu.f.v", 0x12, fvv, {u, f, absent}, Conversion::toward_zero, 0, 6},
    {"vfcvt.rtz.x.f.v", 0x12, fvv, {s, f, absent}, Conversion::toward_zero, 0, 7},
    {"vfwcvt.xu.f.v", 0x12, fvv, {u2, f, absent}, Conversion::by_format, 0, 8},
    {"vfwcvt.x.f.v", 0x12, fvv, {s2, f, absent}, Conversion::by_format, 0, 9},
    {"vfwcvt.f.xu.v", 0x12, fvv, {f2, u, absent}, Conversion::by_format, 0, 10},
    {"vfwcvt.f.x.v", 0x12, fvv, {f2, s, absent}, Conversion::by_format, 0, 11},
    {"vfwcvt.f.f.v", 0x12, fvv, {f2, f, absent}, Conversion::by_format, 0, 12},
    {"vfwcvt.rtz.xu.f.v", 0x12, fvv, {u2, f, absent}, Conversion::toward_zero, 0, 14},
    {"vfwcvt.rtz.x.f.v", 0x12, fvv, {s2, f, absent}, Conversion::toward_zero, 0, 15},
    {"vfncvt.xu.f.w", 0x12, fvv, {u, f2, absent}, Conversion::by_format, 0, 16},
    {"vfncvt.x.f.w", 0x12, fvv, {s, f2, absent}, Conversion::by_format, 0, 17},
    {"vfncvt.f.xu.w", 0x12, fvv, {f, u2, absent}, Conversion::by_format, 0, 18},
    {"vfncvt.f.x.w", 0x12, fvv, {f, s2, absent}, Conversion::by_format, 0, 19},
    {"vfncvt.f.f.w", 0x12, fvv, {f, f2, absent}, Conversion::by_format, 0, 20},
    {"vfncvt.rod.f.f.w", 0x12, fvv, {f, f2, absent}, Conversion::to_odd, 0, 21},
    {"vfncvt.rtz.xu.f.w", 0x12, fvv, {u, f2, absent}, Conversion::toward_zero, 0, 22},
    {"vfncvt.rtz.x.f.w", 0x12, fvv, {s, f2, absent}, Conversion::toward_zero, 0, 23},

    // Reductions
    {"vredsum.vs", 0x00, mvv, reduce(u, u), add, kTwoCyclesEach},
    {"vredand.vs", 0x01, mvv, reduce(u, u), bit_and, kTwoCyclesEach},
    {"vredor.vs", 0x02, mvv, reduce(u, u), bit_or, kTwoCyclesEach},
    {"vredxor.vs", 0x03, mvv, reduce(u, u), bit_xor, kTwoCyclesEach},
    {"vredminu.vs", 0x04, mvv, reduce(u, u), minimum, kTwoCyclesEach},
    {"vredmin.vs", 0x05, mvv, reduce(s, s), minimum, kOneCycleEach},
    {"vredmaxu.vs", 0x06, mvv, reduce(u, u), maximum, kTwoCyclesEach},
    {"vredmax.vs", 0x07, mvv, reduce(s, s), maximum, kOneCycleEach},
    {"vwredsumu.vs", 0x30, ivv, reduce(u2, u), add, kTwoCyclesEach},
    {"vwredsum.vs", 0x31, ivv, reduce(s2, s), add, kTwoCyclesEach},
    {"vfredusum.vs", 0x01, fvv, reduce(f, f), Float::add, kTwoCyclesEach},
    {"vfredosum.vs", 0x03, fvv, reduce(f, f), Float::add, kTwoCyclesEach},
    {"vfredmin.vs", 0x05, fvv, reduce(f, f), Float::min, kOneCycleEach},
    {"vfredmax.vs", 0x07, fvv, reduce(f, f), Float::max, kOneCycleEach},
    {"vfwredusum.vs", 0x31, fvv, reduce(f2, f), Float::add, kTwoCyclesEach},
    {"vfwredosum.vs", 0x33, fvv, reduce(f2, f), Float::add, kTwoCyclesEach},

    // Masks
    {"vmandn.mm", 0x18, mvv, {m, m, m}, and_not, kUnmasked},
    {"vmand.mm", 0x19, mvv, {m, m, m}, bit_and, kUnmasked},
    {"vmor.mm", 0x1a, mvv, {m, m, m}, bit_or, kUnmasked},
    {"vmxor.mm", 0x1b, mvv, {m, m, m}, bit_xor, kUnmasked},
    {"vmorn.mm", 0x1c, mvv, {m, m, m}, or_not, kUnmasked},
    {"vmnand.mm", 0x1d, mvv, {m, m, m}, nand, kUnmasked},
    {"vmnor.mm", 0x1e, mvv, {m, m, m}, nor, kUnmasked},
    {"vmxnor.mm", 0x1f, mvv, {m, m, m}, xnor, kUnmasked},
    {"vcpop.m", 0x10, mvv, {scalar(u), m, absent}, population_count, 0, 16},
    {"vfirst.m", 0x10, mvv, {scalar(s), m, absent}, find_first, 0, 17},
    {"vmsbf.m", 0x14, mvv, {m, m, absent}, before_first, kDisjoint, 1},
    {"vmsof.m", 0x14, mvv, {m, m, absent}, only_first, kDisjoint, 2},
    {"vmsif.m", 0x14, mvv, {m, m, absent}, including_first, kDisjoint, 3},
    {"viota.m", 0x14, mvv, {u, m, absent}, iota, kDisjoint, 16},
    {"vid.v", 0x14, mvv, {u, absent, absent}, element_index, 0, 17},

    // Permutations
    {"vmv.x.s", 0x10, mvv, {scalar(s), first(s), absent}, first_source, kUnmasked},
    {"vmv.s.x", 0x10, mvx, {first(s), absent, s}, second_source, kUnmasked},
    {"vfmv.f.s", 0x10, fvv, {scalar(f), first(f), absent}, first_source, kUnmasked},
    {"vfmv.s.f", 0x10, fvf, {first(f), absent, f}, second_source, kUnmasked},
    {"vslideup.v{}", 0x0e, ivx | ivi, {u, u, n}, slide_up, kDisjoint | kTwoCyclesEach},
    {"vslidedown.v{}", 0x0f, ivx | ivi, {u, u, n}, slide_down, kTwoCyclesEach},
    {"vslide1up.vx", 0x0e, mvx, {u, u, u}, slide_one_up, kDisjoint | kTwoCyclesEach},
    {"vslide1down.vx", 0x0f, mvx, {u, u, u}, slide_one_down, kTwoCyclesEach},
    {"vfslide1up.vf", 0x0e, fvf, {f, f, f}, slide_one_up, kDisjoint | kTwoCyclesEach},
    {"vfslide1down.vf", 0x0f, fvf, {f, f, f}, slide_one_down, kTwoCyclesEach},
    {"vrgather.v{}", 0x0c, ivv | ivx | ivi, {u, u, n}, gather, kDisjoint | kTwoCyclesEach},
    {"vrgatherei16.vv", 0x0e, ivv, {u, u, n16}, gather, kDisjoint | kTwoCyclesEach},
    {"vcompress.vm", 0x17, mvv, {u, u, m}, compress, kUnmasked | kDisjoint | kTwoCyclesEach},
    {"vmv1r.v", 0x27, ivi, {whole, whole, absent}, first_source, kUnmasked, 0},
    {"vmv2r.v", 0x27, ivi, {whole, whole, absent}, first_source, kUnmasked, 1},
    {"vmv4r.v", 0x27, ivi, {whole, whole, absent}, first_source, kUnmasked, 3},
    {"vmv8r.v", 0x27, ivi, {whole, whole, absent}, first_source, kUnmasked, 7},
};

bool matches(const VectorEncoding& encoding, InstructionWord word) {
  return (encoding.forms >> word.funct3() & 1) != 0 &&
         !encoding.has(word.masked() ? kUnmasked : kReadsV0) &&
         (encoding.roles.vs2.place != Place::none || word.rs2() == 0) &&
         (encoding.roles.vs1.place != Place::none || word.rs1() == encoding.selector);
}

}  // namespace

const VectorEncoding* VectorEncoding::find(InstructionWord word) {
  static const auto by_funct6 = [] {
    std::array<std::vector<const VectorEncoding*>, 64> lists;
    for (const VectorEncoding& encoding : kVectorEncodings)
      lists[encoding.funct6].push_back(&encoding);
    return lists;
  }();
  if (word.opcode() != kVectorOpcode) return nullptr;
  for (const VectorEncoding* encoding : by_funct6[word.funct6()]) {
    if (matches(*encoding, word)) return encoding;
  }
  return nullptr;
}

Operand VectorEncoding::vs1_operand(InstructionWord word) const {
  if (roles.vs1.place == Place::none) return Operand::none;
  switch (static_cast<VectorForm>(word.funct3())) {
    case VectorForm::ivi:
      return roles.vs1.number == Number::index ? Operand::uimm5 : Operand::simm5;
    case VectorForm::ivx:
    case VectorForm::mvx: return Operand::xs1;
    case VectorForm::fvf: return Operand::fs1;
    default: return Operand::vs1;
  }
}

AssemblySyntax VectorEncoding::syntax(InstructionWord word) const {
  constexpr std::string_view kFormLetters = "vvvixfx";
  const Operand scalar_result = roles.vd.number == Number::floating ? Operand::fd : Operand::xd;
  OperandList operands = {roles.vd.place == Place::scalar ? scalar_result : Operand::vd,
                          roles.vs2.place == Place::none ? Operand::none : Operand::vs2,
                          vs1_operand(word), has(kReadsV0) ? Operand::v0 : Operand::mask};
  if (has(kAccumulates | kScalesVd)) std::swap(operands[1], operands[2]);
  return {fmt::format(fmt::runtime(name), kFormLetters[word.funct3()]), operands};
}

}  // namespace tensim::riscv
