#include "models/riscv/fetch_unit.hpp"

#include <utility>

namespace tensim::riscv {
namespace {

bool has_small_cache(CoreId core) { return core == CoreId::trisc1 || core == CoreId::ncrisc; }

uint64_t time_left(uint64_t until, uint64_t from) { return std::max(until, from) - from; }

}  // namespace

FetchUnit::FetchUnit(CoreId core, const CoreTraits& traits, const RiscvParameters& parameters,
                     uint32_t l1_bytes)
    : parameters_(&parameters),
      l1_lines_(l1_bytes / kLineBytes),
      fill_centicycles_(has_small_cache(core) ? parameters.small_instruction_fill_centicycles
                                              : parameters.instruction_fill_centicycles),
      cache_(has_small_cache(core) ? parameters.small_instruction_cache_lines
                                   : parameters.instruction_cache_lines,
             parameters.instruction_cache_ways),
      predictor_(parameters.branch_predictor_entries, traits.predictor_folds_address) {}

bool FetchUnit::touch(uint32_t line) {
  const bool hit = cache_.touch(line, journal);
  if (!hit || line != position.first_known + position.known) {
    position.known = hit && line + 1 == position.first_known ? position.known : 0;
    position.first_known = line;
  }
  ++position.known;
  return hit;
}

[[gnu::noinline]] void FetchUnit::enter(uint32_t line, Cycle now) {
  if (line >= l1_lines_ || touch(line)) return;  // The instruction RAM needs no cache.
  position.line_ready_at = std::max(now, position.next_fill_centicycle / kCenticycles);
  position.next_fill_centicycle =
      std::max(position.next_fill_centicycle, now * kCenticycles) + fill_centicycles_;
}

[[gnu::noinline]] bool FetchUnit::comes_to_know(uint32_t first, uint32_t last) {
  for (uint32_t line = first; line <= last; ++line) {
    if (is_known(line)) continue;
    if (!cache_.holds(line)) return false;
    touch(line);
  }
  return true;
}

uint32_t FetchUnit::learn(uint32_t pc, uint32_t outcome, bool predicts) {
  const uint32_t remembered = predicts ? predictor_.resolve(pc, outcome, journal) : kNotTaken;
  // The table is read an instruction ahead, too late for the first one after a restart.
  return pc == std::exchange(position.restarted_at_pc, kNotTaken) ? kNotTaken : remembered;
}

[[gnu::noinline]] void FetchUnit::fetch_wrong_path(uint32_t first) {
  const uint32_t end = std::min(first + parameters_->wrong_path_lines, l1_lines_);
  for (uint32_t line = first; line < end; ++line) {
    if (!is_known(line)) touch(line);
  }
}

Cycle FetchUnit::recover(uint32_t pc, uint32_t expected, uint32_t outcome, Cycle now) {
  const auto destination = [pc](uint32_t target) { return target == kNotTaken ? pc + 4 : target; };
  const uint32_t wrong_line = destination(expected) / kLineBytes;
  if (!is_known(wrong_line) || !is_known(wrong_line + parameters_->wrong_path_lines - 1))
    fetch_wrong_path(wrong_line);
  const Cycle resumes = now + 1 + parameters_->mispredict_bubble;
  restart(destination(outcome), resumes);
  return resumes;
}

void FetchUnit::restart(uint32_t pc, Cycle cycle) {
  position.restarted_at_pc = pc;
  position.line = InstructionCache::kNoLine;
  position.next_fill_centicycle = (cycle + parameters_->instruction_miss_cycles) * kCenticycles;
}

void FetchUnit::invalidate() {
  cache_.clear();
  position.known = 0;
  position.line = InstructionCache::kNoLine;
}

bool FetchUnit::repeats(const Position& earlier, Cycle then, Cycle now) const {
  return position.line == earlier.line && position.restarted_at_pc == earlier.restarted_at_pc &&
         time_left(position.line_ready_at, now) == time_left(earlier.line_ready_at, then) &&
         time_left(position.next_fill_centicycle, now * kCenticycles) ==
             time_left(earlier.next_fill_centicycle, then * kCenticycles) &&
         journal.cancels_out();
}

void FetchUnit::postpone(Cycle cycles) {
  position.line_ready_at += cycles;
  position.next_fill_centicycle += cycles * kCenticycles;
}

}  // namespace tensim::riscv
