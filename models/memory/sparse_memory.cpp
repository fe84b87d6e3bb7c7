#include "models/memory/sparse_memory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/common/fault.hpp"

namespace tensim {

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
      std::copy_n(&page->second[address % kPageBytes], count, bytes.begin());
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
    std::copy_n(bytes.begin(), count, &pages_[address / kPageBytes][address % kPageBytes]);
    address += count;
    bytes = bytes.subspan(count);
  }
}

}  // namespace tensim
