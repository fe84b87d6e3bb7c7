#include "models/tensix/sfpu/sfpu.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "models/steady/tape.hpp"
#include "models/tensix/sfpu/macro.hpp"

namespace tensim {
namespace {

using isa::Opcode;
using sfpu::DestFormat;
using sfpu::Operation;
using sfpu::SubUnit;

template <typename View>
DestFormat configured_format(const View& config) {
  if (config.flag(cfg::SFPU_DEST_FMT_Enable)) throw_not_modelled("SFPU_DEST_FMT");
  if (config.flag(cfg::ALU_ACC_CTRL_SFPU_Fp32_enabled)) return DestFormat::fp32;
  const FormatTraits& srcb = traits_of(config.flag(cfg::ALU_FORMAT_SPEC_REG_SrcB_override)
                                           ? config.format(cfg::ALU_FORMAT_SPEC_REG_SrcB_val)
                                           : config.format(cfg::ALU_FORMAT_SPEC_REG1_SrcB));
  return srcb.five_bit_exponent || srcb.bits == 0 ? DestFormat::fp16 : DestFormat::bf16;
}

}  // namespace

DestFormat Sfpu::DestAccess::format_for(const Operation& op) const {
  const auto format = static_cast<DestFormat>(op.modifier);
  return format == DestFormat::configured ? configured_format : format;
}

DestRows Sfpu::DestAccess::rows_for(const Operation& op) const {
  const DestFormat format = format_for(op);
  return mapping.rows(address & ~3U, sfpu::kLaneRows,
                      op.unit == SubUnit::store ? stores_32_bits(format) : loads_32_bits(format));
}

Sfpu::Sfpu(const sc_core::sc_module_name& name, Generation chip,
           const VectorUnitParameters& parameters)
    : sc_module(name),
      dest_hold_cycles_(parameters.dest_hold_cycles),
      interlock_(sfpu::traits_of(chip)),
      datapath_(chip, parameters) {}

// ---- Issue ----

[[gnu::flatten]] Admission Sfpu::try_issue(const Instruction& instruction, Cycle now) {
  const KnownWord& known = decoded(instruction.word);
  const Operation& op = known.op;
  const Stall early = interlock_.check(op, now);
  if (early && !may_wait_in_unit(op, early, now)) return early;
  const Stall stall =
      op.accesses_dest() ? claim_with_dest(instruction, op, now) : claim(instruction.thread, now);
  if (stall) return stall;
  issued_.source = instruction;
  issued_.op = op;
  has_issued_ = true;
  Cycle ready_at = now + known.latency;
  if (early) [[unlikely]] {
    waits_in_unit_ = true;
    port_.occupy(instruction.thread, now + 2);
    ++ready_at;
  }
  interlock_.note_issue(op, ready_at);
  drained_at_[instruction.thread] = std::max(drained_at_[instruction.thread], ready_at + 1);
  take_new_seed(instruction.thread);
  if (observer_ != nullptr) observer_->on(event::Completion{instruction, ready_at + 1});
  wake();
  return {};
}

// A store spends the last cycle of its wait for a result inside the unit, so its thread can go on
// to another unit. Silicon's timing shows this only for stores.
[[gnu::noinline]] bool Sfpu::may_wait_in_unit(Operation op, Stall stall, Cycle now) const {
  return op.unit == SubUnit::store && stall.reason == StallReason::vector_result &&
         !interlock_.check(op, now + 1);
}

const Sfpu::KnownWord& Sfpu::decoded(uint32_t word) {
  constexpr uint32_t kScatter = 0x9E3779B1;
  KnownWord& known = known_words_[(word * kScatter >> 24) % known_words_.size()];
  if (known.word != word) [[unlikely]]
    learn(known, word);
  return known;
}

[[gnu::noinline]] void Sfpu::learn(KnownWord& known, uint32_t word) const {
  const Operation op = sfpu::decode(word, datapath_.traits());
  known = {word, datapath_.latency_of(op), op};
}

[[gnu::noinline]] Stall Sfpu::claim_with_dest(const Instruction& instruction, Operation op,
                                              Cycle now) {
  return Config(*config, instruction.thread)
      .specialised([&instruction, op, now, this](const Config& view) {
        return claim_with_dest(view, instruction, op, now);
      });
}

Stall Sfpu::claim(unsigned thread, Cycle now) {
  if (!port_.grant(thread, now)) return {StallReason::unit_busy};
  port_.occupy(thread, now + 1);
  return {};
}

Stall Sfpu::claim_with_dest(const Config& view, const Instruction& instruction, Operation op,
                            Cycle now) {
  RowCounters& counters = matrix->row_counters(instruction.thread);
  const bool stores = op.unit == SubUnit::store;

  // One format addresses through the stack pointer and the others through the row counter. Each
  // takes the low two bits of the other.
  const bool on_stack = static_cast<DestFormat>(op.modifier) == DestFormat::int32_all_lanes;
  const uint32_t stack_step = on_stack ? view(cfg::SFPU_STACK_Incr) : 0;
  uint32_t stack_pointer = stack_pointers_[instruction.thread];
  if (!stores && stack_pointer != 0) stack_pointer -= stack_step;
  const uint32_t by_stack = stack_pointer + view(cfg::DEST_SP_BASE_Base);
  const uint32_t by_counter = counters.dest.value() + view(cfg::DEST_REGW_BASE_Base);
  const uint32_t address = isa::SFPLOAD{op.word}.dest_reg_addr() +
                           view(cfg::DEST_TARGET_REG_CFG_MATH_Offset) +
                           (on_stack ? by_stack + by_counter % 4 : by_counter + by_stack % 4);
  const DestAccess access{DestMapping::from(view), configured_format(view), address % kDestRows};
  const DestRows rows = access.rows_for(op);

  // A load does not wait for the matrix unit: it gets what DEST holds when it runs.
  if (stores && dest->is_reserved(DestClient::matrix, rows, now + 1)) {
    return {StallReason::dest_half};
  }
  if (const Stall stall = claim(instruction.thread, now)) return stall;

  issued_.access = access;
  if (observer_ != nullptr)
    observer_->on(event::DestAccess{instruction, rows, access.mapping,
                                    stores ? event::Use::write : event::Use::read});
  dest->reserve(DestClient::vector, rows, now + 1 + dest_hold_cycles_);
  stack_pointers_[instruction.thread] = (stack_pointer + (stores ? stack_step : 0)) % kDestRows;
  counters.step(view,
                view.on_wormhole() ? isa::wormhole::SFPLOAD{op.word}.sfpu_addr_mode()
                                   : isa::SFPLOAD{op.word}.sfpu_addr_mode(),
                /*steps_phase=*/false);
  return {};
}

void Sfpu::take_new_seed(unsigned thread) {
  const ConfigState& state = *config;
  if (seedings_taken_ == state.prng_seedings) [[likely]]
    return;
  seedings_taken_ = state.prng_seedings;
  datapath_.seed(Config(state, thread)(cfg::PRNG_SEED_Seed_Val));
}

// A schedule that counts instructions never drains by itself.
Stall Sfpu::drained(unsigned thread, Cycle now) {
  if (now < drained_at_[thread]) return {StallReason::vector_drain};
  const bool scheduled =
      std::any_of(schedule_.begin(), schedule_.end(),
                  [=](const Scheduled& entry) { return entry.work.source.thread == thread; });
  return scheduled ? Stall{StallReason::vector_drain, &schedule_moved_} : Stall{};
}

// ---- Execution ----

[[gnu::flatten]] Cycle Sfpu::step(Cycle now) {
  const bool waits = std::exchange(waits_in_unit_, false);
  const bool instruction_ran = std::exchange(has_issued_, waits) && !waits;
  if (!instruction_ran && !has_work_due()) return kNever;

  datapath_.begin_cycle(now);
  if (instruction_ran) run_issued(issued_, now);
  if (!schedule_.empty()) run_schedule(instruction_ran, now);
  if (instruction_ran && issued_.op.opcode() == Opcode::SFPLOADMACRO) {
    on_behalf_of(issued_.source, now, [&] { schedule_macro(issued_); });
  }
  return has_work_due() ? now + 1 : kNever;
}

// Whether a cycle in which no instruction arrives changes anything.
bool Sfpu::has_work_due() const {
  if (has_issued_ || !datapath_.settled()) return true;
  if (schedule_.empty()) return false;
  return !schedule_waits_for_instructions() ||
         std::any_of(schedule_.begin(), schedule_.end(), std::mem_fn(&Scheduled::is_due));
}

// It is lost if a macro has its sub-unit in this cycle.
void Sfpu::run_issued(const Work& work, Cycle now) {
  ++busy_cycles_;
  announce_activity(observer_, Part::vector, 1, StallReason::idle, &work.source);
  for (const Scheduled& entry : schedule_) {
    if (entry.is_due() && entry.work.op.unit == work.op.unit) return;
  }
  if (rarely(tape_ != nullptr)) tape(work, true, now);
  on_behalf_of(work.source, now, [&] {
    if (!datapath_.take_as_template(work.op)) execute(work);
  });
}

[[gnu::noinline]] void Sfpu::run_schedule(bool instruction_ran, Cycle now) {
  for (const Scheduled& entry : schedule_) {
    if (!entry.is_due()) continue;
    if (!instruction_ran)
      announce_activity(observer_, Part::vector, 1, StallReason::idle, &entry.work.source);
    if (tape_ != nullptr) tape(entry.work, false, now);
    on_behalf_of(entry.work.source, now, [&] { execute(entry.work); });
    Cycle& drained_at = drained_at_[entry.work.source.thread];
    drained_at = std::max(drained_at, now + datapath_.latency_of(entry.work.op));
  }
  const size_t ran = std::erase_if(schedule_, std::mem_fn(&Scheduled::is_due));
  if (ran != 0 && !instruction_ran) ++busy_cycles_;
  if (instruction_ran || !schedule_waits_for_instructions()) {
    for (Scheduled& entry : schedule_) --entry.delay;
  }
  schedule_moved_.wake_all();
}

// One entry that counts instructions makes them all do so.
bool Sfpu::schedule_waits_for_instructions() const {
  return std::any_of(schedule_.begin(), schedule_.end(),
                     std::mem_fn(&Scheduled::counts_instructions));
}

[[gnu::noinline]] void Sfpu::schedule_macro(const Work& load) {
  for (const SubUnit unit : sfpu::kMacroSubUnits) {
    const sfpu::MacroStep step = macro_step(load.op, unit, datapath_.settings(), load.source.chip);
    // A step displaces what was due in its place, even if it does nothing itself. The documentation
    // makes no exception for an all-zero one, but the vendor's reciprocal kernel relies on it.
    if (!step.op && step.delay == 0) continue;
    std::erase_if(schedule_, [&](const Scheduled& entry) {
      return entry.work.op.unit == unit && entry.delay == step.delay;
    });
    if (!step.op) continue;
    if (observer_ != nullptr) {
      observer_->on(event::MacroScheduled{load.source, step});
      if (unit == SubUnit::store)
        observer_->on(event::DestAccess{load.source, load.access.rows_for(*step.op),
                                        load.access.mapping, event::Use::write});
    }
    schedule_.push_back(
        {{load.source, *step.op, load.access}, step.delay, step.counts_instructions});
  }
}

void Sfpu::execute(const Work& work) {
  const Operation& op = work.op;
  if (op.accesses_dest()) return kRecompiled<&Sfpu::access_dest>(*this, work);
  datapath_.execute(op);
  if (op.opcode() == Opcode::SFPCONFIG) {
    matrix->block_move_columns(datapath_.settings().blocked_move_columns());
  }
}

// The cycles in which only results land are not taped, since they depend on the enabled lanes.
[[gnu::noinline]] void Sfpu::tape(const Work& work, bool is_issued, Cycle now) {
  if (datapath_.may_carry_data_into_settings(work.op)) tape_->spoil();
  if (work.op.opcode() == Opcode::SFPNOP) return;
  tape_->add([this, work, is_issued, now, tape = tape_] {
    datapath_.catch_up_with(now + tape->cycles_later());
    if (!is_issued || !datapath_.take_as_template(work.op)) execute(work);
  });
}

void Sfpu::tape_end_of_turn() {
  tape_->add([this, last = current_cycle() - 1, tape = tape_] {
    datapath_.catch_up_with(last + tape->cycles_later());
    if (!datapath_.settled()) wake();
  });
}

void Sfpu::access_dest(const Work& work) {
  const Operation& op = work.op;
  const DestRows rows = work.access.rows_for(op);
  const DestFormat format = work.access.format_for(op);
  if (op.unit == SubUnit::store) {
    const unsigned written =
        datapath_.store(op.vd, format, work.access.address, dest->edit(rows, 0, false));
    for (unsigned row = 0; row < sfpu::kLaneRows; ++row) dest->edit(rows, row, bit(written, row));
  } else {
    const DestRow* stored = dest->view(rows, 0, InvalidRows::as_stored);
    DestBlock copy;
    if (!dest->all_valid(rows)) {
      dest->read(rows, InvalidRows::zeros, copy);
      stored = reinterpret_cast<const DestRow*>(&copy);
    }
    datapath_.load(op.vd, format, work.access.address, stored);
  }
  if (is_following_data(observer_)) {
    const event::Use use = op.unit == SubUnit::store ? event::Use::write : event::Use::read;
    observer_->on(event::VectorDestAccess{{work.source, rows, work.access.mapping, use}});
  }
}

}  // namespace tensim
