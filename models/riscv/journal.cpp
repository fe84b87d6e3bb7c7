#include "models/riscv/journal.hpp"

#include <unordered_set>

namespace tensim::riscv {

bool Journal::cancels_out() const {
  if (entries_.empty()) return true;
  std::unordered_set<const uint32_t*> seen;
  for (const Entry& entry : entries_) {
    if (seen.insert(entry.word).second && *entry.word != entry.value) return false;
  }
  return true;
}

}  // namespace tensim::riscv
