// The beats of one of Wormhole's packers: a read of DEST or L1, and cycles later a write to L1.
#include "models/common/bits.hpp"
#include "models/steady/tape.hpp"
#include "models/tensix/pack/wormhole_packers.hpp"

namespace tensim {

void WormholePackers::TilePosition::advance(unsigned datums, const WormholePackSettings& settings) {
  column = (column + datums) % kColumns;
  if (column == 0) advance_row(settings);
}

void WormholePackers::TilePosition::advance_row(const WormholePackSettings& settings) {
  const auto count = [&](unsigned& inner, unsigned& outer) {
    if (rarely(++inner == settings.rows_per_face)) {
      inner = 0;
      ++outer;
    }
  };
  rarely(settings.faces_first) ? count(face, row) : count(row, face);
}

LivePackerConfig WormholePackers::live_config(const Work& work) const {
  return {*config, work.instruction.thread, work.config_bank, Generation::wormhole};
}

bool WormholePackers::keeps_histograms() const {
  constexpr cfg::ThreadField kEnable = cfg::ENABLE_ACC_STATS_Enable.wormhole;
  uint32_t of_any_thread = 0;
  for (const ThreadConfig& words : config->threads) of_any_thread |= words[kEnable.word];
  return kEnable.extract(of_any_thread) != 0;
}

DestRows WormholePackers::dest_row(const Work& work) const {
  return DestMapping::from(live_config(work))
      .rows(work.run.next_datum / kColumns, 1, work.run.settings->conversion().dest_32b);
}

PackRow WormholePackers::read_l1(const Work& work, unsigned count) {
  const PackRun& run = work.run;
  const PackConversion& conversion = run.settings->conversion();
  const unsigned size = stride_bytes_of(conversion.intermediate);
  const uint32_t address = run.l1_address + run.next_datum * size;
  PackRow row{};
  for (unsigned i = 0; i < count; ++i) {
    uint32_t raw = 0;
    std::memcpy(&raw, l1->view(address + i * size, size).data(), size);
    row[run.next_datum % kColumns + i] = conversion.from_l1(raw);
  }
  if (observer_ != nullptr)
    observer_->on(event::UnitAccess{work.instruction, address, count * size, event::Use::read});
  return row;
}

// Any beat. `stored` is null unless it reads DEST.
[[gnu::noinline]] void WormholePackers::convert(Packer& packer, const DestRow* stored,
                                                unsigned count, Beat& beat) {
  Work& work = packer.queue[packer.read];
  PackRun& run = work.run;
  const WormholePackSettings& settings = *run.settings;
  const PackConversion& conversion = settings.conversion();
  const unsigned column = run.next_datum % kColumns;
  PackRow row{};
  if (stored != nullptr) {
    row = conversion.from_dest(
        stored, settings.edge_masks.at(packer.position.face, packer.position.row), noise_);
    const bool binned = keeps_histograms();
    const unsigned shift = conversion.intermediate == FormatCode::int16 ? 0 : 23;
    for (unsigned i = 0; i < count; ++i) {
      sideband_.record_exponent(packer.index, bits(row[column + i], shift, 8), binned);
    }
    conversion.finish(row);
  } else if (!run.zeros && count != 0) {
    row = read_l1(work, count);
    conversion.finish(row);
  }

  beat.count = 0;
  for (unsigned i = 0; i < count; ++i) {
    if (bit(run.kept, i)) beat.datums[beat.count++] = row[column + i];
  }
  run.kept = std::rotr(run.kept, static_cast<int>(count));
  if (settings.row_packer.shares_exponent)
    packer.read_of_block = (packer.read_of_block + beat.count) % kColumns;
}

// Takes as many datums as share a row and an edge mask.
void WormholePackers::read_any(Packer& packer, Cycle now) {
  Work& work = packer.queue[packer.read];
  PackRun& run = work.run;
  const WormholePackSettings& settings = *run.settings;
  const PackConversion& conversion = settings.conversion();
  TilePosition& position = packer.position;
  const unsigned count =
      std::min(run.remaining, kColumns - std::max(run.next_datum % kColumns, position.column));
  const bool has_input = !run.zeros && count != 0;
  const DestRow* stored = nullptr;
  if (has_input && !settings.reads_l1) {
    const DestRows row = dest_row(work);
    if (!dest->is_free(row, now)) return;
    if (observer_ != nullptr)
      observer_->on(event::DestAccess{work.instruction, row, DestMapping{}, event::Use::read});
    stored = dest->view(row, 0, InvalidRows::zeros);
  }

  Beat& beat = packer.beats.extend();
  beat.packed = stored != nullptr && count == kColumns && run.kept == 0xFFFF &&
                settings.row_packer && packer.read_of_block == 0 && !keeps_histograms();
  if (beat.packed) [[likely]] {
    beat.count = kColumns;
    beat.exponent = settings.row_packer(stored, settings.edge_masks.at(position.face, position.row),
                                        beat.bytes(), sideband_.largest_exponents(packer.index));
  } else {
    convert(packer, stored, count, beat);
  }
  if (rarely(tape_ != nullptr) && count != 0) tape_read(packer, work, beat);
  if (has_input && is_following_data(observer_))
    observer_->on(event::Conversion{Part::packer, conversion.intermediate, conversion.out});
  if (stored != nullptr) position.advance(count, settings);

  if (!std::exchange(packer.reads_tile, true)) packer.pace.start_at(run.start.data);
  const PackPace::Beat paced =
      packer.pace.beat(PackPace::load_of(conversion, beat.count), accumulates(work), now);
  announce_activity(observer_, Part::packer, paced.cycles, StallReason::latency, &work.instruction,
                    count);
  beat.due = paced.lands_at + jitter_.delay();
  beat.passing_bytes = 0;
  packer.in_step = false;
  finish_read(packer, run, beat, count);
}

[[gnu::noinline]] void WormholePackers::tape_read(const Packer& packer, const Work& work,
                                                  Beat& beat) {
  if (!beat.packed) return tape_->spoil();
  const DestRows row = dest_row(work);
  tape_->add([stored = &*dest, place = DestPlace{row.storage[0], row.valid_bit[0]},
              settings = work.run.settings, largest = sideband_.largest_exponents(packer.index),
              mask = work.run.settings->edge_masks.at(packer.position.face, packer.position.row),
              &beat] {
    beat.exponent =
        settings->row_packer(stored->view(place, InvalidRows::zeros), mask, beat.bytes(), largest);
  });
}

void WormholePackers::finish_read(Packer& packer, PackRun& run, Beat& beat, unsigned count) const {
  if (rarely(packer.write_due == kNever)) packer.write_due = beat.due;
  run.next_datum += count;
  run.remaining -= count;
  beat.ends_work = run.remaining == 0;
  if (!beat.ends_work) {
    packer.read_due = has_room_for_beat(packer) ? packer.pace.next_read() : kNever;
    return;
  }
  ++packer.read;
  if (run.last) [[unlikely]] {
    packer.pace.end_run();
    packer.position = {};
    packer.reads_tile = packer.in_step = false;
    beat.passing_bytes = 0;
    packer.read_of_block = 0;
  }
  schedule_read(packer);
}

// Whether it can take whole rows, each booking whole lines on one port.
bool WormholePackers::is_in_step(const Packer& packer, const Work& work) {
  return (packer.position.column | packer.read_of_block | work.run.next_datum % kColumns) == 0 &&
         packer.pace.has_pattern(L1Arbiter::Pattern::Kind::one_port);
}

void WormholePackers::read_row(Packer& packer, Cycle now) {
  Work& work = packer.queue[packer.read];
  PackRun& run = work.run;
  const WormholePackSettings& settings = *run.settings;
  if (rarely(!work.in_rows) || rarely(!packer.pace.repeats(settings.row_load, accumulates(work))))
    return read(packer, now);
  if (rarely(!packer.in_step)) {
    if (!std::exchange(packer.reads_tile, true)) packer.pace.start_at(run.start.data);
    packer.in_step = is_in_step(packer, work);
    if (!packer.in_step) return read(packer, now);
  }
  const DestPlace row = DestMapping::from(live_config(work))
                            .place_of(run.next_datum / kColumns, settings.conversion().dest_32b);
  if (rarely(!dest->is_free(row.half(), now))) return;

  Beat& beat = packer.beats.extend();
  TilePosition& position = packer.position;
  beat.exponent = settings.row_packer(dest->view(row, InvalidRows::zeros),
                                      settings.edge_masks.at(position.face, position.row),
                                      beat.bytes(), sideband_.largest_exponents(packer.index));
  beat.packed = true;
  beat.passing_bytes = settings.passing_bytes;
  position.advance_row(settings);
  beat.due = packer.pace.repeat_on_one_port(now).lands_at;
  finish_read(packer, run, beat, kColumns);
}

void WormholePackers::write_row(Packer& packer, Cycle now) {
  Beat& beat = packer.beats.front();
  const Work& work = packer.queue.front();
  if (rarely(!packer.writes_tile)) {
    packer.writes_tile = true;
    packer.writer.start(work.run.start);
  }
  const std::span<uint8_t> lines(beat.bytes(), beat.passing_bytes);
  if (rarely(lines.empty()) || rarely(!packer.writer.can_pass(lines.size(), *l1)))
    return write(packer, now);
  if (rarely(accumulates(work))) {
    on_behalf_of(work.instruction, now, [&] {
      packer.writer.add_what_l1_holds(lines, work.run.settings->conversion().out, *l1);
    });
  }
  packer.writer.pass_through(lines, 1, *l1);
  if (beat.ends_work) release(packer, work.instruction.thread);
  drop_beat(packer);
}

[[gnu::noinline, gnu::flatten]] void WormholePackers::read(Packer& packer, Cycle now) {
  on_behalf_of(packer.queue[packer.read].instruction, now, [&] { read_any(packer, now); });
}

[[gnu::noinline]] void WormholePackers::write(Packer& packer, Cycle now) {
  on_behalf_of(packer.queue.front().instruction, now, [&] { write_any(packer); });
  drop_beat(packer);
}

[[gnu::noinline]] void WormholePackers::append(Packer& packer, const Beat& beat,
                                               const PackConversion& conversion) {
  if (!traits_of(conversion.out).shares_exponent)
    return packer.writer.append(beat.datums, beat.count, conversion);
  Beat& block = packer.block;
  for (unsigned i = 0; i < beat.count; ++i) {
    block.datums[block.count++] = beat.datums[i];
    if (block.count == kColumns)
      packer.writer.append(block.datums, std::exchange(block.count, 0), conversion);
  }
}

void WormholePackers::write_any(Packer& packer) {
  const Work& work = packer.queue.front();
  Beat& beat = packer.beats.front();
  const RowPacker& row_packer = work.run.settings->row_packer;
  const PackConversion& conversion = row_packer.conversion;
  const bool starts = !std::exchange(packer.writes_tile, true);
  if (starts) packer.writer.start(work.run.start);

  TileWriter::PackedRows packed;
  if (beat.packed) [[likely]] {
    packed = {{beat.bytes(), row_packer.row_bytes},
              {&beat.exponent, row_packer.shares_exponent ? 1U : 0U},
              1};
    packer.writer.append_packed(packed);
  } else {
    append(packer, beat, conversion);
  }
  if (beat.ends_work && work.run.last) {
    Beat& block = packer.block;
    if (block.count != 0)
      packer.writer.append(block.datums, std::exchange(block.count, 0), conversion);
    packer.writer.finish();
    packer.writes_tile = false;
  }
  const TileWriter::Target target{*l1, conversion.out, accumulates(work), work.instruction,
                                  observer_};
  packer.writer.write_lines(target);
  if (rarely(tape_ != nullptr)) {
    packer.writer.tape(
        *tape_,
        {starts ? std::optional(work.run.start) : std::nullopt, packed, !packer.writes_tile},
        target);
  }

  if (beat.ends_work) retire(packer);
}

}  // namespace tensim
