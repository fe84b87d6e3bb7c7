// Semaphores, mutexes and mailboxes. A t6_ function acts in the instruction stream; the others act
// at once, from the core.
#pragma once

#include <cstdint>

#include "ckernel_instr_params.h"
#include "ckernel_ops.h"

namespace ckernel {

enum ThreadId { BriscThreadId, UnpackThreadId, MathThreadId, PackThreadId };

struct semaphore {
  enum : std::uint8_t {
    FPU_SFPU,
    MATH_PACK,       // DEST sections that math has filled and pack has not yet freed.
    UNPACK_TO_DEST,  // A tile has arrived in DEST straight from L1.
    UNPACK_OPERAND_SYNC,
    PACK_DONE,
    UNPACK_SYNC,  // Unpacker contexts in use.
    UNPACK_MATH_DONE,
    MATH_DONE,
  };
  static constexpr std::uint32_t t6_sem(std::uint32_t index) { return 1U << index; }
};

struct mutex {
  enum : std::uint8_t {
    REG_RMW = 0,
    // On Blackhole, a row that is unpacked to DEST in the cycle of any ZEROACC stays undefined.
    DEST_VALID_BITS = REG_RMW,
    SFPU = 4,
  };
};

inline volatile std::uint32_t* semaphore_register(std::uint32_t index) {
  return register_at(tensim::map::kSemaphores) + index;
}
inline std::uint32_t semaphore_read(std::uint32_t index) { return *semaphore_register(index); }
inline void semaphore_post(std::uint32_t index) { *semaphore_register(index) = 0; }
inline void semaphore_get(std::uint32_t index) { *semaphore_register(index) = 1; }

TT_ALWAYS_INLINE void t6_semaphore_init(std::uint32_t index, std::uint32_t value,
                                        std::uint32_t maximum) {
  TTI_SEMINIT(maximum, value, semaphore::t6_sem(index));
}

// Signals once this thread's work in `kUnits` is complete.
template <std::uint32_t kUnits = p_stall::NONE>
TT_ALWAYS_INLINE void t6_semaphore_post(std::uint32_t index) {
  if constexpr (kUnits != p_stall::NONE) TTI_STALLWAIT(p_stall::STALL_SYNC, kUnits);
  TTI_SEMPOST(semaphore::t6_sem(index));
}

template <std::uint32_t kUnits = p_stall::NONE>
TT_ALWAYS_INLINE void t6_semaphore_get(std::uint32_t index) {
  if constexpr (kUnits != p_stall::NONE) TTI_STALLWAIT(p_stall::STALL_SYNC, kUnits);
  TTI_SEMGET(semaphore::t6_sem(index));
}

// Holds back the instructions in `kBlocked` for as long as the semaphore is at its maximum.
template <std::uint32_t kBlocked>
TT_ALWAYS_INLINE void t6_semaphore_wait_on_max(std::uint32_t index) {
  TTI_SEMWAIT(kBlocked, semaphore::t6_sem(index), p_stall::STALL_ON_MAX);
}

template <std::uint32_t kBlocked>
TT_ALWAYS_INLINE void t6_semaphore_wait_on_zero(std::uint32_t index) {
  TTI_SEMWAIT(kBlocked, semaphore::t6_sem(index), p_stall::STALL_ON_ZERO);
}

TT_ALWAYS_INLINE void t6_mutex_acquire(std::uint32_t index) { TTI_ATGETM(index); }
TT_ALWAYS_INLINE void t6_mutex_release(std::uint32_t index) { TTI_ATRELM(index); }

inline volatile std::uint32_t* mailbox_of(std::uint32_t peer) {
  return register_at(tensim::map::kMailboxes + peer * tensim::map::kMailboxStride);
}
inline void mailbox_write(std::uint32_t to, std::uint32_t value) { *mailbox_of(to) = value; }
// Waits for a word.
inline std::uint32_t mailbox_read(std::uint32_t from) { return load_blocking(mailbox_of(from)); }

}  // namespace ckernel
