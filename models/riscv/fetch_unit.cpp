#include "models/riscv/fetch_unit.hpp"

namespace tensim::riscv {
namespace {

constexpr uint64_t kCenticycles = 100;

bool has_small_cache(CoreId core) { return core == CoreId::trisc1 || core == CoreId::ncrisc; }

uint64_t time_left(uint64_t until, uint64_t from) { return std::max(until, from) - from; }

}  // namespace

FetchUnit::FetchUnit(CoreId core, const RiscvParameters& parameters, uint32_t l1_bytes)
    : parameters_(&parameters),
      l1_lines_(l1_bytes / InstructionCache::kLineBytes),
      fill_centicycles_(has_small_cache(core) ? parameters.small_instruction_fill_centicycles
                                              : parameters.instruction_fill_centicycles),
      cache_(has_small_cache(core) ? parameters.small_instruction_cache_lines
                                   : parameters.instruction_cache_lines,
             parameters.instruction_cache_ways),
      predictor_(parameters.branch_predictor_entries) {}

void FetchUnit::enter(uint32_t line, Cycle now) {
  line_ = line;
  if (line >= l1_lines_ || cache_.touch(line)) return;  // The instruction RAM needs no cache.
  line_ready_at_ = std::max(now, next_fill_centicycle_ / kCenticycles);
  next_fill_centicycle_ = std::max(next_fill_centicycle_, now * kCenticycles) + fill_centicycles_;
}

Cycle FetchUnit::resolve(uint32_t pc, uint32_t outcome, bool predicts, Cycle now) {
  const uint32_t remembered = predicts ? predictor_.resolve(pc, outcome) : kNotTaken;
  // The table is read an instruction ahead, too late for the first one after a restart.
  const uint32_t expected = pc == restarted_at_pc_ ? kNotTaken : remembered;
  restarted_at_pc_ = kNotTaken;
  if (expected == outcome) return now + 1;

  const auto destination = [pc](uint32_t target) { return target == kNotTaken ? pc + 4 : target; };
  const uint32_t wrong_line = destination(expected) / InstructionCache::kLineBytes;
  const uint32_t end = std::min(wrong_line + parameters_->wrong_path_lines, l1_lines_);
  for (uint32_t line = wrong_line; line < end; ++line) cache_.touch(line);
  const Cycle resumes = now + 1 + parameters_->mispredict_bubble;
  restart(destination(outcome), resumes);
  return resumes;
}

void FetchUnit::restart(uint32_t pc, Cycle cycle) {
  restarted_at_pc_ = pc;
  line_ = InstructionCache::kNoLine;
  next_fill_centicycle_ = (cycle + parameters_->instruction_miss_cycles) * kCenticycles;
}

void FetchUnit::invalidate() {
  cache_.clear();
  line_ = InstructionCache::kNoLine;
}

bool FetchUnit::repeats(const FetchUnit& earlier, Cycle then, Cycle now) const {
  return line_ == earlier.line_ && restarted_at_pc_ == earlier.restarted_at_pc_ &&
         time_left(line_ready_at_, now) == time_left(earlier.line_ready_at_, then) &&
         time_left(next_fill_centicycle_, now * kCenticycles) ==
             time_left(earlier.next_fill_centicycle_, then * kCenticycles) &&
         cache_ == earlier.cache_ && predictor_ == earlier.predictor_;
}

void FetchUnit::postpone(Cycle cycles) {
  line_ready_at_ += cycles;
  next_fill_centicycle_ += cycles * kCenticycles;
}

}  // namespace tensim::riscv
