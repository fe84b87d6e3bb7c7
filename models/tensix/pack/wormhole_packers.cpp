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
  return read < queue.size() ? std::max(queue[read].start, next_read) : kNever;
}

WormholePackers::WormholePackers(const sc_core::sc_module_name& name,
                                 const PackerParameters& parameters)
    : Packers(name), parameters_(parameters) {}

Admission WormholePackers::try_issue(const Instruction& instruction, Cycle now) {
  if (instruction.opcode() != isa::Opcode::PACR) throw_opcode_not_modelled(instruction);
  const isa::wormhole::PACR operands{instruction.word};
  const unsigned thread = instruction.thread;
  const unsigned named = packers_named(operands);
  for (unsigned index = 0; index < packers_.size(); ++index) {
    const Packer& packer = packers_[index];
    if (bit(named, index) && packer.queue.size() - packer.read == parameters_.queue_depth) {
      return Stall{StallReason::unit_busy};
    }
  }
  if (!port_.grant(thread, now)) return Stall{StallReason::unit_busy};
  port_.occupy(thread, now + 1);

  const PackerConfig latched(config->state(), thread);
  unsigned counters_used = 0;
  for (unsigned index = 0; index < packers_.size(); ++index) {
    if (!bit(named, index)) continue;
    const PackContext context(latched, index);
    const unsigned owner = operands.ovrd_thread_id() != 0
                               ? context.get(cfg::THCON_SEC0_REG1_Addr_cnt_context) % kThreads
                               : thread;
    counters_used |= 1U << owner;
    Packer& packer = packers_[index];
    if (packer.queue.capacity() == 0) {
      packer.beats.set_capacity(parameters_.write_latency + 1);
      packer.queue.set_capacity(parameters_.queue_depth + packer.beats.capacity());
    }
    packer.queue.push_back({instruction, config->state().bank_of(thread),
                            now + parameters_.read_latency,
                            plan_run(operands, context, adcs->counters(owner, AdcUser::packer))});
    packer.in_flight.enter(thread);
  }
  for (unsigned owner = 0; owner < kThreads; ++owner) {
    if (!bit(counters_used, owner)) continue;
    apply_pack_address_mode(latched, operands.addr_mode(), adcs->counters(owner, AdcUser::packer));
  }
  wake();
  return {};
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
  return std::ranges::max_element(packers_, {}, &Packer::busy_cycles)->busy_cycles;
}

Cycle WormholePackers::step(Cycle now) {
  Cycle next = kNever;
  for (Packer& packer : packers_) {
    if (!packer.beats.empty() && packer.beats.front().due <= now) {
      on_behalf_of(packer.queue.front().instruction, now, [&] { write(packer); });
    }
    if (packer.read_due() <= now) read(packer, now);
    next = std::min({next, packer.read_due(), packer.beats.empty() ? kNever : packer.beats[0].due});
  }
  return next;
}

LivePackerConfig WormholePackers::live_config(const Work& work) const {
  return {config->state(), work.instruction.thread, work.config_bank};
}

bool WormholePackers::accumulates(const Work& work) const {
  return live_config(work).flag(cfg::THCON_SEC0_REG1_Pack_L1_Acc, work.run.context_words);
}

// Takes as many datums as share a DEST row and an edge mask.
void WormholePackers::read(Packer& packer, Cycle now) {
  Work& work = packer.queue[packer.read];
  PackRun& run = work.run;
  const unsigned column = run.next_datum % kColumns;
  const unsigned count =
      std::min(run.remaining, kColumns - std::max(column, packer.position.column));
  PackRow converted{};
  if (!run.zeros && count != 0) {
    const DestRows row = DestMapping::from(live_config(work))
                             .rows(run.next_datum / kColumns, 1, run.conversion.dest_32b);
    if (!dest->is_free(row, now)) return;
    DestBlock data;
    dest->read(row, InvalidRows::zeros, data);
    const uint16_t mask = run.edge_masks.at(packer.position.face, packer.position.row);
    converted = run.conversion.apply(data.high[0], data.low[0], mask, noise_);
    packer.position.advance(count, run);
  }

  Beat beat;
  for (unsigned i = 0; i < count; ++i) {
    if (bit(run.kept, i)) beat.datums[beat.count++] = converted[column + i];
  }
  run.kept = std::rotr(run.kept, static_cast<int>(count));
  run.next_datum += count;
  run.remaining -= count;

  const uint32_t write_cycles = divide_rounding_up(beat.count * traits_of(run.conversion.out).bits,
                                                   8 * parameters_.l1_bytes_per_cycle) *
                                (accumulates(work) ? parameters_.accumulate_slowdown : 1);
  const uint32_t cycles =
      std::max(run.conversion.dest_32b ? parameters_.read_cycles_32b : 1, write_cycles);
  packer.busy_cycles += cycles;
  packer.next_read = now + cycles;
  beat.due = now + cycles - 1 + parameters_.write_latency;
  beat.ends_work = run.remaining == 0;
  packer.beats.push_back(beat);
  if (beat.ends_work) ++packer.read;
  if (beat.ends_work && run.last) packer.position = {};
}

void WormholePackers::write(Packer& packer) {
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
  packer.writer.write_lines(*l1.operator->(), conversion.out, accumulates(work));

  if (beat.ends_work) {
    packer.in_flight.leave(work.instruction.thread);
    packer.queue.pop_front();
    --packer.read;
  }
  packer.beats.pop_front();
}

}  // namespace tensim
