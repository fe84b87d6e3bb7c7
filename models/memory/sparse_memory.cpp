#include "models/memory/sparse_memory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/common/fault.hpp"

namespace tensim {
namespace {

constexpr uint64_t kPageBytes = MemoryPage::kBytes;

}  // namespace

void check_within(std::string_view memory, uint64_t size, uint64_t address, uint64_t count) {
  if (address > size || count > size - address) [[unlikely]] {
    throw_undefined(fmt::format("access of {} bytes at {:#x} runs past the end of {} ({:#x})",
                                count, address, memory, size));
  }
}

inline const MemoryPage* SparseMemory::page_at(uint64_t address) const {
  const uint64_t table = address / kPageBytes / kPagesPerTable;
  const uint64_t index = address / kPageBytes % kPagesPerTable;
  if (table >= tables_.size() || index >= tables_[table].size()) return nullptr;
  return tables_[table][index].get();
}

SparseMemory::PageRef& SparseMemory::place_for(uint64_t address) {
  const uint64_t table = address / kPageBytes / kPagesPerTable;
  const uint64_t index = address / kPageBytes % kPagesPerTable;
  if (table >= tables_.size()) tables_.resize(table + 1);
  if (index >= tables_[table].size()) tables_[table].resize(index + 1);
  return tables_[table][index];
}

void SparseMemory::read(uint64_t address, std::span<uint8_t> bytes) {
  check_within(name_, size_, address, bytes.size());
  while (!bytes.empty()) {
    const size_t count = std::min<size_t>(bytes.size(), kPageBytes - address % kPageBytes);
    if (const MemoryPage* page = page_at(address)) {
      std::copy_n(&page->bytes[address % kPageBytes], count, bytes.begin());
    } else {
      std::fill_n(bytes.begin(), count, 0);
    }
    address += count;
    bytes = bytes.subspan(count);
  }
}

void SparseMemory::write(uint64_t address, std::span<const uint8_t> bytes) {
  check_within(name_, size_, address, bytes.size());
  while (!bytes.empty()) {
    const size_t count = std::min<size_t>(bytes.size(), kPageBytes - address % kPageBytes);
    PageRef& page = place_for(address);
    if (!page) page = new MemoryPage;
    if (page->use_count() > 1) page = new MemoryPage(*page);
    std::copy_n(bytes.begin(), count, &page->bytes[address % kPageBytes]);
    address += count;
    bytes = bytes.subspan(count);
  }
}

boost::intrusive_ptr<const MemoryPage> SparseMemory::snapshot(uint64_t address,
                                                              uint64_t count) const {
  check_within(name_, size_, address, count);
  return address % kPageBytes + count > kPageBytes ? nullptr : page_at(address);
}

}  // namespace tensim
