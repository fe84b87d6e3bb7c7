#include "models/tensix/sync/sync_unit.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "models/tensix/sync/stream_registers.hpp"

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
  if (!port_.grant(instruction.thread, now)) return Stall{StallReason::unit_busy};
  port_.occupy(instruction.thread, now + 1);
  if (opcode == Opcode::STALLWAIT || opcode == Opcode::SEMWAIT) return {};
  if (opcode == Opcode::STREAMWAIT) {
    const isa::STREAMWAIT wait{instruction.word};
    const uint32_t high = config->state().get(
        instruction.thread,
        wait.target_sel() == 0 ? cfg::STREAMWAIT_PHASE_HI_Val : cfg::STREAMWAIT_NUM_MSGS_HI_Val);
    stream_targets_[instruction.thread] = high << 10 | wait.target_value();
    return {};
  }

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

uint32_t SyncUnit::stream_of(const Instruction& wait) const {
  return config->state().get(wait.thread, cfg::STREAM_ID_SYNC_SEC0_BankSel,
                             bits(isa::STREAMWAIT{wait.word}.wait_stream_sel(), 0, 2));
}

Stall SyncUnit::check_stream(const Instruction& wait, Cycle now) {
  const uint32_t address = stream::register_address(
      stream_of(wait), isa::STREAMWAIT{wait.word}.target_sel() == 0 ? stream::kCurrentPhase
                                                                    : stream::kMessagesReceived);
  if (registers->read_register(address, now) >= stream_targets_[wait.thread]) return {};
  Watchpoint* watchpoint = watchpoint_of_register ? watchpoint_of_register(address) : nullptr;
  if (watchpoint == nullptr) return {StallReason::stream};
  watchpoint->add(*this);
  return {StallReason::stream, &register_changed_};
}

std::string SyncUnit::explain(const Instruction& instruction) const {
  if (instruction.opcode() == Opcode::STREAMWAIT) {
    return fmt::format(
        "the {} of stream {} to reach {}",
        isa::STREAMWAIT{instruction.word}.target_sel() == 0 ? "phase" : "message count",
        stream_of(instruction), stream_targets_[instruction.thread]);
  }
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
