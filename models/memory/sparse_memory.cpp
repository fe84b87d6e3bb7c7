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

void SparseMemory::read(uint64_t address, std::span<uint8_t> bytes) {
  check_within(name_, size_, address, bytes.size());
  while (!bytes.empty()) {
    const size_t count = std::min<size_t>(bytes.size(), kPageBytes - address % kPageBytes);
    if (const auto page = pages_.find(address / kPageBytes); page != pages_.end()) {
      std::copy_n(&page->second->bytes[address % kPageBytes], count, bytes.begin());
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
    boost::intrusive_ptr<MemoryPage>& page = pages_[address / kPageBytes];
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
  const auto page = pages_.find(address / kPageBytes);
  if (page == pages_.end() || address % kPageBytes + count > kPageBytes) return nullptr;
  return page->second;
}

}  // namespace tensim
