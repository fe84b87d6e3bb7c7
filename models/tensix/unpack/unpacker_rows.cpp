// The fast twins of unpacker_datapath.cpp, for transfers of whole rows.
#include <bit>

#include "models/steady/tape.hpp"
#include "models/tensix/unpack/unpacker.hpp"

namespace tensim {
namespace {

// On a large grid, other tiles have had the host's caches since this one's last turn.
void prefetch(const void* first, size_t size) {
  constexpr size_t kCacheLine = 64;
  for (size_t at = 0; at < size; at += kCacheLine) {
    __builtin_prefetch(static_cast<const char*>(first) + at);
  }
}

uint32_t rows_in_beat(uint32_t bits_per_cycle, uint32_t width, uint32_t datums_left) {
  const uint32_t row_bits = kColumns * width;
  return std::min((bits_per_cycle + row_bits - 1) >> std::countr_zero(row_bits),
                  datums_left / kColumns);
}

void write_transposed(const SrcRow& datums, unsigned row, SrcBank& bank) {
  SrcRow* face = &bank.row(row - row % kFaceRows);
  for (unsigned column = 0; column < kColumns; ++column)
    face[column][row % kFaceRows] = datums[column];
}

}  // namespace

// The twin of move_datums(). It takes all the rows that lie together at once.
uint32_t Unpacker::move_rows(Work& work, uint32_t bits_per_cycle, SrcBank* target, Cycle now) {
  UnpackTransfer& transfer = work.transfer;
  const FormatTraits& format = traits_of(transfer.conversion.in);
  const uint32_t row_bits = kColumns * format.bits;
  const uint32_t rows = rows_in_beat(bits_per_cycle, format.bits, transfer.count - work.moved);
  uint32_t left = rows;
  do {
    const uint32_t in_run =
        transfer.contiguous ? work.moved : work.moved & (transfer.run_length - 1);
    const uint32_t count = std::min(
        left, transfer.contiguous ? kBlockRows : (transfer.run_length - in_run) / kColumns);
    const uint64_t address = transfer.run_address + in_run * format.bits / 8;
    const uint32_t size = count * row_bits / 8;
    const uint8_t* bytes = read_l1(work, datums_read_, address, size);
    const uint8_t* exponents = nullptr;
    if (format.shares_exponent) {
      const uint64_t first = transfer.exponents_address + (transfer.first_datum + work.moved) / 16;
      exponents = read_l1(work, exponents_read_, transfer.ring.wrap(first), count);
    }
    if (rarely(tape_ != nullptr)) tape_rows(work, bytes, exponents, count, target);
    if (target != nullptr && !transfer.transpose) {
      transfer.row_unpacker(bytes, exponents, count,
                            &target->row(static_cast<uint32_t>(transfer.position) / kColumns));
      transfer.position += static_cast<int32_t>(count * kColumns);
    } else {
      SrcBlock converted;
      transfer.row_unpacker(bytes, exponents, count, converted.data());
      place_rows(work, converted, count, target);
    }
    arbiter_.book(l1_client_, {address, size, bits_per_cycle / 8}, now);
    work.moved += count * kColumns;
    left -= count;
    if (!transfer.contiguous && in_run + count * kColumns == transfer.run_length) {
      transfer.run_address = transfer.ring.wrap(transfer.run_address + transfer.run_stride);
    }
  } while (left != 0);
  return rows * row_bits;
}

// In DEST, or transposed.
[[gnu::noinline]] void Unpacker::place_rows(Work& work, const SrcBlock& rows, unsigned count,
                                            SrcBank* target) {
  for (unsigned i = 0; i < count; ++i, work.transfer.position += kColumns) {
    if (target == nullptr) {
      write_dest(work, rows[i], kColumns);
    } else {
      write_transposed(rows[i], static_cast<unsigned>(work.transfer.position) / kColumns, *target);
    }
  }
}

// What move_rows() is about to do.
[[gnu::noinline]] void Unpacker::tape_rows(const Work& work, const uint8_t* bytes,
                                           const uint8_t* exponents, unsigned count,
                                           SrcBank* target) {
  const UnpackTransfer& transfer = work.transfer;
  RowUnpacker* const unpack = transfer.row_unpacker;
  const unsigned first = static_cast<unsigned>(transfer.position) / kColumns;
  if (target != nullptr && !transfer.transpose) {
    return tape_->add([=, storage = &*src] {
      storage->note_modification(*target);
      unpack(bytes, exponents, count, &target->row(first));
    });
  }
  const FormatCode format = transfer.conversion.out;
  tape_->add([=, this, mapping = dest_mapping(work)] {
    SrcBlock rows;
    unpack(bytes, exponents, count, rows.data());
    for (unsigned i = 0; i < count; ++i) {
      if (target == nullptr) {
        store_in_dest(mapping.rows(first + i, 1, traits_of(format).bits == 32), format, 0, rows[i],
                      kColumns);
      } else {
        src->note_modification(*target);
        write_transposed(rows[i], first + i, *target);
      }
    }
  });
}

void Unpacker::stop_streaming() {
  for (uint32_t index = 0; index < queue_.size(); ++index) queue_[index].beats = Beats::any;
}

// Whole rows that lie end to end in both L1 and Src, while nobody observes and nothing jitters.
bool Unpacker::can_stream(const UnpackTransfer& transfer) const {
  return transfer.row_unpacker != nullptr && transfer.count != 0 && transfer.contiguous &&
         !transfer.to_dest && !transfer.transpose && transfer.run_address % kLineBytes == 0 &&
         transfer.run_address + uint64_t{transfer.count} * transfer.width() / 8 <= l1->size() &&
         is_plain();
}

[[gnu::noinline]] void Unpacker::shape_beats(const UnpackTransfer& transfer) {
  stream_.width = transfer.width();
  stream_.is_possible = true;
  stream_.takes_shared_ports = transfer.bytes_per_cycle > parameters_.bytes_per_cycle_x1;
  for (const bool contended : {false, true}) {
    const uint32_t rate = bits_per_cycle(transfer, contended);
    const uint32_t rows = rows_in_beat(rate, stream_.width, UINT32_MAX);
    const uint32_t bits_read = rows * kColumns * stream_.width;
    stream_.shapes[contended ? 1 : 0] = {rows,
                                         rows * kColumns,
                                         rate / 8,
                                         bits_read / 8,
                                         bits_read < 2 * rate ? 1 : bits_read / rate,
                                         arbiter_.pattern_of({0, bits_read / 8, rate / 8})};
    stream_.is_possible &= bits_read / 8 % kLineBytes == 0;
  }
}

// The twin of any_beat() for those. It leaves the rest to that if it loses its bank, or the last
// beat is not full.
template <bool kHasExponents>
[[gnu::always_inline]] inline Cycle Unpacker::stream_beat(Work& work, Cycle now) {
  UnpackTransfer& transfer = work.transfer;
  SrcBank* const bank = src->bank_to_fill();
  const BeatShape* shape = &stream_.shapes[is_contended(now) ? 1 : 0];
  const uint32_t moved = work.moved;
  if (rarely(bank == nullptr || transfer.count - moved < shape->datums)) {
    work.beats = Beats::any;
    return any_beat(work, now);
  }

  Cycle done = now + shape->cycles;
  if (stream_.takes_shared_ports) [[likely]]
    ports_.shared_until[index_] = done;
  const uint8_t* exponents = nullptr;
  if constexpr (kHasExponents) {
    const uint32_t first_index = transfer.first_datum + moved;
    exponents = on_behalf_of(work.instruction, now, [&] {
      return l1->view(transfer.exponents_address + first_index / 16, shape->rows).data();
    });
    done += exponent_cycles(transfer, first_index);
  }
  busy_cycles_ += done - now;
  src->note_modification(*bank);
  SrcRow* rows = &bank->row(0) + static_cast<uint32_t>(transfer.position) / kColumns;
  transfer.position += static_cast<int32_t>(shape->datums);
  work.moved = moved + shape->datums;
  transfer.row_unpacker(l1->view_within(work.next_address, shape->bytes), exponents, shape->rows,
                        rows);

  const uint32_t address = std::exchange(work.next_address, work.next_address + shape->bytes);
  if (shape->pattern.kind == L1Arbiter::Pattern::Kind::one_round) [[likely]] {
    next_beat_ = arbiter_.room_after(
        arbiter_.book_one_round(l1_client_, shape->pattern, address / kLineBytes, now), done);
  } else {
    arbiter_.book(l1_client_, {address, shape->bytes, shape->bytes_per_cycle}, now);
    next_beat_ = arbiter_.room_from(l1_client_, done);
  }
  return rarely(work.moved == transfer.count) ? finish(work, now) : next_beat_;
}

[[gnu::noinline, gnu::flatten]] Cycle Unpacker::stream_rows(Work& work, Cycle now) {
  return stream_beat<false>(work, now);
}

[[gnu::noinline, gnu::flatten]] Cycle Unpacker::stream_blocks(Work& work, Cycle now) {
  return stream_beat<true>(work, now);
}

// Chooses how the beats go on, and takes the first.
[[gnu::noinline]] Cycle Unpacker::start_stream(Work& work, Cycle now) {
  const UnpackTransfer& transfer = work.transfer;
  if (src->bank_to_fill() == nullptr) return any_beat(work, now);
  if (restarts(work, now) || now < work.start) return work.start;
  if (stream_.width != transfer.width() ||
      stream_.shapes[0].bytes_per_cycle != transfer.bytes_per_cycle)
    shape_beats(transfer);
  if (!stream_.is_possible) {
    work.beats = Beats::any;
    return any_beat(work, now);
  }

  stalled_for_ = StallReason::none;
  const uint32_t datums = std::min<uint32_t>(transfer.count, kFaceDatums);
  prefetch(l1->view_within(transfer.run_address, 0), datums * stream_.width / 8);
  work.beats = traits_of(transfer.conversion.in).shares_exponent ? Beats::blocks : Beats::rows;
  return work.beats == Beats::rows ? stream_rows(work, now) : stream_blocks(work, now);
}

}  // namespace tensim
