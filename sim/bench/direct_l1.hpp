#pragma once

#include <map>

#include "models/tile/processor_tile.hpp"

namespace tensim::bench::detail {

// An L1 that the bench may write through a pointer. Cores check each decoded instruction against
// memory, but one that is parked in a loop must hear of a write, and before it happens. So this
// keeps a copy of each block that anybody has watched, and replays the bench's changes as writes.
class DirectL1 {
 public:
  explicit DirectL1(ProcessorTile& tile) : tile_(tile), l1_(tile.l1()) {
    // Those who watch already start afresh.
    for (uint32_t address = 0; address < l1_.size(); address += kBlockBytes) {
      if (l1_.is_watched(address, kBlockBytes)) l1_.write(address, copy_of(address));
    }
    l1_.on_watch = [this](uint32_t address) {
      const uint32_t first = address / kBlockBytes * kBlockBytes;
      if (!copies_.contains(first)) copies_[first] = copy_of(first);
    };
  }
  ~DirectL1() { l1_.on_watch = nullptr; }
  DirectL1(const DirectL1&) = delete;
  DirectL1& operator=(const DirectL1&) = delete;

  static uint8_t* pointer_to(const L1Memory& l1) {
    return const_cast<uint8_t*>(l1.view(0, l1.size()).data());
  }

  // Call this before the models next run or are looked at...
  void replay_writes() {
    std::vector<std::pair<uint32_t, Block>> changed;
    for (const auto& [address, old] : copies_) {
      if (std::memcmp(pointer_to(l1_) + address, old.data(), old.size()) == 0) continue;
      changed.emplace_back(address, copy_of(address));
      std::ranges::copy(old, pointer_to(l1_) + address);
    }
    for (const auto& [address, block] : changed) {
      for (uint32_t at = 0; at < kBlockBytes; ++at) {
        if (block[at] != copies_[address][at]) tile_.announce({address + at, 1, true});
      }
      l1_.write(address, block);
      copies_[address] = block;
    }
  }

  // ...and this once they may have written L1 themselves.
  void refresh() {
    for (auto& [address, copy] : copies_) copy = copy_of(address);
  }

 private:
  static constexpr uint32_t kBlockBytes = 256;
  using Block = std::array<uint8_t, kBlockBytes>;

  Block copy_of(uint32_t address) const { return load_as<Block>(pointer_to(l1_) + address); }

  ProcessorTile& tile_;
  L1Memory& l1_;
  std::map<uint32_t, Block> copies_;
};

}  // namespace tensim::bench::detail
