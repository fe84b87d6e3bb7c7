#include "models/tensix/sync/sync_unit.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "models/isa/memory_map.hpp"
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
      set(semaphore, operands.init_value(), instruction);
      semaphore.max = operands.max_value();
    } else {
      count(semaphore, opcode == Opcode::SEMPOST, instruction, now);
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

Stall SyncUnit::try_count(unsigned index, bool up, const Instruction& store, Cycle now) {
  if (now < port_.free_at()) return {StallReason::unit_busy};
  count(semaphores_[index], up, store, now);
  return {};
}

// The count saturates at 0 and 15. The maximum matters only to SEMWAIT.
void SyncUnit::count(Semaphore& semaphore, bool up, const Instruction& by, Cycle now) {
  Counts& counts = up ? semaphore.posts : semaphore.gets;
  counts = {counts.total + 1, by, now};
  if (semaphore.value != (up ? kLargestCount : 0))
    set(semaphore, semaphore.value + (up ? 1 : -1), by);
}

void SyncUnit::set(Semaphore& semaphore, uint32_t value, const Instruction& by) {
  semaphore.watchpoint.notify();
  if (is_timing(observer))
    observer->on(
        event::SemaphoreChange{by, static_cast<unsigned>(&semaphore - semaphores_.data()), value});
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

void SyncUnit::explain(const Instruction& instruction, Wait& wait) const {
  if (instruction.opcode() == Opcode::STREAMWAIT) {
    const bool of_phase = isa::STREAMWAIT{instruction.word}.target_sel() == 0;
    wait.word = {stream::register_address(
        stream_of(instruction), of_phase ? stream::kCurrentPhase : stream::kMessagesReceived)};
    wait.what = fmt::format("waits for the {} of stream {} to reach {}",
                            of_phase ? "phase" : "message count", stream_of(instruction),
                            stream_targets_[instruction.thread]);
  } else if (instruction.opcode() != Opcode::SEMWAIT) {
    const uint32_t index = isa::ATGETM{instruction.word}.mutex_index();
    if (mutex_exists(index, instruction.chip))
      wait.holder = mutexes_[index].holder.value_or(instruction.thread);
    wait.what = wait.holder
                    ? fmt::format("waits for mutex {}, held by thread{}", index, *wait.holder)
                    : fmt::format("waits for mutex {}, which does not exist", index);
  } else if (const std::optional<unsigned> index = first_unmet({instruction.word})) {
    const Semaphore& semaphore = semaphores_[*index];
    wait.word = {map::kSemaphores + 4 * *index, semaphore.value};
    const bool for_post =
        bit(isa::SEMWAIT{instruction.word}.conditions(), kWhileZero) && semaphore.value == 0;
    wait.what = fmt::format(
        "waits for semaphore {} (value {}) to {}", *index, semaphore.value,
        for_post ? "be posted" : fmt::format("fall below its maximum of {}", semaphore.max));
  }
}

SemaphoreHistory SyncUnit::history(unsigned index) const {
  const auto last_of = [](const Counts& counts) -> std::optional<Site> {
    if (counts.total == 0) return std::nullopt;
    Site site = counts.last.site(counts.last_at);
    if (counts.last.word == 0) site.instruction = "a store to the semaphore";
    return site;
  };
  const Semaphore& semaphore = semaphores_.at(index);
  return {last_of(semaphore.posts), last_of(semaphore.gets), semaphore.posts.total,
          semaphore.gets.total};
}

}  // namespace tensim
