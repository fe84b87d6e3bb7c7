#pragma once

#include "models/memory/early_reads.hpp"

namespace tensim::riscv {

// Registers that a core can borrow, to use them ahead of its tile's time. Their owner has the core
// taken back before anybody else uses them, and as soon as a value that it gave proves wrong.
class EarlyRegistersIf {
 public:
  virtual bool may_lend(Cycle now) const = 0;
  virtual void lend_to(EarlyReader& core) = 0;
  // These come in order of time. Where they refuse, the access has to wait for its own cycle.
  virtual bool load_early(uint32_t address, Cycle at, uint32_t& word) = 0;
  virtual bool store_early(uint32_t address, uint32_t value, Cycle lands_at) = 0;
  // The stores that land before `end` have happened, and the others never will.
  virtual void give_back(Cycle end) = 0;

 protected:
  ~EarlyRegistersIf() = default;
};

}  // namespace tensim::riscv
