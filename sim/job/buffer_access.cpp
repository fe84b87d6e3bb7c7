#include "sim/job/buffer_access.hpp"

#include <algorithm>

namespace tensim::job {
namespace {

// Calls `action` with where each page of this bank starts: in the buffer, and in the bank.
template <typename Action>
void for_pages_of_bank(const Buffer& buffer, size_t bank, const Action& action) {
  const size_t page_bytes = buffer.page_bytes();
  const size_t pages = buffer.page_count();
  size_t in_bank = 0;
  for (size_t page = bank; page < pages; page += buffer.banks.size()) {
    action(page * page_bytes, in_bank, page_bytes);
    in_bank += buffer.page_stride;
  }
}

}  // namespace

void fill_buffer(const Buffer& buffer, Simulator& simulator) {
  // The checker must see zeros being written to L1, or it would report a kernel that reads them.
  if (buffer.initial.empty() && buffer.spec.in_dram()) return;
  const Bytes zeros(buffer.initial.empty() ? buffer.size() : 0);
  const Bytes& initial = buffer.initial.empty() ? zeros : buffer.initial;
  if (!buffer.spec.interleaved) {
    for (const GridPoint place : buffer.places) simulator.write(place, buffer.address, initial);
    return;
  }
  for (size_t i = 0; i < buffer.banks.size(); ++i) {
    Bytes share(buffer.bytes_in_bank());
    for_pages_of_bank(buffer, i, [&](size_t in_buffer, size_t in_bank, size_t count) {
      std::copy_n(&initial[in_buffer], count, &share[in_bank]);
    });
    simulator.write(buffer.banks[i].place, buffer.address + buffer.banks[i].offset, share);
  }
}

Bytes read_buffer(const Buffer& buffer, GridPoint place, Simulator& simulator) {
  return read_buffer(buffer, place, std::bind_front(&Simulator::read, &simulator));
}

Bytes read_buffer(const Buffer& buffer, GridPoint place, const MemoryReader& read) {
  Bytes bytes(buffer.size());
  if (!buffer.spec.interleaved) read(place, buffer.address, bytes);
  for (size_t i = 0; i < buffer.banks.size(); ++i) {
    Bytes share(buffer.bytes_in_bank());
    read(buffer.banks[i].place, buffer.address + buffer.banks[i].offset, share);
    for_pages_of_bank(buffer, i, [&](size_t in_buffer, size_t in_bank, size_t count) {
      std::copy_n(&share[in_bank], count, &bytes[in_buffer]);
    });
  }
  return bytes;
}

uint64_t locate_mismatch(const Buffer& buffer, GridPoint place, Mismatch& mismatch) {
  mismatch.buffer = buffer.spec.name;
  mismatch.place = place;
  if (buffer.spec.dram) mismatch.dram_channel = buffer.spec.dram->channel;
  if (!buffer.spec.interleaved) return buffer.address + mismatch.offset;
  const size_t page = mismatch.offset / buffer.page_bytes();
  const Bank& bank = buffer.banks[page % buffer.banks.size()];
  mismatch.place = bank.place;
  mismatch.dram_channel = bank.dram_channel;
  return uint64_t{buffer.address} + bank.offset + page / buffer.banks.size() * buffer.page_stride +
         mismatch.offset % buffer.page_bytes();
}

}  // namespace tensim::job
