#include "models/tensix/sfpu/interlock.hpp"

#include "models/tensix/sfpu/dest_formats.hpp"
#include "models/tensix/sfpu/register_file.hpp"

namespace tensim::sfpu {
namespace {

using isa::Opcode;

constexpr RegisterSet kEveryRegister = 0xFF;
constexpr RegisterSet kFirstFour = 0x0F;
constexpr RegisterSet kIndexOnly = 1U << kIndexRegister;

// For SFPLUTFP32 the interlock looks at a copy of the modifier, which software has to supply.
bool seems_to_write_indirectly(const Operation& op) {
  return op.opcode() == Opcode::SFPLUTFP32 ? (bits(op.word, 16, 4) & kIndirectVd) != 0
                                           : op.has(kIndirectVd);
}

}  // namespace

RegisterSet apparent_reads(const Operation& op) {
  const RegisterSet a = 1U << op.va;
  const RegisterSet b = 1U << op.vb;
  const RegisterSet c = 1U << op.vc;
  const RegisterSet d = 1U << op.vd;
  const RegisterSet index = seems_to_write_indirectly(op) ? kIndexOnly : 0;
  switch (op.opcode()) {
    case Opcode::SFPMAD:
    case Opcode::SFPADD:
    case Opcode::SFPMUL:
    case Opcode::SFPMUL24: return op.has(kIndirectVa) ? kEveryRegister : a | b | c | index;
    case Opcode::SFPADDI:
    case Opcode::SFPMULI: return d | index;
    case Opcode::SFPLUT: return kFirstFour | index;
    case Opcode::SFPLUTFP32: return (kEveryRegister & ~kIndexOnly) | index;
    case Opcode::SFPTRANSP: return kEveryRegister;
    case Opcode::SFPLOAD:
    case Opcode::SFPLOADMACRO: return keeps_a_half(static_cast<DestFormat>(op.modifier)) ? d : 0;
    case Opcode::SFPLOADI: return op.has(8) ? d : 0;  // Keeps a half.
    case Opcode::SFPSTORE: return d;
    case Opcode::SFP_STOCH_RND: return b | c;  // VB even where it is not used.
    case Opcode::SFPARECIP: return op.modifier == 1 ? b | c : c;
    case Opcode::SFPSETEXP:
    case Opcode::SFPSETMAN:
    case Opcode::SFPSETSGN: return op.has(1) ? c : c | d;
    case Opcode::SFPAND:  // These two miss VB.
    case Opcode::SFPOR:
    case Opcode::SFPXOR:
    case Opcode::SFPGT:
    case Opcode::SFPLE: return c | d;
    case Opcode::SFPSWAP: return op.modifier == 0 ? c | d : 0;  // Misses the comparison.
    case Opcode::SFPSHFT2:
      if (op.shuffles_within_rows()) return 0;
      if (op.shuffle() <= Shuffle::chained_copy4) return kFirstFour;
      return op.shuffle() == Shuffle::shift_bits_by_register ? c | d : d;  // VD in place of VB.
    case Opcode::SFPCONFIG:                                                // Misses LReg 0.
    case Opcode::SFPCOMPC:
    case Opcode::SFPENCC:
    case Opcode::SFPPOPC:
    case Opcode::SFPPUSHC: return 0;
    default: return c;  // Which for SFPIADD and SFPSHFT misses VD.
  }
}

Stall Interlock::check(const Operation& op, Cycle now) const {
  if (op.opcode() == Opcode::SFPNOP) return {};
  if (now < only_nops_until_) return {StallReason::unit_busy};
  if (now >= all_ready_at_) return {};
  for (RegisterSet left = apparent_reads(op) & kEveryRegister; left != 0; left &= left - 1) {
    if (now < ready_at_[std::countr_zero(left)]) return {StallReason::vector_result};
  }
  return {};
}

void Interlock::note_issue(const Operation& op, Cycle ready_at) {
  if (op.opcode() == Opcode::SFPSWAP || (complete_ && op.shuffles_within_rows())) {
    only_nops_until_ = ready_at;
  }
  if (!complete_ || op.unit != SubUnit::multiply) return;
  all_ready_at_ = ready_at;
  if (seems_to_write_indirectly(op)) {
    ready_at_.fill(ready_at);
  } else if (op.vd < ready_at_.size()) {
    ready_at_[op.vd] = ready_at;
  }
}

}  // namespace tensim::sfpu
