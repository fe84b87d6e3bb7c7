#include "models/riscv/journal.hpp"

#include <span>
#include <unordered_set>

namespace tensim::riscv {

[[gnu::noinline]] void Journal::grow() { entries_.resize(2 * size_ + 8); }

bool Journal::cancels_out() const {
  if (size_ == 0) return true;
  std::unordered_set<const uint32_t*> seen;
  for (const Entry& entry : std::span(entries_).first(size_)) {
    if (seen.insert(entry.word).second && *entry.word != entry.value) return false;
  }
  return true;
}

}  // namespace tensim::riscv
