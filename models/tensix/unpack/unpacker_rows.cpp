// The fast twins of unpacker_datapath.cpp, for transfers of whole rows.
#include <bit>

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
    if (target != nullptr && !transfer.transpose) {
      transfer.row_unpacker(bytes, exponents, count,
                            &target->row(static_cast<uint32_t>(transfer.position) / kColumns));
      transfer.position += static_cast<int32_t>(count * kColumns);
    } else {
      SrcBlock converted;
      transfer.row_unpacker(bytes, exponents, count, converted.data());
      place_rows(work, converted, count, target);
    }
    arbiter_.book(l1_client(), {address, size, bits_per_cycle / 8}, now);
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
      continue;
    }
    const unsigned row = static_cast<unsigned>(work.transfer.position) / kColumns;
    SrcRow* face = &target->row(row - row % kFaceRows);
    for (unsigned column = 0; column < kColumns; ++column) {
      face[column][row % kFaceRows] = rows[i][column];
    }
  }
}

// The twin of any_beat(), for whole rows that lie end to end in both L1 and Src, while nobody
// observes and nothing jitters.
[[gnu::flatten]] Cycle Unpacker::stream_beat(Work& work, Cycle now) {
  SrcStorage& banks = *src;
  if (now < work.start || now < next_beat_ || banks.owned_by(SrcSide::unpacker, SrcSide::unpacker))
    return any_beat(work, now);
  stalled_for_ = StallReason::none;

  UnpackTransfer& transfer = work.transfer;
  const FormatTraits& format = traits_of(transfer.conversion.in);
  const uint32_t rate = bits_per_cycle(transfer, now);
  const uint32_t first_index = transfer.first_datum + work.moved;
  const uint32_t rows = rows_in_beat(rate, format.bits, transfer.count - work.moved);
  const uint64_t address = transfer.run_address + work.moved * format.bits / 8;
  const uint32_t size = rows * kColumns * format.bits / 8;
  on_behalf_of(work.instruction, now, [&] {
    const uint8_t* exponents =
        format.shares_exponent
            ? l1->view(transfer.exponents_address + first_index / 16, rows).data()
            : nullptr;
    const uint8_t* bytes = l1->view(address, size).data();
    SrcBank& bank = banks.modify(banks.bank_of(SrcSide::unpacker));
    SrcRow* target = &bank.row(static_cast<uint32_t>(transfer.position) / kColumns);
    if (work.moved % kFaceDatums == 0) {
      const uint32_t ahead = std::min<uint32_t>(transfer.count - work.moved, kFaceDatums);
      prefetch(bytes, ahead * format.bits / 8);
      prefetch(target, ahead * sizeof(uint32_t));
    }
    transfer.row_unpacker(bytes, exponents, rows, target);
  });
  transfer.position += static_cast<int32_t>(rows * kColumns);
  work.moved += rows * kColumns;
  const L1Client client = l1_client();
  arbiter_.book(client, {address, size, rate / 8}, now);

  const uint32_t cycles = cycles_for(transfer, first_index, 8 * size, rate, now);
  busy_cycles_ += cycles;
  next_beat_ = std::max(now + cycles, arbiter_.room_at(client));
  waited_for_l1_ = next_beat_ > now + cycles;
  return work.moved < transfer.count ? next_beat_ : finish(work, now);
}

}  // namespace tensim
