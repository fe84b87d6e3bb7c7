#include "models/tensix/pack/blackhole_packer.hpp"

#include "models/common/bits.hpp"
#include "models/steady/tape.hpp"

namespace tensim {
namespace {

unsigned columns_written(const PackRequest& request) {
  return request.pad_rows ? kColumns : request.columns;
}

void pack_rows(const DestStorage& dest, const DestRows& rows, const RowPacker& pack_row,
               const std::array<uint16_t, kReadInterfaces>& edge_masks, uint8_t* bytes,
               uint8_t* exponents) {
  for (unsigned i = 0, count = rows.count; i < count; ++i, bytes += pack_row.row_bytes)
    exponents[i] = pack_row(dest.view(rows, i, InvalidRows::zeros), edge_masks[i], bytes);
}

}  // namespace

BlackholePacker::BlackholePacker(const sc_core::sc_module_name& name,
                                 const PackerParameters& parameters, L1Arbiter& arbiter)
    : Packers(name),
      parameters_(parameters),
      pace_(L1Client::packer0, arbiter, parameters_, kReadInterfaces * kColumns) {}

[[gnu::flatten]] Admission BlackholePacker::try_issue(const Instruction& instruction, Cycle now) {
  if (instruction.opcode() != isa::Opcode::PACR) throw_opcode_not_modelled(instruction);
  const unsigned thread = instruction.thread;
  if (pipeline_.size() - read_ == parameters_.queue_depth ||
      pipeline_.size() == parameters_.queue_depth + parameters_.write_latency + 1 ||
      !port_.grant(thread, now)) [[unlikely]] {
    return Stall{StallReason::unit_busy};
  }
  port_.occupy(thread, now + 1);

  const isa::PACR operands{instruction.word};
  const auto latched =
      PackerConfig::unobserved(*config, thread, config->bank_of(thread), Generation::blackhole);
  AddressCounters& counters = adcs->counters(thread, AdcUser::packer);
  if (!is_plain() || !planner_.can_plan_plain(operands, latched, counters)) [[unlikely]]
    return issue_any(instruction, now);
  Work& work = pipeline_.extend();
  planner_.plan_plain(operands, latched, counters, work.request);
  enqueue(work, instruction, latched.bank(), now + parameters_.read_latency);
  return {};
}

[[gnu::noinline, gnu::flatten]] Admission BlackholePacker::issue_any(const Instruction& instruction,
                                                                     Cycle now) {
  const unsigned thread = instruction.thread;
  const isa::PACR operands{instruction.word};
  const unsigned named_thread =
      operands.ovrd_thread_id() != 0 ? operands.addr_cnt_context() : thread;
  if (named_thread >= kThreads) throw_undefined("PACR names the counters of a fourth thread");
  const PackerConfig latched(*config, thread, config->bank_of(thread), Generation::blackhole);
  AddressCounters& counters = adcs->counters(named_thread, AdcUser::packer);
  Work* work = PackPlanner::packs(operands) ? &pipeline_.extend() : nullptr;
  planner_.plan(operands, latched, counters, work != nullptr ? &work->request : nullptr);
  if (work != nullptr)
    enqueue(*work, instruction, latched.bank(), now + parameters_.read_latency + jitter_.delay());
  return {};
}

void BlackholePacker::enqueue(Work& work, const Instruction& instruction, unsigned config_bank,
                              Cycle due) {
  work.instruction = instruction;
  work.config_bank = config_bank;
  work.due = due;
  in_flight_.enter(instruction.thread);
  const bool is_next = read_due_ == kNever;
  if (is_next) read_due_ = std::max(due, pace_.next_read());
  expect_work(read_due_, is_next);
}

Stall BlackholePacker::drained(unsigned thread, Cycle /*now*/) {
  return in_flight_.drained(thread, StallReason::packer_drain);
}

[[gnu::flatten]] Cycle BlackholePacker::step(Cycle now) {
  if (write_due_ <= now) write_oldest(now);
  if (read_due_ <= now) read_next(now);
  const Cycle next = std::min(read_due_, write_due_);
  if (is_timing(observer_)) announce_state(next, now);
  return next;
}

void BlackholePacker::schedule_read() {
  read_due_ = read_ < pipeline_.size() ? later_of(pipeline_[read_].due, pace_.next_read()) : kNever;
}

void BlackholePacker::finish_read(Work& work, Cycle lands_at) {
  work.due = lands_at;
  if (read_++ == 0) write_due_ = lands_at;
  if (rarely(work.request.last)) pace_.end_run();
  schedule_read();
}

[[gnu::always_inline]] inline void BlackholePacker::write_oldest(Cycle now) {
  Work& work = pipeline_.front();
  on_behalf_of(work.instruction, now, [&] { write(work); });
  in_flight_.leave(work.instruction.thread);
  pipeline_.pop_front();
  write_due_ = --read_ == 0 ? kNever : pipeline_.front().due;
}

[[gnu::always_inline]] inline void BlackholePacker::read_next(Cycle now) {
  Work& work = pipeline_[read_];
  if (!read_plain(work, now)) on_behalf_of(work.instruction, now, [&] { read(work, now); });
}

[[gnu::noinline]] void BlackholePacker::announce_state(Cycle next, Cycle now) {
  Packers::announce_state(pipeline_.empty() ? nullptr : &pipeline_.front().instruction, next <= now,
                          read_ < pipeline_.size() && pace_.held_by_l1());
}

LivePackerConfig BlackholePacker::live_config(const Work& work) const {
  return {*config, work.instruction.thread, work.config_bank, Generation::blackhole};
}

bool BlackholePacker::accumulates(const Work& work) const {
  return live_config(work).flag(cfg::THCON_SEC0_REG1_Pack_L1_Acc,
                                work.request.settings->context_words);
}

// Strided, the interfaces read one row each from four faces, which is how untilizing gathers a
// row of a tile: the remap brings rows 16 apart to the 8 apart that the wiring has.
DestRows BlackholePacker::rows_to_read(const Work& work) const {
  const PackRequest& request = work.request;
  const DestMapping mapping = DestMapping::from(live_config(work));
  DestRows rows{.wide = request.settings->conversion().dest_32b};
  if (request.zeros) return rows;
  if (request.strided && rows.wide && !mapping.swizzle) {
    throw_not_modelled("a strided read of 32-bit DEST while swizzle_32b is clear");
  }
  if (!request.strided && request.interfaces == 0xF)
    return mapping.rows(request.first_row, kReadInterfaces, rows.wide);
  const unsigned stride = !request.strided ? 1 : mapping.remap ? 16 : 8;
  for (unsigned left = request.interfaces; left != 0; left &= left - 1) {
    mapping.append(rows, request.first_row + std::countr_zero(left) * stride);
  }
  return rows;
}

[[gnu::noinline, gnu::flatten]] void BlackholePacker::read(Work& work, Cycle now) {
  const PackRequest& request = work.request;
  const PackConversion& conversion = request.settings->conversion();
  const DestRows rows = rows_to_read(work);
  if (!dest->is_free(rows, now)) return;

  if (observer_ != nullptr)
    observer_->on(event::DestAccess{work.instruction, rows, DestMapping::from(live_config(work)),
                                    event::Use::read});
  const RowPacker& pack_row = request.settings->row_packer;
  work.packed = pack_row && !request.zeros && request.columns == kColumns;
  if (work.packed) {
    pack_rows(*dest, rows, pack_row, request.edge_masks, work.bytes(), work.exponents.data());
  } else {
    convert(work, rows);
  }
  if (tape_ != nullptr) tape_read(work, rows);

  if (rows.count != 0 && is_following_data(observer_))
    observer_->on(event::Conversion{Part::packer, conversion.intermediate, conversion.out});
  if (request.start) pace_.start_at(request.start->data);
  const uint32_t datums = request.rows * columns_written(request);
  PackPace::Load load = request.settings->row_load;
  load.datums = datums;
  const PackPace::Beat paced = pace_.beat(load, accumulates(work), now);
  announce_activity(observer_, Part::packer, paced.cycles, StallReason::latency, &work.instruction,
                    datums);
  finish_read(work, paced.lands_at + jitter_.delay());
}

// The twin of read(), for a plain request that is like the last. Returns false if it is not.
bool BlackholePacker::read_plain(Work& work, Cycle now) {
  const PackRequest& request = work.request;
  if (rarely(!request.is_plain)) return false;
  const PackSettings& settings = *request.settings;
  const bool wide = settings.conversion().dest_32b;
  PackPace::Load load = settings.row_load;
  load.datums = request.rows * kColumns;
  if (rarely(request.start.has_value())) pace_.start_at(request.start->data);
  if (!pace_.repeats(load, accumulates(work)) ||
      !pace_.has_pattern(L1Arbiter::Pattern::Kind::one_round) || (rarely(wide) && request.strided))
      [[unlikely]]
    return false;

  const DestMapping mapping = DestMapping::from(live_config(work));
  const unsigned stride = !request.strided ? 1 : mapping.remap ? 16 : 8;
  const DestStorage& stored = *dest;
  std::array<const DestRow*, kReadInterfaces> rows;
  if (request.interfaces == 0xF && stride == 1 && request.first_row % kDestGroupRows == 0) {
    const DestPlace first = mapping.place_of(request.first_row, wide);
    if (rarely(!stored.is_free(first.half(), now))) return false;
#pragma GCC unroll 4
    for (unsigned i = 0; i < kReadInterfaces; ++i)
      rows[i] = stored.view({first.storage + i, first.valid_bit + i}, InvalidRows::zeros);
  } else {
    unsigned count = 0;
    for (unsigned left = request.interfaces; left != 0; left &= left - 1) {
      const DestPlace place =
          mapping.place_of(request.first_row + std::countr_zero(left) * stride, wide);
      if (rarely(!stored.is_free(place.half(), now))) return false;
      rows[count++] = stored.view(place, InvalidRows::zeros);
    }
  }
  work.packed = true;
  settings.row_packer.functions.several(settings.row_packer, rows.data(), request.rows,
                                        work.bytes(), work.exponents.data());
  finish_read(work, pace_.repeat_in_one_round(now).lands_at);
  return true;
}

[[gnu::noinline]] void BlackholePacker::tape_read(Work& work, const DestRows& rows) {
  if (!work.packed) return tape_->spoil();
  tape_->add([stored = &*dest, rows, settings = work.request.settings,
              masks = work.request.edge_masks, &work] {
    pack_rows(*stored, rows, settings->row_packer, masks, work.bytes(), work.exponents.data());
  });
}

[[gnu::noinline]] void BlackholePacker::convert(Work& work, const DestRows& rows) {
  const PackRequest& request = work.request;
  const PackConversion& conversion = request.settings->conversion();
  work.rows = {};
  for (unsigned i = 0; i < rows.count; ++i) {
    PackRow converted = conversion.from_dest(dest->view(rows, i, InvalidRows::zeros),
                                             request.edge_masks[i], noise_);
    conversion.finish(converted);
    std::copy_n(converted.begin() + request.first_column, request.columns, work.rows[i].begin());
  }
}

[[gnu::always_inline]] inline void BlackholePacker::write(Work& work) {
  const PackRequest& request = work.request;
  const RowPacker& pack_row = request.settings->row_packer;
  const std::span<uint8_t> lines(work.bytes(), request.rows * pack_row.row_bytes);
  if (rarely(request.start.has_value())) writer_.start(*request.start);
  if (!request.is_plain || pack_row.shares_exponent || request.last ||
      !writer_.can_pass(lines.size(), *l1)) [[unlikely]]
    return write_any(work);
  if (rarely(accumulates(work))) writer_.add_what_l1_holds(lines, pack_row.conversion.out, *l1);
  writer_.pass_through(lines, request.rows, *l1);
}

[[gnu::noinline]] void BlackholePacker::write_any(Work& work) {
  const PackRequest& request = work.request;
  const PackSettings& settings = *request.settings;
  const FormatCode format = settings.conversion().out;
  const TileWriter::PackedRows packed{
      {work.bytes(), request.rows * settings.row_packer.row_bytes},
      {work.exponents.data(), settings.row_packer.shares_exponent ? request.rows : 0},
      request.rows};
  if (work.packed) {
    writer_.append_packed(packed);
  } else {
    for (unsigned i = 0; i < request.rows; ++i) {
      // Only a run of zeros has more rows than there are interfaces.
      writer_.append(work.rows[i % kReadInterfaces], columns_written(request),
                     settings.conversion());
    }
  }
  if (request.last) {
    writer_.complete_batch(settings.late_from, format);
    writer_.finish();
  }
  const TileWriter::Target target{*l1, format, accumulates(work), work.instruction, observer_};
  writer_.write_lines(target);
  if (rarely(tape_ != nullptr))
    writer_.tape(*tape_, {request.start, packed, request.last, settings.late_from}, target);
  if (observer_ != nullptr) observer_->on(event::Completion{work.instruction, current_cycle()});
}

}  // namespace tensim
