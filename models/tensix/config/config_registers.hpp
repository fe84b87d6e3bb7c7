#pragma once

#include <array>
#include <systemc>

#include "models/common/types.hpp"
#include "models/common/watchpoint.hpp"
#include "models/isa/config_fields.hpp"

namespace tensim {

using ConfigBank = std::array<uint32_t, cfg::kBankWords>;
using ThreadConfig = std::array<uint16_t, cfg::kThreadWords>;

struct ConfigState {
  std::array<ConfigBank, 2> banks{};
  std::array<ThreadConfig, kThreads> threads{};

  unsigned bank_of(unsigned thread) const {
    return cfg::CFG_STATE_ID_StateID.extract(threads[thread][cfg::CFG_STATE_ID_StateID.word]);
  }
};

class ConfigIf : public virtual sc_core::sc_interface {
 public:
  virtual const ConfigState& state() const = 0;
  virtual void write(unsigned bank, uint32_t word, uint32_t value) = 0;
  // Changes only the bits of `mask`, and never resets the bank.
  virtual void modify(unsigned bank, uint32_t word, uint32_t mask, uint32_t value) = 0;
  virtual void write_thread(unsigned thread, uint32_t word, uint16_t value) = 0;
};

// The backend configuration: two banks that all threads share, and one of its own for each.
class ConfigRegisters final : public sc_core::sc_module, public ConfigIf {
 public:
  explicit ConfigRegisters(const sc_core::sc_module_name& name) : sc_module(name) {}

  const ConfigState& state() const override { return state_; }
  void write(unsigned bank, uint32_t word, uint32_t value) override;
  void modify(unsigned bank, uint32_t word, uint32_t mask, uint32_t value) override;
  void write_thread(unsigned thread, uint32_t word, uint16_t value) override;

  Watchpoint& watchpoint() { return watchpoint_; }

 private:
  ConfigState state_;
  Watchpoint watchpoint_;
};

// Returns `word`, or throws Fault if a bank has no such word.
uint32_t checked_config_word(uint32_t word);

}  // namespace tensim
