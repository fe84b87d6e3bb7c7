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

void WormholePackers::TilePosition::advance(unsigned datums, const PackRun& run) {
  column = (column + datums) % kColumns;
  if (column != 0) return;
  unsigned& inner = run.faces_first ? face : row;
  unsigned& outer = run.faces_first ? row : face;
  if (++inner == run.rows_per_face) {
    inner = 0;
    ++outer;
  }
}

Cycle WormholePackers::Packer::read_due() const {
  return read < queue.size() && !beats.full() ? std::max(queue[read].start, pace.next_read())
                                              : kNever;
}

WormholePackers::WormholePackers(const sc_core::sc_module_name& name,
                                 const PackerParameters& parameters, L1Arbiter& arbiter)
    : Packers(name), parameters_(parameters) {
  using enum L1Client;
  for (const L1Client client : {packer0, packer1, packer2, packer3}) {
    packers_.emplace_back(PackPace(client, arbiter, parameters_, kColumns));
  }
}

Admission WormholePackers::try_issue(const Instruction& instruction, Cycle now) {
  if (instruction.opcode() == isa::Opcode::TBUFCMD) throw_opcode_not_modelled(instruction);
  const unsigned thread = instruction.thread;
  const unsigned named = packers_named({instruction.word});
  for (unsigned index = 0; index < packers_.size(); ++index) {
    const Packer& packer = packers_[index];
    if (bit(named, index) && packer.queue.size() - packer.read == parameters_.queue_depth) {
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
  wake();
  return {};
}

void WormholePackers::enqueue(unsigned index, Work work) {
  Packer& packer = packers_[index];
  if (packer.queue.capacity() == 0) {  // Most tiles of a chip never pack.
    packer.beats.set_capacity(parameters_.write_latency + 1);
    packer.queue.set_capacity(parameters_.queue_depth + packer.beats.capacity());
  }
  packer.in_flight.enter(work.instruction.thread);
  sideband_.set_busy_for_thread2(index, static_cast<bool>(packer_drained(index, 2)));
  packer.queue.push_back(std::move(work));
}

void WormholePackers::issue_runs(const Instruction& instruction, unsigned named, Cycle now) {
  const isa::wormhole::PACR operands{instruction.word};
  const unsigned thread = instruction.thread;
  const PackerConfig latched(config->state(), thread);
  unsigned counters_used = 0;
  for (unsigned index = 0; index < packers_.size(); ++index) {
    if (!bit(named, index)) continue;
    const PackContext context(latched, index);
    const unsigned owner = operands.ovrd_thread_id() != 0
                               ? context.get(cfg::THCON_SEC0_REG1_Addr_cnt_context) % kThreads
                               : thread;
    counters_used |= 1U << owner;
    enqueue(index, {instruction, config->state().bank_of(thread),
                    now + parameters_.read_latency + jitter_.delay(),
                    plan_run(operands, context, adcs->counters(owner, AdcUser::packer), sideband_),
                    nullptr});
  }
  for (unsigned owner = 0; owner < kThreads; ++owner) {
    if (!bit(counters_used, owner)) continue;
    apply_pack_address_mode(latched, operands.addr_mode(), adcs->counters(owner, AdcUser::packer));
  }
}

void WormholePackers::issue_register_write(const Instruction& instruction, unsigned named,
                                           Cycle now) {
  const isa::wormhole::PACR_SETREG operands{instruction.word};
  if (operands.push() == 0 || operands.flush() == 0 || operands.last() != 0 || named != 0b1111) {
    throw_not_modelled("PACR_SETREG in any but its documented form");
  }
  const PackerConfig latched(config->state(), instruction.thread);
  const auto planned =
      sideband_.register_write(operands, latched.format(cfg::THCON_SEC0_REG1_Out_data_format));
  const auto shared = planned ? std::make_shared<PackerSideband::RegisterWrite>(*planned) : nullptr;
  for (unsigned index = 0; index < packers_.size(); ++index) {
    PackRun flush;
    flush.conversion = PackContext(latched, index).conversion();
    flush.last = true;
    enqueue(index, {instruction, config->state().bank_of(instruction.thread),
                    now + parameters_.read_latency, flush, shared});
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

Cycle WormholePackers::step(Cycle now) {
  Cycle next = kNever;
  bool held_by_l1 = false;
  const Instruction* oldest = nullptr;
  for (unsigned index = 0; index < packers_.size(); ++index) {
    const Packer& packer = packers_[index];
    if (!packer.beats.empty() && packer.beats.front().due <= now) {
      on_behalf_of(packer.queue.front().instruction, now, [&] { write(index); });
    }
    if (packer.read_due() <= now) {
      on_behalf_of(packer.queue[packer.read].instruction, now, [&] { read(index, now); });
    }
    next = std::min({next, packer.read_due(), packer.beats.empty() ? kNever : packer.beats[0].due});
    held_by_l1 |= packer.read < packer.queue.size() && packer.pace.held_by_l1();
    if (oldest == nullptr && !packer.queue.empty()) oldest = &packer.queue.front().instruction;
  }
  announce_state(oldest, next <= now, held_by_l1);
  return next;
}

LivePackerConfig WormholePackers::live_config(const Work& work) const {
  return {config->state(), work.instruction.thread, work.config_bank};
}

bool WormholePackers::accumulates(const Work& work) const {
  return live_config(work).flag(cfg::THCON_SEC0_REG1_Pack_L1_Acc, work.run.context_words);
}

// Empty while another unit has DEST.
std::optional<PackRow> WormholePackers::read_dest(unsigned index, unsigned count, Cycle now) {
  Packer& packer = packers_[index];
  const Work& work = packer.queue[packer.read];
  const PackRun& run = work.run;
  const DestRows rows = DestMapping::from(live_config(work))
                            .rows(run.next_datum / kColumns, 1, run.conversion.dest_32b);
  if (!dest->is_free(rows, now)) return std::nullopt;
  DestBlock data;
  dest->read(rows, InvalidRows::zeros, data);
  if (observer_ != nullptr)
    observer_->on(event::DestAccess{work.instruction, rows, DestMapping{}, event::Use::read});
  const uint16_t mask = run.edge_masks.at(packer.position.face, packer.position.row);
  const PackRow row = run.conversion.from_dest(data.high[0], data.low[0], mask, noise_);
  packer.position.advance(count, run);

  bool binned = false;
  for (unsigned thread = 0; thread < kThreads; ++thread) {
    binned |= config->state().get(thread, cfg::ENABLE_ACC_STATS_Enable) != 0;
  }
  // Only packer 0's largest exponent can be read.
  const unsigned shift = run.conversion.intermediate == FormatCode::int16 ? 0 : 23;
  for (unsigned i = 0; (binned || index == 0) && i < count; ++i) {
    sideband_.record_exponent(index, bits(row[run.next_datum % kColumns + i], shift, 8), binned);
  }
  return row;
}

PackRow WormholePackers::read_l1(const PackRun& run, uint32_t address, unsigned count) {
  const unsigned size = stride_bytes_of(run.conversion.intermediate);
  PackRow row{};
  for (unsigned i = 0; i < count; ++i) {
    uint32_t raw = 0;
    std::memcpy(&raw, l1->view(address + (run.next_datum + i) * size, size).data(), size);
    row[run.next_datum % kColumns + i] = run.conversion.from_l1(raw);
  }
  return row;
}

// Takes as many datums as share a row and an edge mask.
void WormholePackers::read(unsigned index, Cycle now) {
  Packer& packer = packers_[index];
  Work& work = packer.queue[packer.read];
  PackRun& run = work.run;
  const unsigned column = run.next_datum % kColumns;
  const unsigned count =
      std::min(run.remaining, kColumns - std::max(column, packer.position.column));
  std::optional<PackRow> row = PackRow{};
  if (!run.zeros && count != 0) {
    row = run.l1_address ? read_l1(run, *run.l1_address, count) : read_dest(index, count, now);
    if (!row) return;
    if (observer_ != nullptr && run.l1_address) {
      const uint32_t size = stride_bytes_of(run.conversion.intermediate);
      observer_->on(event::UnitAccess{work.instruction, *run.l1_address + run.next_datum * size,
                                      count * size, event::Use::read});
    }
    if (is_following_data(observer_))
      observer_->on(
          event::Conversion{Part::packer, run.conversion.intermediate, run.conversion.out});
    run.conversion.finish(*row);
  }

  Beat beat;
  for (unsigned i = 0; i < count; ++i) {
    if (bit(run.kept, i)) beat.datums[beat.count++] = (*row)[column + i];
  }
  run.kept = std::rotr(run.kept, static_cast<int>(count));
  run.next_datum += count;
  run.remaining -= count;

  if (!std::exchange(packer.reads_tile, true)) packer.pace.start_at(run.start.data);
  const PackPace::Beat paced = packer.pace.beat(run.conversion, beat.count, accumulates(work), now);
  announce_activity(observer_, Part::packer, paced.cycles, StallReason::latency, &work.instruction,
                    count);
  beat.due = paced.lands_at + jitter_.delay();
  beat.ends_work = run.remaining == 0;
  packer.beats.push_back(beat);
  if (beat.ends_work) ++packer.read;
  if (beat.ends_work && run.last) {
    packer.pace.end_run();
    packer.position = {};
    packer.reads_tile = false;
  }
}

void WormholePackers::write(unsigned index) {
  Packer& packer = packers_[index];
  const Work& work = packer.queue.front();
  const Beat& beat = packer.beats.front();
  const PackConversion& conversion = work.run.conversion;
  if (!std::exchange(packer.tile_open, true)) packer.writer.start(work.run.start);

  Beat& block = packer.block;
  const auto append_block = [&] {
    packer.writer.append(block.datums, std::exchange(block.count, 0), conversion);
  };
  if (traits_of(conversion.out).shares_exponent) {
    for (unsigned i = 0; i < beat.count; ++i) {
      block.datums[block.count++] = beat.datums[i];
      if (block.count == kColumns) append_block();
    }
  } else {
    packer.writer.append(beat.datums, beat.count, conversion);
  }
  if (beat.ends_work && work.run.last) {
    if (block.count != 0) append_block();
    packer.writer.finish();
    packer.tile_open = false;
  }
  packer.writer.write_lines(*l1.operator->(), conversion.out, accumulates(work), work.instruction,
                            observer_);

  if (beat.ends_work) retire(index);
  packer.beats.pop_front();
}

void WormholePackers::retire(unsigned index) {
  Packer& packer = packers_[index];
  const Work& work = packer.queue.front();
  const unsigned thread = work.instruction.thread;
  if (work.run.records_size) {
    sideband_.record_tile(index, thread, packer.writer.lines_written(), work.run.counts_header);
  }
  if (work.register_write.use_count() == 1) {
    if (observer_ != nullptr)
      observer_->on(event::UnitAccess{work.instruction, work.register_write->address, 4,
                                      event::Use::write, work.register_write->value});
    registers->write_register(work.register_write->address, work.register_write->value);
  }
  if (observer_ != nullptr) observer_->on(event::Completion{work.instruction, current_cycle()});
  packer.in_flight.leave(thread);
  sideband_.set_busy_for_thread2(index, static_cast<bool>(packer_drained(index, 2)));
  packer.queue.pop_front();
  --packer.read;
}

}  // namespace tensim
