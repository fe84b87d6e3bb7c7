#include "models/riscv/core.hpp"

#include <fmt/format.h>

#include "models/isa/instructions.hpp"
#include "models/riscv/integer_ops.hpp"

namespace tensim::riscv {
namespace {

[[noreturn, gnu::noinline]] void throw_wild_fetch(uint32_t address) {
  throw_undefined(fmt::format("instruction fetch from {:#x}, which is not a word of L1", address));
}

}  // namespace

Core::Core(const sc_core::sc_module_name& name, CoreId id, const ChipDescription& chip,
           SharedByCores& shared)
    : sc_module(name),
      data_cache(chip.riscv.data_cache_lines),
      stores("stores", chip.riscv, data_cache, shared.store_ports),
      shared_(shared),
      id_(id),
      chip_(chip.generation),
      traits_(core_traits_of(chip.generation)),
      pipeline_(number_of_pipeline(chip.riscv)),
      local_ram_bytes_(is_trisc(id) ? chip.trisc_ram_bytes : chip.brisc_ram_bytes),
      local_ram_(divide_rounding_up(local_ram_bytes_, 4)),
      parameters_(chip.riscv) {
  stores.l1(l1);
  stores.bus(bus);
}

void Core::end_of_elaboration() {
  l1_bytes_ = l1->view(0, l1->size());
  instruction_ram_ = bus->instruction_ram(id_);
}

void Core::enter_reset() {
  before_change_to_self();
  stores.discard();
  data_cache.flush();
  state_.reset();
}

void Core::leave_reset(uint32_t pc, bool clear_local_ram) {
  take_back();
  state_.emplace(id_, traits_, parameters_, l1_bytes_.size());
  state_->pc = pc;
  calls.restart();
  state_->scoreboard.hold_until(current_cycle() + jitter_.delay());
  state_->fetch_unit.restart(pc, state_->scoreboard.stage_free_at());
  if (clear_local_ram && traits_.clears_local_ram) {
    std::fill(local_ram_.begin(), local_ram_.end(), 0);
    state_->local_ram_ready_at =
        current_cycle() + local_ram_bytes_ / parameters_.local_ram_clear_bytes_per_cycle;
  }
  wake();
}

std::span<uint8_t> Core::aliased_bytes(uint32_t address, size_t most) {
  const size_t offset = address % map::kLocalRamAliasStride;
  const std::span<uint8_t> rest = local_bytes().subspan(offset % local_ram_bytes_);
  return rest.first(std::min({most, rest.size(), map::kLocalRamAliasStride - offset}));
}

size_t Core::read_local_ram(uint32_t address, std::span<uint8_t> bytes) {
  take_back();
  const std::span<const uint8_t> own = aliased_bytes(address, bytes.size());
  std::ranges::copy(own, bytes.begin());
  return own.size();
}

uint32_t Core::read_local_word(uint32_t address) {
  std::array<uint8_t, 4> word{};
  read_local_ram(address, word);
  return load_as<uint32_t>(word.data());
}

size_t Core::write_local_ram(uint32_t address, std::span<const uint8_t> bytes) {
  before_change_to_self();
  const std::span<uint8_t> own = aliased_bytes(address, bytes.size());
  std::ranges::copy(bytes.first(own.size()), own.begin());
  return own.size();
}

void Core::invalidate_instruction_cache() {
  before_change_to_self();
  if (!state_) return;
  state_->fetch_unit.invalidate();
  wake();  // A fetch under way starts again.
}

void Core::allow_branch_prediction(bool allowed) {
  if (allowed != prediction_allowed_) before_change_to_self();
  prediction_allowed_ = allowed;
}

inline uint32_t Core::fetch() {
  const uint32_t pc = state_->pc;
  if (rarely(!is_word_of_l1(pc))) return fetch_outside_l1();
  if (state_->spin.on_trial()) l1->watch(pc, *this);
  l1->claims().before_read(pc, 4);
  return load_as<uint32_t>(&l1_bytes_[pc]);
}

[[gnu::always_inline]] inline Cycle Core::issue_here(Cycle now, DecodeCache& cache) {
  State& state = *state_;
  if (rarely(now < state.scoreboard.stage_free_at())) return state.scoreboard.stage_free_at();
  if (!state.has_fetched) [[likely]] {
    if (const Cycle there = state.fetch_unit.ready_at(state.pc, now); rarely(now < there))
      return there;
    const uint32_t word = fetch();
    state.has_fetched = true;
    if (isa::is_inline_word(word)) {
      state.fetched = {word, isa::from_inline_word(word)};
    } else {
      state.fetched = cache.decoded(word, chip_);
    }
  }
  const Decoded& instruction = state.fetched;
  if (instruction.op == Op::tensix && state.scoreboard.has_retire_slot(now))
    return execute_inline_words(instruction, now);
  if (const Cycle ready = state.scoreboard.issue_cycle(instruction); rarely(now < ready))
    return ready;

  switch (instruction.kind) {
    case Kind::arithmetic: return execute_arithmetic(instruction, now);
    case Kind::multiply_divide: return execute_multiply_divide(instruction, now);
    case Kind::upper_pc: return execute_auipc(instruction, now);
    case Kind::branch:
    case Kind::jump:
    case Kind::jump_register: return execute_jump(instruction, now);
    case Kind::load: return execute_load(instruction, now);
    case Kind::store:
      return execute_store(instruction, access_of(instruction), state.x[instruction.rs2], now);
    default: return execute_other(instruction, now);
  }
}

[[gnu::noinline]] Cycle Core::take_any_turn(Cycle now, DecodeCache& cache) {
  if (!state_) return kNever;
  std::optional<State::WaitingLoad>& load = state_->waiting_load;
  uint32_t blamed_pc = load ? load->access.pc : 0;
  state_->spin.drop_unneeded(state_->fetch_unit.journal);
  try {
    const Cycle load_due = load ? retry_waiting_load(*load, now) : kNever;
    blamed_pc = state_->pc;
    if (state_->paused) return load_due;
    return std::min(load_due, is_timing(observer_) ? issue_and_announce(now, cache)
                              : tape_ != nullptr   ? issue_and_trace(now, cache)
                                                   : issue(now, cache));
  } catch (Fault& fault) {
    fault.site = site(blamed_pc, now);
    throw;
  }
}

// Most turns have no load waiting and nobody timing or taping them, and only those can run ahead.
[[gnu::flatten]] Cycle Core::step(Cycle now) {
  if (is_ahead_) [[unlikely]] {
    if (now < due_) return due_;
    confirm_running_ahead();
  }
  DecodeCache& cache = shared_.code->words;
  if (!state_ || state_->waiting_load || state_->paused ||
      (!is_plain() && (is_timing(observer_) || tape_ != nullptr))) [[unlikely]]
    return due_ = take_any_turn(now, cache);

  if (rarely(may_go_on_ahead_) && can_run_ahead() && can_start_afresh(now)) {
    state_->has_fetched = false;
    run_ahead();
    if (is_ahead_) return due_;
  }
  const uint64_t executed = instructions_;
  state_->spin.drop_unneeded(state_->fetch_unit.journal);
  try {
    due_ = issue_here(now, cache);
  } catch (Fault& fault) {
    fault.site = site(state_->pc, now);
    throw;
  }
  if (instructions_ != executed && would_gain_by_running_ahead(cache) && can_run_ahead())
    run_ahead();
  return due_;
}

[[gnu::noinline]] uint32_t Core::fetch_outside_l1() {
  const std::optional<uint32_t> word = instruction_at(state_->pc);
  if (!word) throw_wild_fetch(state_->pc);
  if (state_->spin.on_trial()) instruction_ram_->watchpoint.add(*this);
  return *word;
}

std::optional<uint32_t> Core::instruction_at(uint32_t pc) const {
  if (pc % 4 != 0) return std::nullopt;
  if (pc < l1_bytes_.size()) return load_as<uint32_t>(&l1_bytes_[pc]);
  const uint32_t offset = pc - InstructionRam::kBase;
  if (instruction_ram_ == nullptr || offset >= InstructionRam::kBytes) return std::nullopt;
  return instruction_ram_->read(offset);
}

[[gnu::noinline]] Cycle Core::issue(Cycle now, DecodeCache& cache) {
  return issue_here(now, cache);
}

Cycle Core::complete(const Decoded& instruction, Cycle result_at, Cycle stage_free_at) {
  state_->scoreboard.issue(instruction.rd, result_at, stage_free_at);
  state_->x[0] = 0;
  state_->pc += 4;
  state_->has_fetched = false;
  ++instructions_;
  return stage_free_at;
}

Cycle Core::execute_arithmetic(const Decoded& instruction, Cycle now) {
  const uint32_t b = state_->x[instruction.rs2] + instruction.immediate;  // It has only one.
  state_->x[instruction.rd] = compute(instruction.op, state_->x[instruction.rs1], b);
  return complete(instruction, now + 1, now + 1);
}

[[gnu::noinline]] Cycle Core::execute_multiply_divide(const Decoded& instruction, Cycle now) {
  const uint32_t a = state_->x[instruction.rs1];
  const uint32_t b = state_->x[instruction.rs2];
  state_->x[instruction.rd] = compute(instruction.op, a, b);
  if (instruction.op <= Op::mulhu)
    return complete(instruction, now + parameters_.multiply_latency,
                    now + parameters_.multiply_cycles);
  const Cycle done = now + divide_cycles(instruction.op, a, b);
  return complete(instruction, done, done);
}

Cycle Core::execute_auipc(const Decoded& instruction, Cycle now) {
  state_->x[instruction.rd] = state_->pc + instruction.immediate;
  return complete(instruction, now + 1, now + 1);
}

// The divider skips the dividend's leading zeros, four at a time.
uint32_t Core::divide_cycles(Op op, uint32_t dividend, uint32_t divisor) const {
  const bool is_signed = op == Op::div || op == Op::rem;
  if (divisor <= 1 || (is_signed && dividend == 0x80000000 && divisor == ~0U)) {
    return parameters_.divide_trivial_cycles;
  }
  const uint32_t magnitude = is_signed && as_signed(dividend) < 0 ? 0 - dividend : dividend;
  constexpr uint32_t kMostSkipped = 7;
  const uint32_t skipped = std::countl_zero(magnitude | 1) / 4;
  const uint32_t most = std::max(parameters_.divide_min_cycles, parameters_.divide_max_cycles);
  return most - (most - parameters_.divide_min_cycles) * skipped / kMostSkipped;
}

void Core::follow_calls(const Decoded& jump, uint32_t pc, uint32_t outcome) {
  if (jump.rd == CallTree::kReturnAddressRegister) {
    calls.on_call(pc);
  } else if (jump.kind == Kind::jump_register) {
    calls.on_return(outcome);
  }
}

Cycle Core::execute_jump(const Decoded& instruction, Cycle now) {
  State& state = *state_;
  const uint32_t pc = state.pc;
  const uint32_t outcome =
      outcome_of(instruction.kind, instruction.op, pc, state.x[instruction.rs1],
                 state.x[instruction.rs2], instruction.immediate);
  // Here it has a source line.
  if (instruction.kind == Kind::jump_register && !instruction_at(outcome))
    throw_wild_fetch(outcome);
  state.x[instruction.rd] = pc + 4;
  follow_calls(instruction, pc, outcome);
  const Cycle next = complete(instruction, now + 1,
                              state.fetch_unit.resolve(pc, outcome, predicts_branches(), now));
  if (outcome != FetchUnit::kNotTaken) state.pc = outcome;
  if (outcome > pc || state.spin.proven()) return next;
  const bool repeats = state.spin.may_repeat(outcome, state.x);
  state.spin.note_jump(outcome, state.x, repeats);
  if (repeats && !state.waiting_load && stores.empty() &&
      state.spin.try_turn(state.scoreboard, state.fetch_unit, data_cache, instructions_, now)) {
    set_spinning(true);
  }
  return next;
}

Cycle Core::execute_csr(const Decoded& instruction, Cycle now) {
  constexpr uint32_t kFcsr = 0x003;
  State& state = *state_;
  if (state.waiting_load) return kNever;
  state.spin.forget();
  const uint32_t number = instruction.word >> 20;
  const CsrFile::Progress progress{now, instructions_};
  const std::optional<uint32_t> vector_value = state.vector_unit.read_csr(number);
  const std::optional<unsigned> status = state.csrs.live_status(number);
  const bool replaces = instruction.op == Op::csrrw || instruction.op == Op::csrrwi;
  const uint32_t old = replaces && instruction.rd == 0 ? 0  // This form does not read.
                       : number == kFcsr               ? state.float_unit.fcsr
                       : vector_value                  ? *vector_value
                       : status                        ? bus->read_status(id_, *status, now)
                                                       : state.csrs.read(number, progress);

  const uint32_t operand = state.x[instruction.rs1] | instruction.immediate;
  const bool sets = instruction.op == Op::csrrs || instruction.op == Op::csrrsi;
  if (replaces || bits(instruction.word, 15, 5) != 0) {
    const uint32_t value = replaces ? operand : sets ? old | operand : old & ~operand;
    if (number == kFcsr) {
      state.float_unit.fcsr = value & 0xFF;
    } else if (!state.vector_unit.write_csr(number, value)) {
      state.csrs.write(number, value, progress);
      if (!state.csrs.caches_data()) data_cache.flush();
    }
  }
  state.x[instruction.rd] = old;
  return complete_serialising(instruction, now);
}

// Nothing else issues until this instruction has retired.
Cycle Core::complete_serialising(const Decoded& instruction, Cycle now) {
  const Cycle retired = state_->scoreboard.serialised_at(now, parameters_);
  return complete(instruction, retired, retired);
}

Cycle Core::execute_vector(const Decoded& instruction, Cycle now) {
  if (id_ != CoreId::trisc2) throw_undefined("only trisc2 has vector instructions");
  State& state = *state_;
  state.spin.forget();
  if (instruction.op != Op::vector_arithmetic) {
    const Cycle quiet = std::max(await_quiet_memory(now),
                                 is_local(state.x[instruction.rs1]) ? state.local_ram_ready_at : 0);
    if (quiet > now) return quiet;
  }
  const unsigned micro_ops = state.vector_unit.execute(instruction.word, state.x, state.float_unit,
                                                       state.csrs.cfg0(), *this);
  if (instruction.op == Op::vector_configure) return complete_serialising(instruction, now);
  return complete(instruction, now + micro_ops - 1 + parameters_.float_latency, now + micro_ops);
}

[[gnu::noinline]] Cycle Core::execute_other(const Decoded& instruction, Cycle now) {
  State& state = *state_;
  if (instruction.format == Format::atomic) return execute_atomic(instruction, now);
  if (instruction.format == Format::csr || instruction.format == Format::csr_immediate)
    return execute_csr(instruction, now);
  switch (instruction.op) {
    case Op::float_load: return execute_load(instruction, now);
    case Op::float_store:
      return execute_store(instruction, access_of(instruction),
                           state.float_unit.f[instruction.rs2 % 32], now);
    case Op::float_arithmetic:
      state.spin.forget();
      state.float_unit.execute(instruction.word, state.x, state.csrs.cfg0());
      return complete(instruction, now + parameters_.float_latency, now + 1);
    case Op::vector_arithmetic:
    case Op::vector_memory:
    case Op::vector_configure: return execute_vector(instruction, now);
    case Op::fence_i: return complete(instruction, now + 1, now + 1);  // A nop on silicon too.
    case Op::fence:
      if (!traits_.fence_orders) return complete(instruction, now + 1, now + 1);
      if (const Cycle quiet = await_quiet_memory(now); quiet > now) return quiet;
      if (observer_ != nullptr) observer_->on(event::CoreFence{id_});
      data_cache.flush();
      return complete_serialising(instruction, now);
    case Op::ebreak:
    case Op::ecall: state.paused = true; return kNever;
    case Op::mret: throw_not_modelled("interrupts");
    default: throw_undefined("illegal instruction");
  }
}

}  // namespace tensim::riscv
