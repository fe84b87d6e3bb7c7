// Gives a job's words their values on one tile.
#pragma once

#include "sim/job/plan.hpp"

namespace tensim::job {

// Every member throws InputError.
class WordScope {
 public:
  // The tile is number `index` of the `count` that the words were written for.
  WordScope(const Plan& plan, const TilePlan& tile, size_t index, size_t count)
      : plan_(plan), tile_(tile), index_(index), count_(count) {}

  uint32_t value_of(const Word& word) const;
  std::vector<uint32_t> values_of(const std::vector<Word>& words) const;
  uint32_t address_of(const Word& word, uint32_t alignment) const;
  Symbol symbol_of(const Word& word) const;
  // As address_of(), for a word that must not be the address of a buffer elsewhere.
  uint32_t local_address_of(const Word& word) const;

 private:
  const Buffer& buffer_of(const Word& word) const;
  GridPoint place_of_buffer(const Word& word) const;
  const Buffer& interleaved_buffer_of(const Word& word) const;
  uint32_t start_of_share(const Word& word, uint32_t index) const;
  uint32_t base_of(const Word& word) const;

  const Plan& plan_;
  const TilePlan& tile_;
  uint32_t index_;
  uint32_t count_;
};

// Returns the address. Throws InputError.
uint32_t require_aligned(uint32_t address, uint32_t alignment, const Origin& origin);

}  // namespace tensim::job
