// The vector registers and the CSRs that govern them.
#pragma once

#include <array>
#include <cstdint>

namespace tensim::riscv {

inline constexpr unsigned kVectorRegisters = 32;
inline constexpr unsigned kMaxGroupRegisters = 8;
inline constexpr unsigned kVectorRegisterBits = 128;  // VLEN
inline constexpr unsigned kMaxElementBits = 32;       // ELEN

// The vtype CSR, decoded. Its tail and mask policies are ignored: elements are never disturbed.
struct VectorType {
  // The hardware has no vill bit, so a type that it does not support is undefined behaviour.
  explicit VectorType(uint32_t vtype);

  unsigned element_bits;  // SEW
  unsigned max_length;    // VLMAX
};

// The registers that hold one operand.
struct RegisterGroup {
  unsigned first = 0;
  unsigned element_bits = 0;  // 1 for a mask; 0 if there is no such operand.
  unsigned length = 0;        // In elements.

  // Throws unless the hardware has elements and groups of this size, starting at `first`.
  static RegisterGroup checked(unsigned first, unsigned element_bits, unsigned length);
  static RegisterGroup whole(unsigned first, unsigned element_bits, unsigned registers) {
    return checked(first, element_bits, registers * kVectorRegisterBits / element_bits);
  }
  static RegisterGroup mask(unsigned number) { return {number, 1, kVectorRegisterBits}; }

  unsigned bits() const { return length * element_bits; }
  unsigned registers() const { return (bits() + kVectorRegisterBits - 1) / kVectorRegisterBits; }
  unsigned end() const { return first + registers(); }

  // For a destination: throws if it shares a register with `source`.
  void require_disjoint(const RegisterGroup& source) const;
  // For a destination: throws unless any overlap is one that the V extension allows.
  void require_legal_overlap(const RegisterGroup& source) const;
};

struct VectorState {
  // The current type; throws if a CSR instruction has left vtype or vl out of range.
  VectorType type() const;

  uint32_t read(const RegisterGroup& group, unsigned index) const;
  void write(const RegisterGroup& group, unsigned index, uint32_t value);
  bool mask_bit(unsigned index) const { return read(RegisterGroup::mask(0), index) != 0; }

  std::array<uint32_t, kVectorRegisters * kVectorRegisterBits / 32> words{};
  uint32_t vstart = 0;
  uint32_t vl = 0;
  uint32_t vtype = 0;
  uint32_t vxrm = 0;
  uint32_t vxsat = 0;
  uint32_t vlenb = kVectorRegisterBits / 8;
};

}  // namespace tensim::riscv
