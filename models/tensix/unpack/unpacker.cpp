#include "models/tensix/unpack/unpacker.hpp"

#include "models/common/bits.hpp"
#include "models/steady/tape.hpp"

namespace tensim {

Unpacker::Unpacker(const sc_core::sc_module_name& name, unsigned index, UnpackerPorts& ports,
                   L1Arbiter& arbiter, const UnpackerParameters& parameters)
    : sc_module(name), index_(index), ports_(ports), arbiter_(arbiter), parameters_(parameters) {}

Admission Unpacker::try_issue(const Instruction& instruction, Cycle now) {
  const unsigned thread = instruction.thread;
  if (queue_.size() == parameters_.queue_depth) {
    return Stall{index_ == 0 ? StallReason::unpacker0_room : StallReason::unpacker1_room, &room_};
  }
  if (!ports_.address.grant(thread, now)) return Stall{StallReason::unit_busy};

  const bool is_nop = instruction.opcode() == isa::Opcode::UNPACR_NOP;
  const uint32_t cycles = is_nop ? 1 : parameters_.address_cycles;
  const UnpackerConfig latched(*config, thread);
  Work& work = queue_.extend();
  static_cast<Order&>(work) = {instruction, now + cycles + jitter_.delay(), latched.bank()};
  work.transfer.count = 0;
  work.transfer.to_dest = false;
  if (!is_nop) {
    latched.specialised([&work, this](const UnpackerConfig& view) { prepare_unpack(work, view); });
  } else if (latched.on_wormhole()) {
    prepare_wormhole_nop(work);
  } else {
    prepare_blackhole_nop(work, latched);
  }
  ports_.address.occupy(thread, now + cycles);
  in_flight_.enter(thread);
  if (observer_ != nullptr) {
    wake();  // To say what it waits for.
  } else if (queue_.size() == 1) {
    wake_at(std::max(work.start, next_beat_));
  }
  return Admission::holding_thread(cycles);
}

// The context that an UNPACR uses, which may be the next one in turn.
unsigned Unpacker::take_context(isa::UNPACR operands, const UnpackerConfig& latched,
                                unsigned thread) {
  if (operands.ovrd_thread_id() == 0) return 0;
  const bool in_turn = operands.auto_inc_context_id() != 0;
  const unsigned context = ((in_turn ? context_counters_[thread] : operands.cfg_context_id()) +
                            latched(index_ == 0 ? cfg::UNPACK_MISC_CFG_CfgContextOffset_0
                                                : cfg::UNPACK_MISC_CFG_CfgContextOffset_1)) %
                           8;
  if (in_turn) context_counters_[thread] = context_after(context, latched);
  return context;
}

unsigned Unpacker::context_after(unsigned context, const UnpackerConfig& latched) const {
  const unsigned contexts =
      1U << latched(cfg::THCON_SEC0_REG2_Context_count, index_ * latched.section_stride());
  return context + 1 < contexts ? context + 1 : 0;
}

void Unpacker::prepare_unpack(Work& work, const UnpackerConfig& latched) {
  const isa::UNPACR operands{work.instruction.word};
  const unsigned thread = work.instruction.thread;
  if (operands.search_cache_flush() != 0) return;  // This model reads row starts afresh each time.
  if (operands.cfg_context_cnt_inc() != 0) {
    context_counters_[thread] = context_after(context_counters_[thread], latched);
    return;
  }

  const unsigned named_thread =
      operands.ovrd_thread_id() != 0 ? operands.addr_cnt_context_id() : thread;
  if (named_thread >= kThreads) throw_undefined("UNPACR names the counters of a fourth thread");
  AddressCounters& own = adcs->counters(thread, static_cast<AdcUser>(index_));
  AddressCounters& named =
      named_thread == thread ? own : adcs->counters(named_thread, static_cast<AdcUser>(index_));
  const unsigned context = take_context(operands, latched, thread);
  if (index_ != 0 && context >= 2) throw_undefined("unpacker 1 has only two contexts");
  if (operands.srcb_bcast() != 0) throw_not_modelled("UNPACR with SrcB broadcast");
  const UnpackSettings& settings = settings_[context % settings_.size()].get(
      latched, context << 2 | operands.unpacker() << 1 | operands.ovrd_thread_id(),
      [&](const UnpackerConfig& view) {
        return decode_unpack_settings({view, operands, context}, parameters_);
      });
  plan_transfer(operands, {latched, operands, context}, settings, {own, named, *l1}, work.transfer);
  work.start += parameters_.first_row_latency;
  work.waits_on = SrcSide::unpacker;
  work.beats = can_stream(work.transfer) ? Beats::unstarted : Beats::any;
  work.next_address = work.transfer.run_address;
  if (rarely(tape_ != nullptr) && work.transfer.row_unpacker == nullptr) tape_->spoil();

  const auto step_counters = [&](AddressCounters& counters) {
    for (unsigned channel = 0; channel < 2; ++channel) {
      counters.channel[channel].z.add(bits(operands.addr_mode(), 4 * channel, 2));
      counters.channel[channel].y.add(bits(operands.addr_mode(), 4 * channel + 2, 2));
    }
  };
  step_counters(own);
  if (named_thread != thread) step_counters(named);

  const uint32_t first_row = first_src_row(*config, thread, index_);
  if (operands.set_dat_valid() != 0) {
    work.hand_over = work.transfer.conversion.out;
    own.src_row = first_row;
  } else if (latched.flag(cfg::THCON_SEC0_REG2_Unpack_Src_Reg_Set_Upd,
                          index_ * latched.section_stride())) {
    own.src_row = (own.src_row + 16 + first_row) % kSrcRows;
  }
}

// UNPACR_NOP keeps its place among the unpacks, and clears a bank, hands it over, or only delays.
void Unpacker::prepare_blackhole_nop(Work& work, const UnpackerConfig& latched) const {
  enum Mode : uint32_t { kClear = 1, kDelay = 2 };
  constexpr uint32_t kOnlyHandOver = 3;
  const isa::UNPACR_NOP operands{work.instruction.word};
  if (operands.unpack_pop() == kDelay) return;
  if (operands.unpack_pop() != kClear) throw_not_modelled("UNPACR_NOP popping overlay messages");
  if (operands.src_clr_val_ctrl() > 1) throw_not_modelled("UNPACR_NOP clearing to a given value");

  work.waits_on = operands.stall_clr_cntrl() != 0 ? SrcSide::unpacker : SrcSide::matrix;
  work.clears_both_banks = operands.bank_clr_ctrl() != 0;
  const bool only_hand_over = operands.clr_to1_fmt_ctrl() == kOnlyHandOver;
  if (!only_hand_over) work.clear_to = operands.src_clr_val_ctrl() != 0 ? datum::kSrcBits : 0;
  if (only_hand_over || operands.set_dvalid() != 0) {
    work.hand_over =
        latched.format(cfg::THCON_SEC0_REG2_Out_data_format, index_ * latched.section_stride());
  }
}

// Wormhole's hands a bank over without waiting to own it.
void Unpacker::prepare_wormhole_nop(Work& work) {
  enum Action : uint32_t { kClear = 1, kDelay = 2, kClearToMinusInfinity = 5, kHandOver = 7 };
  const uint32_t action = isa::wormhole::UNPACR_NOP{work.instruction.word}.action();
  const unsigned thread = work.instruction.thread;
  switch (action % 8) {
    case kDelay: break;
    case kClear:
    case kClearToMinusInfinity:
      work.clear_to = bit(action, 2) && index_ == 0 ? datum::kSrcBits : 0;
      work.clears_both_banks = bit(action, 3);
      work.waits_on = bit(action, 4) ? SrcSide::unpacker : SrcSide::matrix;
      break;
    case kHandOver:
      work.hand_over.emplace();
      adcs->counters(thread, static_cast<AdcUser>(index_)).src_row =
          first_src_row(*config, thread, index_);
      break;
    default: throw_not_modelled("UNPACR_NOP writing to a NoC overlay register");
  }
}

Stall Unpacker::drained(unsigned thread, Cycle /*now*/) {
  return in_flight_.drained(
      thread, index_ == 0 ? StallReason::unpacker0_drain : StallReason::unpacker1_drain);
}

Cycle Unpacker::step(Cycle now) {
  if (rarely(queue_.empty())) return kNever;
  Work& work = queue_.front();
  if (rarely(work.beats == Beats::any)) return any_beat(work, now);
  if (rarely(now < next_beat_)) return std::max(work.start, next_beat_);
  if (work.beats == Beats::rows) return stream_rows(work, now);
  return work.beats == Beats::blocks ? stream_blocks(work, now) : start_stream(work, now);
}

// The bank is free. An UNPACR that had to wait for it does not move its first row at once.
bool Unpacker::restarts(Work& work, Cycle now) {
  if (stalled_for_ == StallReason::none || parameters_.restart_latency == 0 ||
      work.transfer.count == 0) {
    return false;
  }
  stalled_for_ = StallReason::none;
  work.start = now + parameters_.restart_latency;
  return true;
}

[[gnu::noinline]] Cycle Unpacker::any_beat(Work& work, Cycle now) {
  const auto announce_wait = [&](StallReason reason) {
    announce_activity(observer_, unpacker_part(index_), 0, reason, &work.instruction);
  };
  if (const Cycle ready = std::max(work.start, next_beat_); now < ready) {
    announce_wait(between_beats());
    return ready;
  }
  // Even an unpack to DEST waits for SrcA.
  const Stall stall = work.waits_on ? src->owned_by(SrcSide::unpacker, *work.waits_on) : Stall{};
  if (!stall && restarts(work, now)) {
    announce_wait(between_beats());
    return work.start;
  }
  stalled_for_ = stall.reason;
  if (stall || (work.transfer.to_dest && !dest->is_free(dest_row(work), now))) {
    announce_wait(stall ? stall.reason : StallReason::dest_half);
    return stall.retry(*this, now);
  }

  if (observer_ != nullptr && !std::exchange(work.started, true)) announce_start(work);
  const uint32_t moved = work.moved;
  const uint32_t cycles = on_behalf_of(work.instruction, now, [&] { return run_beat(work, now); });
  busy_cycles_ += cycles;
  next_beat_ = arbiter_.room_from(l1_client_, now + cycles);
  waited_for_l1_ = next_beat_ > now + cycles;
  const bool has_more = work.moved < work.transfer.count || queue_.size() > 1;
  announce_activity(observer_, unpacker_part(index_), cycles,
                    has_more ? between_beats() : StallReason::idle, &work.instruction,
                    work.moved - moved);
  return work.moved < work.transfer.count ? next_beat_ += jitter_.delay() : finish(work, now);
}

[[gnu::noinline]] Cycle Unpacker::finish(Work& work, Cycle now) {
  if (observer_ != nullptr) {
    announce(work, datums_read_);
    announce(work, exponents_read_);
    if (work.hand_over)
      observer_->on(event::SrcAction{work.instruction, index_, event::SrcAction::What::hand_over});
    observer_->on(event::Completion{work.instruction, now});
  }
  if (work.hand_over) {
    src->modify(src->bank_of(SrcSide::unpacker)).implied_format = *work.hand_over;
    src->give_away(SrcSide::unpacker);
    src->flip(SrcSide::unpacker);
  }
  if (work.transfer.count != 0) next_beat_ += parameters_.turnaround_cycles;
  waited_for_l1_ &= queue_.size() > 1;
  in_flight_.leave(work.instruction.thread);
  queue_.pop_front();
  room_.wake_all();
  if (queue_.empty()) return kNever;
  return observer_ != nullptr ? next_beat_ : std::max(next_beat_, queue_.front().start);
}

[[gnu::noinline]] void Unpacker::announce_start(const Work& work) const {
  using Waits = event::UnpackStart::Waits;
  const Waits waits = !work.waits_on                        ? Waits::no
                      : *work.waits_on == SrcSide::unpacker ? Waits::for_own_bank
                                                            : Waits::for_matrix_bank;
  const bool moves = work.transfer.count != 0;
  observer_->on(event::UnpackStart{work.instruction, waits, moves && !work.transfer.to_dest,
                                   moves && work.transfer.to_dest, work.clear_to.has_value()});
  if (moves && is_following_data(observer_)) {
    const UnpackConversion& formats = work.transfer.conversion;
    observer_->on(
        event::Conversion{unpacker_part(index_), formats.in, formats.out, work.transfer.to_dest});
  }
}

std::optional<Wait> Unpacker::wait(Cycle now) const {
  if (queue_.empty() || stalled_for_ == StallReason::none) return std::nullopt;
  return Wait{basename(), "waits for " + std::string(describe(stalled_for_)),
              queue_.front().instruction.site(now), false, stalled_for_};
}

}  // namespace tensim
