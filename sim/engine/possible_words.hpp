#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "models/common/types.hpp"

namespace tensim {

class Chip;

// The word after a store of `bytes` bytes into it. Empty stands for any value.
std::optional<uint32_t> with_bytes(std::optional<uint32_t> word, uint64_t address, uint32_t bytes,
                                   std::optional<uint32_t> value);

// What each word of L1 and DRAM may come to hold: its present value, and those that cores were
// found able to put there.
class PossibleWords {
 public:
  // An empty element stands for any value, and is then the only one.
  using Values = std::vector<std::optional<uint32_t>>;

  explicit PossibleWords(Chip& chip) : chip_(chip) {}

  // The address is that of an aligned word.
  Values values(GridPoint place, uint64_t address) const;
  // `value` goes into the `bytes` bytes at the address, which lie within one word.
  void allow(GridPoint place, uint64_t address, uint32_t bytes, std::optional<uint32_t> value);
  bool can_change(GridPoint place, uint64_t address) const {
    return words_.contains({place.x, place.y, address});
  }
  bool any_can_change() const { return !words_.empty(); }

  // False if another core uses this NoC command buffer too.
  bool claim_command_buffer(GridPoint place, uint32_t address, CoreId core);
  // Then the NoC's counters change.
  bool noc_in_use() const { return !command_buffers_.empty(); }

  // Rises whenever something new becomes possible.
  size_t version() const { return version_; }

 private:
  using Key = std::tuple<unsigned, unsigned, uint64_t>;

  Chip& chip_;
  std::map<Key, Values> words_;
  std::map<Key, CoreId> command_buffers_;
  size_t version_ = 0;
};

}  // namespace tensim
