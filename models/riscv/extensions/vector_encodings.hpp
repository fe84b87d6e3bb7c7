// The vector instructions other than loads, stores and vset*: one description for the decoder,
// the disassembler and execution.
#pragma once

#include <variant>

#include "models/riscv/extensions/assembly_syntax.hpp"
#include "models/riscv/extensions/float_format.hpp"
#include "models/riscv/extensions/vector_integer.hpp"

namespace tensim::riscv {

// Operations whose result depends on the element's position, or on other elements.
enum class CrossOperation : uint8_t {
  gather,
  slide_up,
  slide_down,
  slide_one_up,
  slide_one_down,
  compress,
  element_index,
  iota,
  population_count,
  find_first,
  before_first,
  including_first,
  only_first
};

// From vs2's kind of number to vd's, with the rounding that the opcode asks for, if any.
enum class Conversion : uint8_t { by_format, toward_zero, to_odd };

// How an instruction uses one of its three operand fields.
struct OperandRole {
  enum class Place : uint8_t {
    none,
    group,    // A register group, or for vs1 whatever the instruction's form supplies.
    group16,  // A group of 16-bit elements, whatever SEW is.
    whole,    // As many whole registers as the selector says.
    first,    // Element 0 of one register.
    mask,
    scalar,  // An x or f register, by the kind of number.
  };
  // An index is unsigned, and as a scalar or an immediate is neither cut to SEW nor sign-extended.
  enum class Number : uint8_t { unsigned_integer, signed_integer, floating, index };

  Place place = Place::none;
  Number number = Number::unsigned_integer;
  int log2_scale = 0;  // Of the element width, against SEW.
};

inline constexpr unsigned kVectorOpcode = 0x57;

// The funct3 field, which says where the operand in the vs1 field comes from.
enum class VectorForm : uint8_t { ivv, fvv, mvv, ivi, ivx, fvf, mvx, configure };

struct VectorEncoding {
  enum Trait : unsigned {
    kUnmasked = 1 << 0,     // Has no masked form.
    kReadsV0 = 1 << 1,      // v0 is a carry or a selector, not a mask.
    kReversed = 1 << 2,     // vs1 and vs2 change places.
    kAccumulates = 1 << 3,  // vs1 * vs2 and vd; the assembler writes vs1 first.
    kScalesVd = 1 << 4,     // vs1 * vd and vs2; the assembler writes vs1 first.
    kDisjoint = 1 << 5,     // vd may overlap no source.
    // Cycles for each of VLMAX elements, whatever vl is. Others take one for each register.
    kOneCycleEach = 1 << 6,
    kTwoCyclesEach = 1 << 7,
  };
  struct Roles {
    OperandRole vd, vs2, vs1;
  };

  const char* name;  // "{}" stands for the letter of the form.
  unsigned funct6;
  unsigned forms;  // A bit for each VectorForm.
  Roles roles;
  std::variant<IntegerOperation, FloatOperation, CrossOperation, Conversion> operation;
  unsigned traits = 0;
  unsigned selector = 0;  // The vs1 field of an instruction that has no such operand.

  // Null if the core has no such instruction.
  static const VectorEncoding* find(InstructionWord word);

  bool has(unsigned any_of) const { return (traits & any_of) != 0; }
  // What the vs1 field names: vs1, xs1, fs1, simm5, uimm5 or none.
  Operand vs1_operand(InstructionWord word) const;
  AssemblySyntax syntax(InstructionWord word) const;
};

}  // namespace tensim::riscv
