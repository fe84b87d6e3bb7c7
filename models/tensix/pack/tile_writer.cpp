#include "models/tensix/pack/tile_writer.hpp"

#include "models/common/bits.hpp"
#include "models/steady/tape.hpp"

namespace tensim {
namespace {

// The late conversion takes its input in fixed amounts, and completes a partial one with zeros.
uint32_t datums_written(uint32_t datums, FormatCode from, FormatCode to) {
  const uint32_t size = stride_bytes_of(from);
  if (size == 1) return datums;
  if (size == 2 && traits_of(to).bits == 32) {
    const bool extra = datums % 16 == 8 || (datums % 64 > 32 && datums % 64 < 40);
    return 8 * divide_rounding_up(datums, 8) + (extra ? 8 : 0);
  }
  uint32_t bytes = datums * size;
  if (bytes % 32 == 16) bytes += 16;
  const bool in_groups = (from == FormatCode::fp32 && to == FormatCode::fp16) ||
                         (from == FormatCode::fp16 && to == FormatCode::fp8) ||
                         (from == FormatCode::bf16 && traits_of(to).shares_exponent);
  if (in_groups) bytes += std::min(bytes % 128, 128 - bytes % 128);
  return bytes / size;
}

template <typename Datum>
void append_whole(std::vector<uint8_t>& bytes, const PackRow& row, unsigned count) {
  std::array<Datum, kColumns> narrowed;
  std::copy(row.begin(), row.end(), narrowed.begin());
  const std::span<const uint8_t> packed = bytes_of(narrowed, count * sizeof(Datum));
  bytes.insert(bytes.end(), packed.begin(), packed.end());
}

}  // namespace

void TileWriter::start(const PackOutputAddresses& addresses) {
  first_address_ = exponents_.address = addresses.exponents;
  data_.address = addresses.data;
  datums_ = 0;
}

[[gnu::noinline]] void TileWriter::append(PackRow row, unsigned count,
                                          const PackConversion& conversion) {
  take_borrowed();
  const unsigned width = traits_of(conversion.out).bits;
  if (traits_of(conversion.out).shares_exponent) {
    exponents_.bytes.push_back(
        share_exponent(row, count, width, conversion.stochastic_blocks ? &noise_ : nullptr));
  }
  switch (width) {
    case 32: append_whole<uint32_t>(data_.bytes, row, count); break;
    case 16: append_whole<uint16_t>(data_.bytes, row, count); break;
    case 8: append_whole<uint8_t>(data_.bytes, row, count); break;
    default:
      if (count * width % 8 != 0) throw_not_modelled("packing a row that ends within a byte");
      for (unsigned i = 0; i < count; ++i) {
        if (i * width % 8 == 0) data_.bytes.push_back(0);
        data_.bytes.back() |= row[i] << (i * width % 8);
      }
  }
  datums_ += count;
}

[[gnu::noinline]] void TileWriter::complete_batch(FormatCode late_from, FormatCode format) {
  const uint32_t zeros = datums_written(datums_, late_from, format) - datums_;
  if (zeros == 0) return;
  take_borrowed();
  data_.bytes.resize(data_.bytes.size() + zeros * traits_of(format).bits / 8);
}

[[gnu::noinline]] void TileWriter::finish() {
  for (Stream* stream : {&exponents_, &data_}) {
    stream->bytes.resize(kLineBytes * divide_rounding_up(stream->bytes.size(), kLineBytes));
  }
}

[[gnu::noinline]] void TileWriter::tape(Tape& tape, const Beat& beat, const Target& target) {
  const PackedRows& rows = beat.rows;
  if (!beat.start && !beat.finishes && !target.accumulates && rows.exponents.empty() &&
      rows.bytes.size() % kLineBytes == 0 && data_.bytes.empty()) {
    return tape.add([this, lines = rows.bytes, count = rows.count, &l1 = target.l1] {
      pass_through(lines, count, l1);
    });
  }
  tape.add([this, beat, &l1 = target.l1, format = target.format, accumulates = target.accumulates,
            instruction = target.instruction] {
    if (beat.start) start(*beat.start);
    append_packed(beat.rows);
    if (beat.finishes && beat.batch_from) complete_batch(*beat.batch_from, format);
    if (beat.finishes) finish();
    write_lines({l1, format, accumulates, instruction, nullptr});
  });
  // The exponents come first, unless the address wraps round.
  if (beat.start && beat.start->data < beat.start->exponents) tape.spoil();
  const uint64_t end = std::max(exponents_.address, data_.address);
  if (beat.finishes && end > first_address_)
    tape.note_written({static_cast<uint32_t>(first_address_), static_cast<uint32_t>(end)});
}

[[gnu::noinline]] void TileWriter::take_borrowed() {
  data_.bytes.insert(data_.bytes.end(), borrowed_.begin(), borrowed_.end());
  borrowed_ = {};
}

[[gnu::noinline]] void TileWriter::drain(Stream& stream, Target target) {
  const std::span<uint8_t> lines(stream.bytes.data(),
                                 stream.bytes.size() / kLineBytes * kLineBytes);
  write(stream, lines, target);
  stream.bytes.erase(stream.bytes.begin(), stream.bytes.begin() + std::ssize(lines));
}

}  // namespace tensim
