#include "models/tensix/pack/wormhole_packers.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"

namespace tensim {
namespace {

unsigned packers_named(isa::wormhole::PACR operands) {
  const unsigned mask = std::max(operands.packers(), 1U);
  if (!std::has_single_bit(mask) && mask != 0b0011 && mask != 0b1100 && mask != 0b1111) {
    throw_undefined(fmt::format("PACR with the packer mask {:#06b}", mask));
  }
  return mask;
}

}  // namespace

WormholePackers::WormholePackers(const sc_core::sc_module_name& name,
                                 const PackerParameters& parameters, L1Arbiter& arbiter)
    : Packers(name),
      parameters_(parameters),
      packers_{{{0, {L1Client::packer0, arbiter, parameters_, kColumns}},
                {1, {L1Client::packer1, arbiter, parameters_, kColumns}},
                {2, {L1Client::packer2, arbiter, parameters_, kColumns}},
                {3, {L1Client::packer3, arbiter, parameters_, kColumns}}}} {}

Admission WormholePackers::try_issue(const Instruction& instruction, Cycle now) {
  if (instruction.opcode() == isa::Opcode::TBUFCMD) throw_opcode_not_modelled(instruction);
  const unsigned thread = instruction.thread;
  const unsigned named = packers_named({instruction.word});
  Cycle due_before = kNever;
  for (const Packer& packer : packers_) {
    due_before = std::min(due_before, packer.read_due);
    if (packer.queue.size() - packer.read == parameters_.queue_depth && bit(named, packer.index)) {
      return Stall{StallReason::unit_busy};
    }
  }
  if (!port_.grant(thread, now)) return Stall{StallReason::unit_busy};
  port_.occupy(thread, now + 1);

  if (instruction.opcode() == isa::Opcode::PACR) {
    issue_runs(instruction, named, now);
  } else {
    issue_register_write(instruction, named, now);
  }
  Cycle first_read = kNever;
  for (const Packer& packer : packers_) first_read = std::min(first_read, packer.read_due);
  expect_work(first_read, first_read < due_before);
  return {};
}

// The caller fills in the run.
WormholePackers::Work& WormholePackers::enqueue(Packer& packer, const Instruction& instruction,
                                                unsigned config_bank, Cycle start) {
  packer.in_flight.enter(instruction.thread);
  if (instruction.thread == 2) sideband_.set_busy_for_thread2(packer.index, true);
  Work& work = packer.queue.extend();
  work.instruction = instruction;
  work.config_bank = config_bank;
  work.start = start;
  if (packer.read + 1 == packer.queue.size()) schedule_read(packer);
  return work;
}

[[gnu::noinline, gnu::flatten]] void WormholePackers::issue_runs(const Instruction& instruction,
                                                                 unsigned named, Cycle now) {
  const isa::wormhole::PACR operands{instruction.word};
  const unsigned thread = instruction.thread;
  const PackerConfig latched(*config, thread, config->bank_of(thread), Generation::wormhole);
  std::array<AddressCounters*, kThreads> counters_used{};
  PackSpan span;
  for (Packer& packer : packers_) {
    if (!bit(named, packer.index)) continue;
    const PackContext context(latched, packer.index);
    const unsigned owner = operands.ovrd_thread_id() != 0
                               ? context.get(cfg::THCON_SEC0_REG1_Addr_cnt_context) % kThreads
                               : thread;
    AddressCounters*& counters = counters_used[owner];
    if (counters == nullptr) counters = &adcs->counters(owner, AdcUser::packer);
    const auto& settings =
        packer.settings.get(latched, 0, [index = packer.index](const PackerConfig& view) {
          return decode_wormhole_pack_settings({view, index});
        });
    const Cycle start = now + parameters_.read_latency + jitter_.delay();
    PackRun& run = enqueue(packer, instruction, latched.bank(), start).run;
    latch(run.settings, settings);
    plan_run(operands, context, *counters, span, run);
    // Every PACR consults the address, though only a tile's first has any use for it.
    if (!std::exchange(packer.plans_tile, !run.last) || latched.is_observed())
      run.start = start_of_tile(latched, packer.index, *counters, sideband_);
  }
  for (AddressCounters* counters : counters_used) {
    if (counters != nullptr) apply_pack_address_mode(latched, operands.addr_mode(), *counters);
  }
}

[[gnu::noinline]] void WormholePackers::issue_register_write(const Instruction& instruction,
                                                             unsigned named, Cycle now) {
  const isa::wormhole::PACR_SETREG operands{instruction.word};
  if (operands.push() == 0 || operands.flush() == 0 || operands.last() != 0 || named != 0b1111) {
    throw_not_modelled("PACR_SETREG in any but its documented form");
  }
  const PackerConfig latched(*config, instruction.thread);
  const auto planned =
      sideband_.register_write(operands, latched.format(cfg::THCON_SEC0_REG1_Out_data_format));
  const auto shared = planned ? std::make_shared<PackerSideband::RegisterWrite>(*planned) : nullptr;
  for (Packer& packer : packers_) {
    PackRun flush{std::make_shared<WormholePackSettings>(PackContext(latched, packer.index))};
    flush.last = true;
    Work& work = enqueue(packer, instruction, latched.bank(), now + parameters_.read_latency);
    work.run = std::move(flush);
    work.register_write = shared;
    packer.plans_tile = false;
  }
}

Stall WormholePackers::drained(unsigned thread, Cycle /*now*/) {
  for (unsigned index = 0; index < packers_.size(); ++index) {
    if (const Stall stall = packer_drained(index, thread)) return stall;
  }
  return {};
}

Stall WormholePackers::packer_drained(unsigned index, unsigned thread) {
  return packers_[index].in_flight.drained(thread, StallReason::packer_drain);
}

Cycle WormholePackers::busy_cycles() const {
  Cycle busiest = 0;
  for (const Packer& packer : packers_) busiest = std::max(busiest, packer.pace.busy_cycles());
  return busiest;
}

void WormholePackers::schedule_read(Packer& packer) const {
  const bool can_read =
      packer.read < packer.queue.size() && packer.beats.size() <= parameters_.write_latency;
  packer.read_due =
      can_read ? std::max(packer.queue[packer.read].start, packer.pace.next_read()) : kNever;
}

void WormholePackers::drop_beat(Packer& packer) const {
  packer.beats.pop_front();
  packer.write_due = packer.beats.empty() ? kNever : packer.beats.front().due;
  if (packer.read_due == kNever) schedule_read(packer);
}

Cycle WormholePackers::step(Cycle now) {
  const bool takes_shortcuts =
      has_one_port_each_ && observer_ == nullptr && !jitter_.on() && !keeps_histograms();
  Cycle next = kNever;
#pragma GCC unroll 4
  for (Packer& packer : packers_) {
    if (packer.write_due <= now) takes_shortcuts ? write_row(packer, now) : write(packer, now);
    if (packer.read_due <= now) takes_shortcuts ? read_row(packer, now) : read(packer, now);
    next = std::min({next, packer.read_due, packer.write_due});
  }
  if (is_timing(observer_)) announce_state(next, now);
  return next;
}

[[gnu::noinline]] void WormholePackers::announce_state(Cycle next, Cycle now) {
  bool held_by_l1 = false;
  const Instruction* oldest = nullptr;
  for (const Packer& packer : packers_) {
    held_by_l1 |= packer.read < packer.queue.size() && packer.pace.held_by_l1();
    if (oldest == nullptr && !packer.queue.empty()) oldest = &packer.queue.front().instruction;
  }
  Packers::announce_state(oldest, next <= now, held_by_l1);
}

[[gnu::noinline]] void WormholePackers::retire(Packer& packer) {
  Work& work = packer.queue.front();
  const unsigned thread = work.instruction.thread;
  if (work.run.records_size) {
    sideband_.record_tile(packer.index, thread, packer.writer.lines_written(),
                          work.run.settings->counts_header);
  }
  if (work.register_write) [[unlikely]] {
    if (work.register_write.use_count() == 1) {
      if (observer_ != nullptr)
        observer_->on(event::UnitAccess{work.instruction, work.register_write->address, 4,
                                        event::Use::write, work.register_write->value});
      registers->write_register(work.register_write->address, work.register_write->value);
    }
    work.register_write.reset();
  }
  if (observer_ != nullptr) observer_->on(event::Completion{work.instruction, current_cycle()});
  release(packer, thread);
}

void WormholePackers::release(Packer& packer, unsigned thread) {
  packer.in_flight.leave(thread);
  if (!packer.in_flight.drained(2, StallReason::packer_drain))
    sideband_.set_busy_for_thread2(packer.index, false);
  packer.queue.pop_front();
  --packer.read;
}

}  // namespace tensim
