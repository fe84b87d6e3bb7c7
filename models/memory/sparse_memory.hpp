#pragma once

#include <array>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <string_view>
#include <vector>

#include "models/memory/address_space.hpp"

namespace tensim {

// Throws Fault unless the access lies within a memory of this size.
void check_within(std::string_view memory, uint64_t size, uint64_t address, uint64_t count);

struct MemoryPage : boost::intrusive_ref_counter<MemoryPage> {
  static constexpr uint64_t kBytes = 16 << 10;

  std::array<uint8_t, kBytes> bytes{};
};

// Memory that reads as zero, and is allocated when it is written.
class SparseMemory final : public AddressSpace {
 public:
  SparseMemory(std::string_view name, uint64_t size) : name_(name), size_(size) {}

  void read(uint64_t address, std::span<uint8_t> bytes) override;
  void write(uint64_t address, std::span<const uint8_t> bytes) override;
  // The page that holds these bytes, as it is now: later writes go to a copy. Null unless one page
  // holds them all.
  boost::intrusive_ptr<const MemoryPage> snapshot(uint64_t address, uint64_t count) const;

 private:
  using PageRef = boost::intrusive_ptr<MemoryPage>;
  static constexpr uint64_t kPagesPerTable = 1024;

  const MemoryPage* page_at(uint64_t address) const;
  PageRef& place_for(uint64_t address);

  std::string_view name_;
  uint64_t size_;
  std::vector<std::vector<PageRef>> tables_;  // Each is as long as its last page needs.
};

}  // namespace tensim
