// Who last wrote each range of a memory, and who has read it since.
#pragma once

#include <span>
#include <unordered_map>

#include "sim/check/transfer.hpp"

namespace tensim::check {

struct Mark {
  Touch touch;
  Ref<const SharedClock> released = {};  // What a reader of a flag learns.
  std::shared_ptr<Transfer> transfer = {};
  uint16_t begin = 0;  // Within its page.
  uint16_t end = 0;
  uint8_t acquired_by = 0;  // A bit for each core, and then the host.
  bool is_flag = false;     // An atomic, or a load that the core branches on.
  bool is_far_end = false;  // The end of a transfer that its request travelled to.
};

class ShadowPage {
 public:
  static constexpr uint32_t kBytes = 1024;

  std::span<Mark> writes_in(uint32_t begin, uint32_t end);
  std::span<const Mark> reads() const { return reads_; }
  // One that changes nothing leaves the reads for the next to be judged against.
  void add_write(const Mark& mark, bool changes);
  void add_read(const Mark& mark);

 private:
  // Forgetting the oldest reader can hide a race, but never invents one.
  static constexpr unsigned kMostReads = 16;
  // Most accesses begin within this many writes after the last one.
  static constexpr unsigned kNearby = 4;

  std::vector<Mark> writes_;  // Disjoint and sorted.
  std::vector<Mark> reads_;
  ptrdiff_t last_found_ = 0;
};

class ShadowMemory {
 public:
  // Calls visit(page, its address, begin, end) for each page that the range lies in.
  template <typename Visit>
  void for_each_page(uint64_t address, uint64_t bytes, Visit visit) {
    for (const uint64_t end = address + bytes; address < end;) {
      const uint64_t base = address - address % ShadowPage::kBytes;
      const uint64_t stop = std::min(end, base + ShadowPage::kBytes);
      visit(page_at(base / ShadowPage::kBytes), base, static_cast<uint16_t>(address - base),
            static_cast<uint16_t>(stop - base));
      address = stop;
    }
  }

 private:
  struct Recent {
    uint64_t number = 0;
    ShadowPage* page = nullptr;
  };

  ShadowPage& page_at(uint64_t number) {
    Recent& recent = recent_[number % recent_.size()];
    if (recent.page == nullptr || recent.number != number) recent = {number, &pages_[number]};
    return *recent.page;
  }

  std::unordered_map<uint64_t, ShadowPage> pages_;
  std::array<Recent, 61> recent_{};
};

}  // namespace tensim::check
