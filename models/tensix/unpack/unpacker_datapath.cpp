// The unpacker's data phase: from L1 to SrcA, SrcB or DEST, a beat at a time.
#include "models/common/bits.hpp"
#include "models/steady/tape.hpp"
#include "models/tensix/dest/dest_layout.hpp"
#include "models/tensix/unpack/unpacker.hpp"

namespace tensim {

// Moves a cycle's worth of datums, or one row if that takes longer. Returns the cycles spent.
uint32_t Unpacker::run_beat(Work& work, Cycle now) {
  const unsigned bank = src->bank_of(SrcSide::unpacker);
  if (work.clear_to) {
    move_data(tape_, [this, bank, value = *work.clear_to, both = work.clears_both_banks] {
      src->modify(bank).fill(value);
      if (both) src->modify(bank ^ 1).fill(value);
    });
    return parameters_.clear_cycles;
  }
  UnpackTransfer& transfer = work.transfer;
  if (transfer.count == 0) return 1;

  SrcBank* target = transfer.to_dest ? nullptr : &src->modify(bank);
  const uint32_t rate = bits_per_cycle(transfer, is_contended(now));
  const uint32_t first_index = transfer.first_datum + work.moved;
  const uint32_t bits_read = transfer.row_unpacker != nullptr
                                 ? move_rows(work, rate, target, now)
                                 : move_datums(work, rate, target, now);
  return cycles_for(transfer, first_index, bits_read, rate, now);
}

// Above x1 an unpacker needs the L1 ports that the two share.
uint32_t Unpacker::bits_per_cycle(const UnpackTransfer& transfer, bool contended) const {
  const uint32_t alone = 8 * transfer.bytes_per_cycle;
  return contended && transfer.bytes_per_cycle > parameters_.bytes_per_cycle_x1
             ? std::max(alone / parameters_.contention_slowdown, 1U)
             : alone;
}

// Also takes those ports for as long as the datums need them.
uint32_t Unpacker::cycles_for(const UnpackTransfer& transfer, uint32_t first_index,
                              uint32_t bits_read, uint32_t rate, Cycle now) {
  const uint32_t cycles = bits_read < 2 * rate ? 1 : bits_read / rate;
  if (transfer.bytes_per_cycle > parameters_.bytes_per_cycle_x1)
    ports_.shared_until[index_] = now + cycles;
  return cycles + exponent_cycles(transfer, first_index);
}

uint32_t Unpacker::exponent_cycles(const UnpackTransfer& transfer, uint32_t first_index) const {
  // A line of L1 holds the exponents of this many datums.
  constexpr uint32_t kDatumsPerExponentLine = 16 * kLineBytes;
  const bool reads_exponents = first_index % kDatumsPerExponentLine == 0 &&
                               traits_of(transfer.conversion.in).shares_exponent &&
                               !transfer.forced_exponent && !transfer.zeros;
  return reads_exponents ? parameters_.exponent_read_cycles : 0;
}

// Returns how many bits it has read.
[[gnu::noinline]] uint32_t Unpacker::move_datums(Work& work, uint32_t bits_per_cycle,
                                                 SrcBank* target, Cycle now) {
  UnpackTransfer& transfer = work.transfer;
  const uint32_t width = transfer.width();
  uint32_t bits_read = 0;
  while (bits_read < bits_per_cycle && work.moved < transfer.count) {
    SrcRow datums;
    unsigned count = 1;
    if (transfer.compressed) {
      decompress(work, *transfer.compressed, target);
    } else {
      count = fetch(work, datums);
      if (transfer.is_plain()) {
        write(work, datums, count, target);
        transfer.position += static_cast<int32_t>(count);
      } else {
        for (unsigned i = 0; i < count; ++i) scatter(work, datums[i], target);
      }
    }
    if (!transfer.zeros && !transfer.compressed) {
      const uint64_t address = transfer.run_address + work.moved % transfer.run_length * width / 8;
      arbiter_.book(l1_client_, {address, count * width / 8, bits_per_cycle / 8}, now);
    }
    work.moved += count;
    bits_read += count * width;
    if (work.moved % transfer.run_length == 0) {
      transfer.run_address = transfer.ring.wrap(transfer.run_address + transfer.run_stride);
    }
  }
  return bits_read;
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
  extract_datums(read_l1(work, datums_read_, transfer.run_address + bit_offset / 8, bytes),
                 bit_offset % 8, format.bits, count, datums);
  transfer.conversion.apply(datums, shared_exponent(work, index));
  return count;
}

const uint8_t* Unpacker::read_l1(const Work& work, ReadRun& run, uint64_t address, uint32_t bytes) {
  const uint8_t* data = l1->view(address, bytes).data();
  if (observer_ != nullptr) note_read(work, run, address, bytes);
  return data;
}

[[gnu::noinline]] void Unpacker::note_read(const Work& work, ReadRun& run, uint64_t address,
                                           uint32_t bytes) {
  if (address < run.begin || address > run.end) {
    announce(work, run);
    run = {address, address};
  }
  run.end = std::max(run.end, address + bytes);
}

[[gnu::noinline]] void Unpacker::announce(const Work& work, ReadRun& run) {
  const auto [begin, end] = std::exchange(run, {});
  if (begin != end)
    observer_->on(event::UnitAccess{work.instruction, begin, static_cast<uint32_t>(end - begin),
                                    event::Use::read});
}

uint32_t Unpacker::shared_exponent(const Work& work, uint32_t index) {
  const UnpackTransfer& transfer = work.transfer;
  if (!traits_of(transfer.conversion.in).shares_exponent) return 0;
  if (transfer.forced_exponent) return *transfer.forced_exponent;
  return *read_l1(work, exponents_read_,
                  transfer.ring.wrap(transfer.exponents_address + index / 16), 1);
}

// One stored datum, and the zeros that follow it.
void Unpacker::decompress(Work& work, Decompression& stream, SrcBank* target) {
  constexpr uint32_t kGroup = 32;
  UnpackTransfer& transfer = work.transfer;
  const uint32_t index = transfer.first_datum + work.moved;
  const uint32_t width = traits_of(transfer.conversion.in).bits;
  const uint64_t group = stream.address + uint64_t{index} / kGroup * kGroup * (width + 4) / 8;
  const auto read = [&](uint32_t first_bit, uint32_t size) {
    SrcRow field{};
    const uint64_t address = transfer.ring.wrap(group + first_bit / 8);
    extract_datums(read_l1(work, datums_read_, address, divide_rounding_up(size, 8)), first_bit % 8,
                   size, 1, field);
    return field[0];
  };
  SrcRow datums{};
  uint32_t zeros = 0;
  if (!transfer.zeros) {
    datums[0] = read(index % kGroup * width, width);
    transfer.conversion.apply(datums, shared_exponent(work, index));
    zeros = read(kGroup * width + index % kGroup * 4, 4);
  }
  for (uint32_t i = 0; i <= zeros && stream.to_deliver != 0; ++i) {
    if (stream.to_skip != 0) {
      --stream.to_skip;
    } else {
      scatter(work, i == 0 ? datums[0] : 0, target);
      --stream.to_deliver;
    }
  }
  if (stream.to_deliver == 0) transfer.count = work.moved + 1;
}

// Places one datum with upsampling and the column shift, which drops what it pushes out of a row.
void Unpacker::scatter(Work& work, uint32_t value, SrcBank* target) {
  UnpackTransfer& transfer = work.transfer;
  const auto shift = static_cast<int32_t>(transfer.column_shift);
  for (uint32_t i = 0; i <= transfer.padding; ++i, ++transfer.position) {
    if ((i != 0 && transfer.interleave) || transfer.position % int{kColumns} < shift) continue;
    transfer.position -= shift;
    write(work, {i == 0 ? value : 0}, 1, target);
    transfer.position += shift;
  }
}

void Unpacker::write(const Work& work, const SrcRow& datums, unsigned count, SrcBank* target) {
  if (target != nullptr) {
    write_src(work.transfer, datums, count, *target);
  } else {
    write_dest(work, datums, count);
  }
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
  store_in_dest(row, work.transfer.conversion.out,
                static_cast<unsigned>(work.transfer.position) % kColumns, datums, count);
  if (observer_ != nullptr)
    observer_->on(event::DestAccess{work.instruction, row, dest_mapping(work), event::Use::write});
}

void Unpacker::store_in_dest(const DestRows& row, FormatCode format, unsigned column,
                             const SrcRow& datums, unsigned count) {
  const DestLayout layout{traits_of(format).five_bit_exponent};
  DestRow* stored = dest->edit(row, 0, true);
  if (count == kColumns) {
    lay_out_for_dest(&datums, 1, layout, stored, row.wide ? stored + kLowHalfDistance : nullptr);
  } else {
    DestRow high;
    DestRow low;
    lay_out_for_dest(&datums, 1, layout, &high, &low);
    std::copy_n(high.begin(), count, &stored[0][column]);
    if (row.wide) std::copy_n(low.begin(), count, &stored[kLowHalfDistance][column]);
  }
}

DestMapping Unpacker::dest_mapping(const Work& work) const {
  const ConfigView<Reader::unpacker, Sampling::live> live(*config, work.instruction.thread,
                                                          work.config_bank);
  return DestMapping::from(live);
}

DestRows Unpacker::dest_row(const Work& work) const {
  return dest_mapping(work).rows(static_cast<unsigned>(work.transfer.position) / kColumns, 1,
                                 traits_of(work.transfer.conversion.out).bits == 32);
}

}  // namespace tensim
