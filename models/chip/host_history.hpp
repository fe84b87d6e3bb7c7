#pragma once

#include <map>

#include "models/chip/node.hpp"

namespace tensim {

// What the host has done to each tile. Until a chip's first packet nothing else reaches a tile, so
// this is enough to bring a new one to any earlier cycle.
class HostHistory {
 public:
  void add_write(unsigned place, Cycle at, uint64_t address, std::span<const uint8_t> bytes) {
    add(place, {at, address, {bytes.begin(), bytes.end()}, true});
  }
  void add_read(unsigned place, Cycle at, uint64_t address, size_t count) {
    add(place, {at, address, std::vector<uint8_t>(count), false});
  }
  bool is_full() const { return bytes_ > kMostBytes; }

  void replay(unsigned place, Node& tile, Cycle end) {
    for (Entry& entry : entries_[place]) {
      run_to(tile, entry.at);
      if (entry.writes) {
        tile.write(entry.address, entry.bytes);
      } else {
        tile.read(entry.address, entry.bytes);
      }
    }
    run_to(tile, end);
  }

 private:
  static constexpr size_t kMostBytes = 32 << 20;

  struct Entry {
    Cycle at;
    uint64_t address;
    std::vector<uint8_t> bytes;
    bool writes;
  };

  void add(unsigned place, Entry entry) {
    bytes_ += sizeof entry + entry.bytes.size();
    entries_[place].push_back(std::move(entry));
  }

  static void run_to(Node& tile, Cycle end) {
    while (tile.next_due() < end) {
      tile.run_due_parts(end);
      tile.take_interrupt();
    }
    tile.skip_to(end);
  }

  std::map<unsigned, std::vector<Entry>> entries_;
  size_t bytes_ = 0;
};

}  // namespace tensim
