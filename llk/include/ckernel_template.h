// The two instruction expanders of a thread: MOP loops and the replay buffer.
#pragma once

#include <cstdint>

#include "ckernel_ops.h"

namespace lltt {

enum ExecBool : bool { NoExec, Exec };

// Stores the next `length` instructions in the replay buffer.
template <ExecBool kExecute = NoExec>
TT_ALWAYS_INLINE void record(std::uint32_t start, std::uint32_t length) {
  TTI_REPLAY(start, length, kExecute, 1);
}

constexpr std::uint32_t replay_insn(std::uint32_t start, std::uint32_t length) {
  return TT_OP_REPLAY(start, length, 0, 0);
}

TT_ALWAYS_INLINE void replay(std::uint32_t start, std::uint32_t length) {
  ckernel::issue_instruction(replay_insn(start, length));
}

}  // namespace lltt

namespace ckernel {

template <lltt::ExecBool kExecute = lltt::NoExec>
TT_ALWAYS_INLINE void load_replay_buf(std::uint32_t start, std::uint32_t length,
                                      auto&& issue_instructions, auto... arguments) {
  lltt::record<kExecute>(start, length);
  issue_instructions(arguments...);
}

inline constexpr std::uint32_t kMopConfigWords = 9;

inline void write_mop_config(const std::uint32_t (&words)[kMopConfigWords]) {
  mop_sync();  // The expander reads its configuration throughout an expansion.
  TT_UNROLL
  for (std::uint32_t i = 0; i < kMopConfigWords; ++i) {
    register_at(tensim::map::kMopConfig)[i] = words[i];
  }
}

// `outer` times: the start instruction, `inner` times the one or two loop instructions, then the
// end instructions. The last instruction of an inner loop can be replaced by another.
class ckernel_template {
 public:
  constexpr ckernel_template(std::uint32_t outer, std::uint32_t inner, std::uint32_t first,
                             std::uint32_t second = TT_OP_NOP)
      : words_{outer, inner, TT_OP_NOP, TT_OP_NOP, TT_OP_NOP, first} {
    set_loop_op1(second);
  }

  constexpr void set_loop_op1(std::uint32_t word) {
    words_[kSecond] = word;
    words_[kLastOfAll] = words_[kLastOfInner] = word == TT_OP_NOP ? words_[kFirst] : word;
  }
  constexpr void set_start_op(std::uint32_t word) { words_[kStart] = word; }
  constexpr void set_end_op(std::uint32_t word) { set_end_ops(word, TT_OP_NOP); }
  constexpr void set_end_ops(std::uint32_t first, std::uint32_t second) {
    words_[kFirstEnd] = first;
    words_[kSecondEnd] = second;
  }
  // In every pass of the outer loop but the last.
  constexpr void set_last_inner_loop_instr(std::uint32_t word) { words_[kLastOfInner] = word; }
  // In the last pass.
  constexpr void set_last_outer_loop_instr(std::uint32_t word) { words_[kLastOfAll] = word; }

  void program() const { write_mop_config(words_); }
  static void run() { TTI_MOP(1, 0, 0); }

 private:
  enum Slot { kStart = 2, kFirstEnd, kSecondEnd, kFirst, kSecond, kLastOfAll, kLastOfInner };
  std::uint32_t words_[kMopConfigWords];
};

// One pass for each bit of a mask. A clear bit issues a0, then a1 to a3 and b if they are enabled;
// a set bit issues skip_a, then skip_b if b is enabled.
class ckernel_unpack_template {
 public:
  constexpr ckernel_unpack_template(bool with_b, bool with_a1_to_a3, std::uint32_t a0,
                                    std::uint32_t a1, std::uint32_t a2, std::uint32_t a3,
                                    std::uint32_t skip_a, std::uint32_t b, std::uint32_t skip_b)
      : words_{0,     (with_b ? 1U : 0U) | (with_a1_to_a3 ? 2U : 0U), b, a0, a1, a2, a3, skip_a,
               skip_b} {}

  void program() const { write_mop_config(words_); }
  static void run(std::uint32_t passes, std::uint32_t mask = 0) {
    if (passes > 16) TTI_MOP_CFG(mask >> 16);
    TTI_MOP(0, passes - 1, mask & 0xFFFF);
  }

 private:
  std::uint32_t words_[kMopConfigWords];
};

}  // namespace ckernel
