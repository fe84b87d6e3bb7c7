#include "models/riscv/fetch_unit.hpp"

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

Cycle FetchUnit::resolve(uint32_t pc, uint32_t outcome, bool predicts, Cycle now) {
  const uint32_t remembered = predicts ? predictor_.resolve(pc, outcome, journal) : kNotTaken;
  // The table is read an instruction ahead, too late for the first one after a restart.
  const uint32_t expected = pc == position.restarted_at_pc ? kNotTaken : remembered;
  position.restarted_at_pc = kNotTaken;
  if (expected == outcome) return now + 1;
  const auto destination = [pc](uint32_t target) { return target == kNotTaken ? pc + 4 : target; };
  return recover(destination(expected), destination(outcome), now);
}

[[gnu::noinline]] Cycle FetchUnit::recover(uint32_t wrong_pc, uint32_t right_pc, Cycle now) {
  const uint32_t wrong_line = wrong_pc / kLineBytes;
  const uint32_t end = std::min(wrong_line + parameters_->wrong_path_lines, l1_lines_);
  for (uint32_t line = wrong_line; line < end; ++line) {
    if (!is_known(line)) touch(line);
  }
  const Cycle resumes = now + 1 + parameters_->mispredict_bubble;
  restart(right_pc, resumes);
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
