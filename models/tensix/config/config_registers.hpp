#pragma once

#include <array>
#include <functional>
#include <memory>
#include <systemc>

#include "models/common/types.hpp"
#include "models/common/watchpoint.hpp"
#include "models/isa/config_fields.hpp"
#include "models/tensix/config/config_reads.hpp"

namespace tensim {

using ConfigBank = std::array<uint32_t, cfg::kLargestLayout.bank_words>;
using ThreadConfig = std::array<uint16_t, cfg::kLargestLayout.thread_words>;

// The one documented bit of DBG_FEATURE_DISABLE: a 16-bit DEST row is the high half of a 32-bit
// one.
inline constexpr uint32_t kDest16IsHighHalf = 1U << 11;

struct ConfigState {
  Generation chip;
  std::array<ConfigBank, 2> banks{};
  std::array<ThreadConfig, kThreads> threads{};

  uint64_t prng_seedings = 0;    // Counts writes to PRNG_SEED, each of which reseeds.
  uint32_t feature_disable = 0;  // The tile's DBG_FEATURE_DISABLE register.
  ConfigReads* reads = nullptr;  // Only while somebody listens.

  // Moves on when one of the bits changes that a unit holds in decoded form: see decoded.hpp.
  uint64_t version = 1;
  mutable ConfigBank decoded_bits{};
  mutable ThreadConfig decoded_thread_bits{};

  cfg::Layout layout() const { return cfg::layout_of(chip); }
  // A field that the chip does not have reads as zero. `words` and `bits` lead from the named
  // field to a later member of its group.
  [[gnu::always_inline]] uint32_t get(unsigned bank, cfg::Name name, uint32_t words = 0,
                                      int bits = 0) const {
    const auto on = [&](cfg::Field field) __attribute__((always_inline)) {
      field = field.plus(words, static_cast<uint32_t>(bits));
      return field.exists() ? field.extract(banks[bank][field.word]) : 0;
    };
    return chip == Generation::wormhole ? on(name.wormhole) : on(name.blackhole);
  }
  [[gnu::always_inline]] uint32_t get(unsigned thread, cfg::ThreadName name,
                                      uint32_t words = 0) const {
    const auto on = [&](cfg::ThreadField field) __attribute__((always_inline)) {
      return field.exists() ? field.extract(threads[thread][field.word + words]) : 0;
    };
    return chip == Generation::wormhole ? on(name.wormhole) : on(name.blackhole);
  }
  unsigned bank_of(unsigned thread) const { return get(thread, cfg::CFG_STATE_ID_StateID); }
  // Returns `word`, or throws Fault if a bank has no such word.
  uint32_t checked_word(uint32_t word) const;
};

class ConfigIf : public virtual sc_core::sc_interface {
 public:
  virtual const ConfigState& state() const = 0;
  virtual void write(unsigned bank, uint32_t word, uint32_t value) = 0;
  // Changes only the bits of `mask`, and never resets the bank.
  virtual void modify(unsigned bank, uint32_t word, uint32_t mask, uint32_t value) = 0;
  virtual void write_thread(unsigned thread, uint32_t word, uint16_t value) = 0;
  virtual void set_feature_disable(uint32_t value) = 0;
};

// The backend configuration: two banks that all threads share, and one of its own for each.
class ConfigRegisters final : public sc_core::sc_module, public ConfigIf {
 public:
  // Told of each write to a word that controls the RISC-V cores, with the bits that it set.
  std::function<void(uint32_t word, uint32_t ones)> on_core_control;

  ConfigRegisters(const sc_core::sc_module_name& name, Generation chip)
      : sc_module(name), state_{chip} {}

  const ConfigState& state() const override { return state_; }
  void write(unsigned bank, uint32_t word, uint32_t value) override;
  void modify(unsigned bank, uint32_t word, uint32_t mask, uint32_t value) override;
  void write_thread(unsigned thread, uint32_t word, uint16_t value) override;
  void set_feature_disable(uint32_t value) override;

  Watchpoint& watchpoint() { return watchpoint_; }
  void list_state(ControlState& state) const;
  void log_reads() {
    if (!reads_) reads_ = std::make_unique<ConfigReads>();
    state_.reads = reads_.get();
    ++state_.version;
  }

 private:
  ConfigState state_;
  std::unique_ptr<ConfigReads> reads_;
  Watchpoint watchpoint_;
};

}  // namespace tensim
