// What a core is about to do with a value that it loads, from the next few instructions.
#pragma once

#include <optional>

#include "models/isa/generation.hpp"
#include "models/observe/events.hpp"

namespace tensim::check {

// Whether a branch depends on the value: the mark of a flag, as opposed to data.
bool is_tested(const event::CoreLoad& load, Generation chip);

// Which way that branch would go, had the load given `word`. Empty if that cannot be told.
std::optional<bool> branch_for(const event::CoreLoad& load, uint32_t word, Generation chip);

// is_tested(), remembered by pc until a core is reset.
class TestedLoads {
 public:
  bool operator()(const event::CoreLoad& load, Generation chip);
  void forget() { entries_ = {}; }

 private:
  struct Entry {
    uint32_t pc = 1;
    uint32_t instruction = 0;
    bool tested = false;
  };
  std::array<Entry, 256> entries_{};
};

}  // namespace tensim::check
