#include "models/tensix/pack/blackhole_packer.hpp"

#include "models/common/bits.hpp"

namespace tensim {
namespace {

unsigned columns_written(const PackRequest& request) {
  return request.pad_rows ? kColumns : request.columns;
}

}  // namespace

BlackholePacker::BlackholePacker(const sc_core::sc_module_name& name,
                                 const PackerParameters& parameters, L1Arbiter& arbiter)
    : Packers(name),
      parameters_(parameters),
      pipeline_(parameters.queue_depth + parameters.write_latency + 1),
      pace_(L1Client::packer0, arbiter, parameters_, kReadInterfaces * kColumns) {}

Admission BlackholePacker::try_issue(const Instruction& instruction, Cycle now) {
  if (instruction.opcode() != isa::Opcode::PACR) throw_opcode_not_modelled(instruction);
  const unsigned thread = instruction.thread;
  if (pipeline_.size() - read_ == parameters_.queue_depth || pipeline_.full() ||
      !port_.grant(thread, now)) {
    return Stall{StallReason::unit_busy};
  }
  port_.occupy(thread, now + 1);

  const isa::PACR operands{instruction.word};
  const unsigned named_thread =
      operands.ovrd_thread_id() != 0 ? operands.addr_cnt_context() : thread;
  if (named_thread >= kThreads) throw_undefined("PACR names the counters of a fourth thread");
  const unsigned bank = config->state().bank_of(thread);
  if (const std::optional<PackRequest> request =
          planner_.plan(operands, PackerConfig(config->state(), thread), bank,
                        adcs->counters(named_thread, AdcUser::packer))) {
    pipeline_.push_back(
        {instruction, bank, *request, now + parameters_.read_latency + jitter_.delay()});
    in_flight_.enter(thread);
    wake();
  }
  return {};
}

Stall BlackholePacker::drained(unsigned thread, Cycle /*now*/) {
  return in_flight_.drained(thread, StallReason::packer_drain);
}

Cycle BlackholePacker::step(Cycle now) {
  if (read_ > 0 && pipeline_.front().due <= now) {
    const Work& work = pipeline_.front();
    on_behalf_of(work.instruction, now, [&] { write(work); });
    if (observer_ != nullptr) observer_->on(event::Completion{work.instruction, now});
    in_flight_.leave(work.instruction.thread);
    pipeline_.pop_front();
    --read_;
  }
  if (read_ < pipeline_.size() && std::max(pipeline_[read_].due, pace_.next_read()) <= now) {
    Work& work = pipeline_[read_];
    on_behalf_of(work.instruction, now, [&] { read(work, now); });
  }
  const Cycle next = std::min(
      read_ > 0 ? pipeline_.front().due : kNever,
      read_ < pipeline_.size() ? std::max(pipeline_[read_].due, pace_.next_read()) : kNever);
  announce_state(pipeline_.empty() ? nullptr : &pipeline_.front().instruction, next <= now,
                 read_ < pipeline_.size() && pace_.held_by_l1());
  return next;
}

LivePackerConfig BlackholePacker::live_config(const Work& work) const {
  return {config->state(), work.instruction.thread, work.config_bank};
}

bool BlackholePacker::accumulates(const Work& work) const {
  return live_config(work).flag(cfg::THCON_SEC0_REG1_Pack_L1_Acc, work.request.context_words);
}

// Strided, the interfaces read one row each from four faces, which is how untilizing gathers a
// row of a tile: the remap brings rows 16 apart to the 8 apart that the wiring has.
DestRows BlackholePacker::rows_to_read(const Work& work) const {
  const PackRequest& request = work.request;
  const DestMapping mapping = DestMapping::from(live_config(work));
  DestRows rows{request.conversion.dest_32b};
  if (request.zeros) return rows;
  if (request.strided && rows.wide && !mapping.swizzle) {
    throw_not_modelled("a strided read of 32-bit DEST while swizzle_32b is clear");
  }
  const unsigned stride = !request.strided ? 1 : mapping.remap ? 16 : 8;
  for (unsigned interface = 0; interface < kReadInterfaces; ++interface) {
    if (bit(request.interfaces, interface))
      mapping.append(rows, request.first_row + interface * stride);
  }
  return rows;
}

void BlackholePacker::read(Work& work, Cycle now) {
  const PackRequest& request = work.request;
  const DestRows rows = rows_to_read(work);
  if (!dest->is_free(rows, now)) return;

  DestBlock data;
  dest->read(rows, InvalidRows::zeros, data);
  if (observer_ != nullptr)
    observer_->on(event::DestAccess{work.instruction, rows, DestMapping::from(live_config(work)),
                                    event::Use::read});
  for (unsigned i = 0; i < rows.count; ++i) {
    PackRow converted =
        request.conversion.from_dest(data.high[i], data.low[i], request.edge_masks[i], noise_);
    request.conversion.finish(converted);
    std::copy_n(converted.begin() + request.first_column, request.columns, work.rows[i].begin());
  }

  if (rows.count != 0 && is_following_data(observer_))
    observer_->on(
        event::Conversion{Part::packer, request.conversion.intermediate, request.conversion.out});
  if (request.start) pace_.start_at(request.start->data);
  const uint32_t datums = request.rows * columns_written(request);
  const PackPace::Beat paced = pace_.beat(request.conversion, datums, accumulates(work), now);
  announce_activity(observer_, Part::packer, paced.cycles, StallReason::latency, &work.instruction,
                    datums);
  work.due = paced.lands_at + jitter_.delay();
  if (request.last) pace_.end_run();
  ++read_;
}

void BlackholePacker::write(const Work& work) {
  const PackRequest& request = work.request;
  const FormatCode format = request.conversion.out;
  if (request.start) writer_.start(*request.start);
  for (unsigned i = 0; i < request.rows; ++i) {
    // Only a run of zeros has more rows than there are interfaces.
    writer_.append(work.rows[i % kReadInterfaces], columns_written(request), request.conversion);
  }
  if (request.last) {
    writer_.complete_batch(request.late_from, format);
    writer_.finish();
  }
  writer_.write_lines(*l1.operator->(), format, accumulates(work), work.instruction, observer_);
}

}  // namespace tensim
