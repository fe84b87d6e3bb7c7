#include "models/tensix/unpack/unpacker.hpp"

#include "models/common/bits.hpp"

namespace tensim {

Unpacker::Unpacker(const sc_core::sc_module_name& name, unsigned index, IssuePort& address_port,
                   const UnpackerParameters& parameters)
    : sc_module(name),
      index_(index),
      address_port_(address_port),
      parameters_(parameters),
      queue_(parameters.queue_depth) {}

Admission Unpacker::try_issue(const Instruction& instruction, Cycle now) {
  const unsigned thread = instruction.thread;
  if (queue_.full()) {
    return Stall{index_ == 0 ? StallReason::unpacker0_room : StallReason::unpacker1_room, &room_};
  }
  if (!address_port_.grant(thread, now)) return Stall{StallReason::unit_busy};

  const bool is_nop = instruction.opcode() == isa::Opcode::UNPACR_NOP;
  const uint32_t cycles = is_nop ? 1 : parameters_.address_cycles;
  const UnpackerConfig latched(config->state(), thread);
  Work work{instruction, now + cycles, config->state().bank_of(thread)};
  if (is_nop) {
    prepare_nop(work, latched);
  } else {
    prepare_unpack(work, latched);
  }
  queue_.push_back(work);
  address_port_.occupy(thread, now + cycles);
  in_flight_.enter(thread);
  wake();
  return Admission::holding_thread(cycles);
}

void Unpacker::prepare_unpack(Work& work, const UnpackerConfig& latched) {
  const isa::UNPACR operands{work.instruction.word};
  if (operands.search_cache_flush() != 0) return;  // Only decompression fills that cache.

  const unsigned thread = work.instruction.thread;
  const unsigned named_thread =
      operands.ovrd_thread_id() != 0 ? operands.addr_cnt_context_id() : thread;
  if (named_thread >= kThreads) throw_undefined("UNPACR names the counters of a fourth thread");
  AddressCounters& own = adcs->counters(thread, static_cast<AdcUser>(index_));
  AddressCounters& named = adcs->counters(named_thread, static_cast<AdcUser>(index_));
  work.transfer = plan_transfer(operands, latched, own, named, parameters_);
  work.start += parameters_.first_row_latency;
  work.waits_on = SrcSide::unpacker;

  const auto step_counters = [&](AddressCounters& counters) {
    for (unsigned channel = 0; channel < 2; ++channel) {
      counters.channel[channel].z.add(bits(operands.addr_mode(), 4 * channel, 2));
      counters.channel[channel].y.add(bits(operands.addr_mode(), 4 * channel + 2, 2));
    }
  };
  step_counters(own);
  if (named_thread != thread) step_counters(named);

  const uint32_t first_row = first_src_row(config->state(), thread, index_);
  if (operands.set_dat_valid() != 0) {
    work.hand_over = work.transfer.conversion.out;
    own.src_row = first_row;
  } else if (latched.flag(cfg::THCON_SEC0_REG2_Unpack_Src_Reg_Set_Upd,
                          index_ * latched.section_stride())) {
    own.src_row = (own.src_row + 16 + first_row) % kSrcRows;
  }
}

// UNPACR_NOP keeps its place among the unpacks, and clears a bank, hands it over, or only delays.
void Unpacker::prepare_nop(Work& work, const UnpackerConfig& latched) const {
  enum Mode : uint32_t { kClear = 1, kDelay = 2 };
  constexpr uint32_t kOnlyHandOver = 3;
  const isa::UNPACR_NOP operands{work.instruction.word};
  if (operands.unpack_pop() == kDelay) return;
  if (operands.unpack_pop() != kClear)
    throw_not_modelled("UNPACR_NOP popping NoC overlay messages");
  if (operands.src_clr_val_ctrl() > 1)
    throw_not_modelled("UNPACR_NOP clearing to one or a register");
  if (operands.bank_clr_ctrl() != 0) throw_not_modelled("UNPACR_NOP clearing both banks");

  work.waits_on = operands.stall_clr_cntrl() != 0 ? SrcSide::unpacker : SrcSide::matrix;
  const bool only_hand_over = operands.clr_to1_fmt_ctrl() == kOnlyHandOver;
  if (!only_hand_over) work.clear_to = operands.src_clr_val_ctrl() != 0 ? datum::kSrcBits : 0;
  if (only_hand_over || operands.set_dvalid() != 0) {
    work.hand_over =
        latched.format(cfg::THCON_SEC0_REG2_Out_data_format, index_ * latched.section_stride());
  }
}

Stall Unpacker::drained(unsigned thread, Cycle /*now*/) {
  return in_flight_.drained(
      thread, index_ == 0 ? StallReason::unpacker0_drain : StallReason::unpacker1_drain);
}

Cycle Unpacker::step(Cycle now) {
  if (queue_.empty()) return kNever;
  Work& work = queue_.front();
  if (const Cycle ready = std::max(work.start, next_beat_); now < ready) return ready;
  // Even an unpack to DEST waits for SrcA.
  const Stall stall = work.waits_on ? src->owned_by(SrcSide::unpacker, *work.waits_on) : Stall{};
  stalled_for_ = stall.reason;
  if (stall) return stall.retry(*this, now);
  if (work.transfer.to_dest && !dest->is_free(dest_row(work), now)) return now + 1;

  const uint32_t cycles = on_behalf_of(work.instruction, now, [&] { return run_beat(work); });
  busy_cycles_ += cycles;
  next_beat_ = now + cycles;
  if (work.moved < work.transfer.count) return next_beat_;

  if (work.hand_over) {
    src->modify(src->bank_of(SrcSide::unpacker)).implied_format = *work.hand_over;
    src->give_away(SrcSide::unpacker);
    src->flip(SrcSide::unpacker);
  }
  in_flight_.leave(work.instruction.thread);
  queue_.pop_front();
  room_.wake_all();
  return queue_.empty() ? kNever : next_beat_;
}

// Moves a cycle's worth of datums, or one row if that takes longer. Returns the cycles spent.
uint32_t Unpacker::run_beat(Work& work) {
  const unsigned bank = src->bank_of(SrcSide::unpacker);
  if (work.clear_to) {
    src->modify(bank).fill(*work.clear_to);
    return parameters_.clear_cycles;
  }
  UnpackTransfer& transfer = work.transfer;
  if (transfer.count == 0) return 1;

  SrcBank* target = transfer.to_dest ? nullptr : &src->modify(bank);
  const uint32_t bits_per_cycle = 8 * transfer.bytes_per_cycle;
  uint32_t bits_read = 0;
  while (bits_read < bits_per_cycle && work.moved < transfer.count) {
    SrcRow datums;
    const unsigned count = fetch(work, datums);
    if (target != nullptr) {
      write_src(transfer, datums, count, *target);
    } else {
      write_dest(work, datums, count);
    }
    transfer.position += static_cast<int32_t>(count);
    work.moved += count;
    bits_read += count * traits_of(transfer.conversion.in).bits;
    if (work.moved % transfer.run_length == 0) {
      transfer.run_address = transfer.ring.wrap(transfer.run_address + transfer.run_stride);
    }
  }
  return std::max(bits_read / bits_per_cycle, 1U);
}

// Reads and converts as many datums as share an input run, an exponent and an output row.
unsigned Unpacker::fetch(const Work& work, SrcRow& datums) {
  const UnpackTransfer& transfer = work.transfer;
  const FormatTraits& format = traits_of(transfer.conversion.in);
  const uint32_t index = transfer.first_datum + work.moved;
  const uint32_t in_run = work.moved & (transfer.run_length - 1);
  const unsigned count = std::min({transfer.count - work.moved, transfer.run_length - in_run,
                                   kColumns - static_cast<uint32_t>(transfer.position) % kColumns,
                                   format.shares_exponent ? 16 - index % 16 : 16});
  if (transfer.zeros) {
    datums = {};
    return count;
  }

  const uint32_t bit_offset = transfer.first_bit + in_run * format.bits;
  const uint32_t bytes = divide_rounding_up(bit_offset % 8 + count * format.bits, 8);
  extract_datums(l1->view(transfer.run_address + bit_offset / 8, bytes).data(), bit_offset % 8,
                 format.bits, count, datums);
  uint32_t exponent = transfer.forced_exponent.value_or(0);
  if (format.shares_exponent && !transfer.forced_exponent) {
    exponent = l1->view(transfer.ring.wrap(transfer.exponents_address + index / 16), 1)[0];
  }
  transfer.conversion.apply(datums, exponent);
  return count;
}

void Unpacker::write_src(const UnpackTransfer& transfer, const SrcRow& datums, unsigned count,
                         SrcBank& bank) {
  if (transfer.position < 0) return;
  const unsigned row = static_cast<unsigned>(transfer.position) / kColumns;
  const unsigned column = static_cast<unsigned>(transfer.position) % kColumns;
  if (transfer.transpose) {
    const unsigned face = row / kColumns * kColumns;
    for (unsigned i = 0; i < count; ++i) {
      bank.row(face + column + i)[row - face] = datums[i] & datum::kSrcBits;
    }
  } else {
    uint32_t* target = &bank.row(row)[column];
    for (unsigned i = 0; i < count; ++i) target[i] = datums[i] & datum::kSrcBits;
  }
}

void Unpacker::write_dest(const Work& work, const SrcRow& datums, unsigned count) {
  const DestRows row = dest_row(work);
  const bool as_fp16 = traits_of(work.transfer.conversion.out).five_bit_exponent;
  const unsigned column = static_cast<unsigned>(work.transfer.position) % kColumns;
  DestBlock data;
  dest->read(row, InvalidRows::as_stored, data);
  for (unsigned i = 0; i < count; ++i) {
    data.high[0][column + i] =
        as_fp16 ? datum::to_dest_fp16(datums[i]) : datum::to_dest_bf16(datums[i]);
    data.low[0][column + i] = datums[i] & 0xFFFF;
  }
  dest->write(row, data, 1);
}

DestRows Unpacker::dest_row(const Work& work) const {
  const ConfigView<Reader::unpacker, Sampling::live> live(config->state(), work.instruction.thread,
                                                          work.config_bank);
  return DestMapping::from(live).rows(static_cast<unsigned>(work.transfer.position) / kColumns, 1,
                                      traits_of(work.transfer.conversion.out).bits == 32);
}

std::optional<Wait> Unpacker::wait(Cycle now) const {
  if (queue_.empty() || stalled_for_ == StallReason::none) return std::nullopt;
  return Wait{basename(), "waits for " + std::string(describe(stalled_for_)),
              queue_.front().instruction.site(now)};
}

}  // namespace tensim
