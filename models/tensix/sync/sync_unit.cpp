#include "models/tensix/sync/sync_unit.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"

namespace tensim {
namespace {

using isa::Opcode;

constexpr uint32_t kLargestCount = 15;
constexpr unsigned kWhileZero = 0;
constexpr unsigned kWhileAtMax = 1;

bool mutex_exists(uint32_t index, Generation chip) {
  return index != 1 && index <= (chip == Generation::wormhole ? 7U : 4U);
}

}  // namespace

Admission SyncUnit::try_issue(const Instruction& instruction, Cycle now) {
  const Opcode opcode = instruction.opcode();
  if (opcode == Opcode::ATGETM || opcode == Opcode::ATRELM) return use_mutex(instruction);
  if (opcode == Opcode::STREAMWAIT) throw_opcode_not_modelled(instruction);
  if (!port_.grant(instruction.thread, now)) return Stall{StallReason::unit_busy};
  port_.occupy(instruction.thread, now + 1);
  if (opcode == Opcode::STALLWAIT || opcode == Opcode::SEMWAIT) return {};

  const isa::SEMINIT operands{instruction.word};  // SEMPOST and SEMGET select the same way.
  for (unsigned index = 0; index < kSemaphoreCount; ++index) {
    if (!bit(operands.semaphores(), index)) continue;
    Semaphore& semaphore = semaphores_[index];
    if (opcode == Opcode::SEMINIT) {
      set(semaphore, operands.init_value());
      semaphore.max = operands.max_value();
    } else {
      count(semaphore, opcode == Opcode::SEMPOST);
    }
  }
  return {};
}

Stall SyncUnit::use_mutex(const Instruction& instruction) {
  const uint32_t index = isa::ATGETM{instruction.word}.mutex_index();
  if (!mutex_exists(index, instruction.chip)) return {StallReason::mutex, &mutex_released_};
  Mutex& mutex = mutexes_[index];
  const unsigned thread = instruction.thread;
  if (instruction.opcode() == Opcode::ATGETM) {
    if (mutex.holder.value_or(thread) != thread) {
      mutex.waiting_threads |= 1U << thread;
      return {StallReason::mutex, &mutex_released_};
    }
    mutex.waiting_threads &= ~(1U << thread);
    mutex.holder = thread;
  } else if (mutex.holder == thread) {
    // It passes straight to the next thread round that waits, so none starves.
    mutex.holder.reset();
    for (unsigned distance = 1; distance < kThreads && !mutex.holder; ++distance) {
      const unsigned next = (thread + distance) % kThreads;
      if (bit(mutex.waiting_threads, next)) mutex.holder = next;
    }
    mutex_released_.wake_all();
  }
  return {};
}

Stall SyncUnit::try_count(unsigned index, bool up, Cycle now) {
  if (now < port_.free_at()) return {StallReason::unit_busy};
  count(semaphores_[index], up);
  return {};
}

// The count saturates at 0 and 15. The maximum matters only to SEMWAIT.
void SyncUnit::count(Semaphore& semaphore, bool up) {
  if (semaphore.value != (up ? kLargestCount : 0)) set(semaphore, semaphore.value + (up ? 1 : -1));
}

void SyncUnit::set(Semaphore& semaphore, uint32_t value) {
  semaphore.watchpoint.notify();
  semaphore.value = value;
  semaphore.changed.wake_all();
}

std::optional<unsigned> SyncUnit::first_unmet(isa::SEMWAIT wait) const {
  for (uint32_t left = wait.semaphores(); left != 0; left &= left - 1) {
    const int index = std::countr_zero(left);
    const Semaphore& semaphore = semaphores_[index];
    if (bit(wait.conditions(), kWhileZero) && semaphore.value == 0) return index;
    if (bit(wait.conditions(), kWhileAtMax) && semaphore.value >= semaphore.max) return index;
  }
  return std::nullopt;
}

Stall SyncUnit::check(isa::SEMWAIT wait) {
  const std::optional<unsigned> unmet = first_unmet(wait);
  return unmet ? Stall{StallReason::semaphore, &semaphores_[*unmet].changed} : Stall{};
}

std::string SyncUnit::explain(const Instruction& instruction) const {
  if (instruction.opcode() != Opcode::SEMWAIT) {
    const uint32_t index = isa::ATGETM{instruction.word}.mutex_index();
    if (!mutex_exists(index, instruction.chip))
      return fmt::format("mutex {}, which does not exist", index);
    return fmt::format("mutex {}, held by thread{}", index,
                       mutexes_[index].holder.value_or(instruction.thread));
  }
  const isa::SEMWAIT wait{instruction.word};
  const std::optional<unsigned> index = first_unmet(wait);
  if (!index) return std::string(describe(StallReason::wait_release));
  const Semaphore& semaphore = semaphores_[*index];
  if (bit(wait.conditions(), kWhileZero) && semaphore.value == 0) {
    return fmt::format("semaphore {} (value 0) to be posted", *index);
  }
  return fmt::format("semaphore {} (value {}) to fall below its maximum of {}", *index,
                     semaphore.value, semaphore.max);
}

}  // namespace tensim
