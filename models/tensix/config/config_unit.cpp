#include "models/tensix/config/config_unit.hpp"

#include "models/common/bits.hpp"
#include "models/tensix/sync/stream_registers.hpp"

namespace tensim {
namespace {

using isa::Opcode;

// Whether RDCFG keeps its thread, and all but WRCFG, waiting until it has written its GPR.
constexpr bool reads_hold_on(Generation chip) { return chip == Generation::wormhole; }

}  // namespace

ConfigUnit::ConfigUnit(const sc_core::sc_module_name& name, const ConfigUnitParameters& parameters)
    : sc_module(name), parameters_(parameters) {}

Admission ConfigUnit::try_issue(const Instruction& instruction, Cycle now) {
  if (instruction.opcode() == Opcode::SETC16) {
    const isa::SETC16 operands{instruction.word};
    config->write_thread(instruction.thread, operands.reg(), operands.value());
    return {};
  }
  if (now < entry_free_at(instruction.opcode()) || !port_.grant(instruction.thread, now))
    return Stall{StallReason::unit_busy};
  const uint32_t cycles = start(instruction, now);
  port_.occupy(instruction.thread, now + cycles + jitter_.delay());
  busy_cycles_ += cycles;
  announce_activity(observer_, Part::config_unit, cycles, StallReason::idle, &instruction);
  if (instruction.opcode() == Opcode::RDCFG && reads_hold_on(instruction.chip)) {
    access_stage_free_at_ = now + parameters_.read_latency;
    return Admission::holding_thread(parameters_.read_latency);
  }
  return {};
}

// STREAMWRCFG enters the pipeline at its start, WRCFG one stage before the access, and the others
// at the access. None may overtake another.
Cycle ConfigUnit::entry_free_at(Opcode opcode) const {
  if (opcode == Opcode::STREAMWRCFG) return 0;
  return opcode == Opcode::WRCFG ? gpr_stage_free_at_ : access_stage_free_at_;
}

// Returns the cycles until the next instruction may start.
uint32_t ConfigUnit::start(const Instruction& instruction, Cycle now) {
  const unsigned thread = instruction.thread;
  const unsigned bank = config->state().bank_of(thread);
  const ConfigBank& words = config->state().banks[bank];
  switch (instruction.opcode()) {
    case Opcode::WRCFG: {
      const isa::WRCFG operands{instruction.word};
      const uint32_t count = operands.wr128b() != 0 ? 4 : 1;
      const uint32_t word = config->state().checked_word(operands.cfg_reg()) & -count;
      Write write{thread, false, bank, word, count, {}, now + parameters_.write_latency};
      for (uint32_t i = 0; i < count; ++i) {
        write.values[i] = gprs->read(thread, (operands.gpr() & -count) + i);
      }
      schedule(instruction, write);
      return 1;
    }
    case Opcode::RDCFG: {
      const isa::RDCFG operands{instruction.word};
      const uint32_t value = words[config->state().checked_word(operands.cfg_reg())];
      schedule(instruction,
               {thread, true, bank, operands.gpr(), 1, {value}, now + parameters_.read_latency});
      return 1;
    }
    case Opcode::RMWCIB0:
    case Opcode::RMWCIB1:
    case Opcode::RMWCIB2:
    case Opcode::RMWCIB3: {
      const isa::RMWCIB0 operands{instruction.word};
      const unsigned shift =
          8 * ((instruction.word >> 24) - static_cast<unsigned>(Opcode::RMWCIB0));
      config->modify(bank, operands.cfg_reg(), operands.mask() << shift, operands.data() << shift);
      if (observer_ != nullptr)
        observer_->on(event::ConfigWrite{instruction, bank, operands.cfg_reg(),
                                         operands.mask() << shift, operands.data() << shift});
      return 1;
    }
    case Opcode::CFGSHIFTMASK: {
      const isa::CFGSHIFTMASK operands{instruction.word};
      const uint32_t value = shift_and_mask(operands, thread, words);
      const uint32_t cycles = parameters_.shift_mask_latency;
      schedule(instruction, {thread, false, bank, operands.cfg_reg(), 1, {value}, now + cycles});
      return cycles;
    }
    case Opcode::STREAMWRCFG: {
      const isa::STREAMWRCFG operands{instruction.word};
      const uint32_t word = config->state().checked_word(operands.cfg_reg());
      const uint32_t source =
          config->state().get(thread, cfg::STREAM_ID_SYNC_SEC0_BankSel, operands.stream_id_sel());
      const uint32_t value = registers->read_register(
          stream::register_address(source, operands.stream_reg_addr()), now);
      schedule(instruction,
               {thread, false, bank, word, 1, {value}, now + parameters_.stream_write_latency});
      gpr_stage_free_at_ = access_stage_free_at_ - 1;
      return 1;
    }
    default: throw_opcode_not_modelled(instruction);
  }
}

uint32_t ConfigUnit::shift_and_mask(isa::CFGSHIFTMASK operands, unsigned thread,
                                    const ConfigBank& bank) const {
  constexpr uint32_t kThreadsOwn = 3;
  const uint32_t scratch = operands.scratch_sel() == kThreadsOwn ? thread : operands.scratch_sel();
  const auto rotation = static_cast<int>(operands.right_cshift_amt());
  const uint32_t field = std::rotr(~0U >> (31 - operands.mask_width()), rotation);
  const uint32_t operand =
      std::rotr(bank[cfg::SCRATCH_SEC0_val.on(Generation::blackhole).word + scratch], rotation) &
      field;
  const uint32_t old = bank[config->state().checked_word(operands.cfg_reg())] &
                       (operands.disable_mask_on_old_val() != 0 ? ~0U : ~field);
  const bool inverted = bit(operands.operation(), 2);
  const uint32_t logical = inverted ? ~operand : operand;
  switch (operands.operation() & 3) {
    case 0: return old | logical;
    case 1: return old & logical;
    case 2: return old ^ logical;
    default: return inverted ? old - operand : old + operand;
  }
}

void ConfigUnit::schedule(const Instruction& instruction, const Write& write) {
  if (observer_ != nullptr) {
    for (uint32_t i = 0; !write.to_gpr && i < write.count; ++i)
      observer_->on(
          event::ConfigWrite{instruction, write.bank, write.index + i, ~0U, write.values[i]});
    observer_->on(event::Completion{instruction, write.due});
  }
  writes_.push_back(write);
  if (!write.to_gpr) access_stage_free_at_ = write.due;
  in_flight_.enter(write.thread);
  wake();
}

Stall ConfigUnit::drained(unsigned thread, Cycle /*now*/) {
  return in_flight_.drained(thread, StallReason::config_drain);
}

Stall ConfigUnit::try_post(const RegisterStore& store) {
  if (stores_.size() >= parameters_.store_queue_depth) {
    return {StallReason::register_store, &store_landed_};
  }
  stores_.push_back(store);
  stores_.back().arrival += jitter_.delay();
  wake();
  return {};
}

Stall ConfigUnit::stores_landed(CoreId core) {
  for (const RegisterStore& store : stores_) {
    if (store.core == core) return {StallReason::register_store, &store_landed_};
  }
  return {};
}

Cycle ConfigUnit::step(Cycle now) {
  for (; !writes_.empty() && writes_.front().due <= now; writes_.pop_front()) land(writes_.front());
  // Instructions come first, so a run of WRCFGs starves the cores.
  if (!stores_.empty() && stores_.front().arrival <= now && now >= access_stage_free_at_) {
    land(stores_.front());
    stores_.pop_front();
    store_landed_.wake_all();
  }
  return is_idle() ? kNever : now + 1;
}

void ConfigUnit::land(const Write& write) {
  for (uint32_t i = 0; i < write.count; ++i) {
    if (write.to_gpr) {
      gprs->write(write.thread, write.index + i, write.values[i]);
    } else {
      config->write(write.bank, write.index + i, write.values[i]);
    }
  }
  in_flight_.leave(write.thread);
}

void ConfigUnit::land(const RegisterStore& store) {
  switch (store.target) {
    case RegisterStore::Target::gpr: gprs->write(store.owner, store.index, store.value); break;
    case RegisterStore::Target::bank: config->write(store.owner, store.index, store.value); break;
    case RegisterStore::Target::both_banks:
      config->write(0, store.index, store.value);
      config->write(1, store.index, store.value);
      break;
  }
}

}  // namespace tensim
