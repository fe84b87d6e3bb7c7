#include "models/riscv/extensions/vector_state.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/common/fault.hpp"
#include "models/riscv/extensions/instruction_word.hpp"

namespace tensim::riscv {
namespace {

unsigned bit_position(const RegisterGroup& group, unsigned index) {
  return group.first * kVectorRegisterBits + index * group.element_bits;
}

uint32_t element_mask(const RegisterGroup& group) { return ~0U >> (32 - group.element_bits); }

}  // namespace

VectorType::VectorType(uint32_t vtype) {
  const InstructionWord fields{vtype};
  const int log2_lmul = fields.signed_field(0, 3);
  element_bits = 8U << fields.field(3, 3);
  const unsigned group_bits = kVectorRegisterBits / 16 << (log2_lmul + 4);
  max_length = group_bits / element_bits;
  const bool lmul_too_small = max_length < kVectorRegisterBits / kMaxElementBits;
  if (vtype > 0xff || element_bits > kMaxElementBits || lmul_too_small) {
    throw_undefined(fmt::format("the vector unit does not support vtype {:#x}", vtype));
  }
}

RegisterGroup RegisterGroup::checked(unsigned first, unsigned element_bits, unsigned length) {
  const RegisterGroup group{first, element_bits, length};
  if (element_bits < 8 || element_bits > kMaxElementBits) {
    throw_undefined(fmt::format("the vector unit has no {}-bit elements", element_bits));
  }
  if (group.registers() > kMaxGroupRegisters || first % group.registers() != 0 ||
      group.end() > kVectorRegisters) {
    throw_undefined(
        fmt::format("no group of {} vector registers starts at v{}", group.registers(), first));
  }
  return group;
}

void RegisterGroup::require_disjoint(const RegisterGroup& source) const {
  if (std::max(first, source.first) < std::min(end(), source.end())) {
    throw_undefined(fmt::format("vector destination v{} overlaps source v{}", first, source.first));
  }
}

// These are the overlaps in which working upwards never overwrites an element before it is read.
void RegisterGroup::require_legal_overlap(const RegisterGroup& source) const {
  const bool narrows_into_bottom = element_bits < source.element_bits && first == source.first;
  const bool widens_from_top = element_bits > source.element_bits && end() == source.end() &&
                               source.bits() >= kVectorRegisterBits;
  if (element_bits == source.element_bits || narrows_into_bottom || widens_from_top) return;
  require_disjoint(source);
}

VectorType VectorState::type() const {
  const VectorType current(vtype);
  if (vl > current.max_length) {
    throw_undefined(fmt::format("vl is {}, but vtype allows only {}", vl, current.max_length));
  }
  return current;
}

uint32_t VectorState::read(const RegisterGroup& group, unsigned index) const {
  const unsigned position = bit_position(group, index);
  return (words[position / 32] >> position % 32) & element_mask(group);
}

void VectorState::write(const RegisterGroup& group, unsigned index, uint32_t value) {
  const unsigned position = bit_position(group, index);
  words[position / 32] ^= ((read(group, index) ^ value) & element_mask(group)) << position % 32;
}

}  // namespace tensim::riscv
