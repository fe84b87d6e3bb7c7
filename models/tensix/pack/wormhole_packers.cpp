#include "models/tensix/pack/wormhole_packers.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "models/steady/tape.hpp"

namespace tensim {
namespace {

[[noreturn, gnu::noinline]] void throw_undefined_mask(unsigned mask) {
  throw_undefined(fmt::format("PACR with the packer mask {:#06b}", mask));
}

unsigned packers_named(isa::wormhole::PACR operands) {
  const unsigned mask = std::max(operands.packers(), 1U);
  constexpr uint32_t kDefined = 1 << 0b0001 | 1 << 0b0010 | 1 << 0b0100 | 1 << 0b1000 |
                                1 << 0b0011 | 1 << 0b1100 | 1 << 0b1111;
  if (!bit(kDefined, mask)) throw_undefined_mask(mask);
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

[[gnu::flatten]] Admission WormholePackers::try_issue(const Instruction& instruction, Cycle now) {
  if (instruction.opcode() == isa::Opcode::TBUFCMD) throw_opcode_not_modelled(instruction);
  const unsigned thread = instruction.thread;
  const unsigned named = packers_named({instruction.word});
#pragma GCC unroll 4
  for (unsigned index = 0; index < kWormholePackers; ++index) {
    const Packer& packer = packers_[index];
    if (packer.queue.size() - packer.read == parameters_.queue_depth && bit(named, index))
      return Stall{StallReason::unit_busy};
  }
  if (!port_.grant(thread, now)) return Stall{StallReason::unit_busy};
  port_.occupy(thread, now + 1);

  const auto first_read = [this] {
    return std::min(
        {packers_[0].read_due, packers_[1].read_due, packers_[2].read_due, packers_[3].read_due});
  };
  const Cycle due_before = first_read();
  if (instruction.opcode() != isa::Opcode::PACR) {
    issue_register_write(instruction, named, now);
  } else if (!issue_rows(instruction, named, now)) {
    issue_runs(instruction, named, now);
  }
  expect_work(first_read(), first_read() < due_before);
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
    Work& work = enqueue(packer, instruction, latched.bank(), start);
    PackRun& run = work.run;
    latch(run.settings, settings);
    plan_run(operands, context, *counters, span, run);
    note_rows(work);
    // Every PACR consults the address, though only a tile's first has any use for it.
    if (!std::exchange(packer.plans_tile, !run.last) || latched.is_observed())
      run.start = start_of_tile(latched, packer.index, *counters, sideband_);
  }
  for (AddressCounters* counters : counters_used) {
    if (counters != nullptr) apply_pack_address_mode(latched, operands.addr_mode(), *counters);
  }
}

bool WormholePackers::issue_rows(const Instruction& instruction, unsigned named, Cycle now) {
  const isa::wormhole::PACR operands{instruction.word};
  const unsigned thread = instruction.thread;
  if (operands.ovrd_thread_id() != 0 || operands.zero_write() != 0 || operands.flush() != 0 ||
      operands.last() != 0 || !is_plain())
    return false;
  const auto latched =
      PackerConfig::unobserved(*config, thread, config->bank_of(thread), Generation::wormhole);
  const uint64_t stamp = packers_[0].settings.stamp_of(latched, 0);
  const WormholePackSettings* first = packers_[std::countr_zero(named)].settings.value().get();
#pragma GCC unroll 4
  for (unsigned index = 0; index < kWormholePackers; ++index) {
    const Packer& packer = packers_[index];
    if (bit(named, index) && !(packer.plans_tile && packer.settings.is_current(stamp) &&
                               packer.settings.value()->packs_rows &&
                               packer.settings.value()->late_from == first->late_from))
      return false;
  }
  AddressCounters& counters = adcs->counters(thread, AdcUser::packer);
  const PackSpan span = span_of(operands, *first, counters);
  if (span.datums == 0 || (span.first_datum | span.datums) % kColumns != 0) return false;

  const Cycle start = now + parameters_.read_latency;
#pragma GCC unroll 4
  for (unsigned index = 0; index < kWormholePackers; ++index) {
    if (!bit(named, index)) continue;
    Packer& packer = packers_[index];
    Work& work = enqueue(packer, instruction, latched.bank(), start);
    PackRun& run = work.run;
    latch(run.settings, packer.settings.value());
    run.next_datum = first_dest_datum(span, latched, index);
    run.remaining = span.datums;
    run.kept = 0xFFFF;
    run.zeros = run.last = run.records_size = false;
    work.in_rows = true;
    work.accumulation_word = accumulation_word(latched.bank(), PackContext(latched, index).words());
  }
  apply_pack_address_mode(latched, operands.addr_mode(), counters);
  return true;
}

void WormholePackers::note_rows(Work& work) const {
  const PackRun& run = work.run;
  work.in_rows = run.settings->packs_rows && !run.zeros && run.remaining != 0 &&
                 (run.next_datum | run.remaining) % kColumns == 0;
  work.accumulation_word = accumulation_word(work.config_bank, run.settings->context_words);
}

const uint32_t* WormholePackers::accumulation_word(unsigned bank, uint32_t context_words) const {
  return &config->banks[bank][kAccumulation.word + context_words];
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
    note_rows(work);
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

bool WormholePackers::is_between_tiles() const {
  return std::ranges::all_of(
      packers_, [](const Packer& packer) { return packer.queue.empty() && !packer.plans_tile; });
}

void WormholePackers::schedule_read(Packer& packer) const {
  const bool can_read = packer.read < packer.queue.size() && has_room_for_beat(packer);
  packer.read_due =
      can_read ? std::max(packer.queue[packer.read].start, packer.pace.next_read()) : kNever;
}

void WormholePackers::drop_beat(Packer& packer) const {
  packer.beats.pop_front();
  packer.write_due = packer.beats.empty() ? kNever : packer.beats.front().due;
  if (rarely(packer.read_due == kNever)) schedule_read(packer);
}

[[gnu::flatten]] Cycle WormholePackers::step(Cycle now) {
  if (!is_plain() || keeps_histograms()) [[unlikely]]
    return step_with_care(now);
  Cycle next = kNever;
#pragma GCC unroll 1  // Four copies would not fit the host's instruction cache.
  for (Packer& packer : packers_) {
    if (packer.write_due <= now) write_row(packer, now);
    if (packer.read_due <= now) read_row(packer, now);
    next = std::min({next, packer.read_due, packer.write_due});
  }
  return next;
}

[[gnu::noinline]] Cycle WormholePackers::step_with_care(Cycle now) {
  Cycle next = kNever;
  for (Packer& packer : packers_) {
    if (packer.write_due <= now) write(packer, now);
    if (packer.read_due <= now) read(packer, now);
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
    move_data(tape_, [this, &packer, thread, counts_header = work.run.settings->counts_header] {
      sideband_.record_tile(packer.index, thread, packer.writer.lines_written(), counts_header);
    });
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
  if (thread == 2 && !packer.in_flight.drained(2, StallReason::packer_drain))
    sideband_.set_busy_for_thread2(packer.index, false);
  packer.queue.pop_front();
  --packer.read;
}

}  // namespace tensim
