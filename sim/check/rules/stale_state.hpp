// State that an earlier kernel left at other than its reset value, and that this one uses without
// having set it. A kernel begins when a TRISC is released while all three are in reset.
#pragma once

#include "models/isa/config_fields.hpp"
#include "models/tensix/config/config_reads.hpp"
#include "sim/check/leftover_counters.hpp"
#include "sim/check/node_order.hpp"

namespace tensim::check {

class StaleStateRule {
 public:
  explicit StaleStateRule(NodeOrder& node) : node_(node) {}

  void begin_kernel(const CounterBits& counters);

  void write_config(const Touch& touch, unsigned bank, uint32_t word, uint32_t mask,
                    uint32_t value);
  void store_mop_config(const Touch& touch, uint32_t value);
  void push(const Instruction& instruction);
  void issue(const Touch& touch, const event::Issue& issue,
             std::span<const ConfigReads::Bits> shared_reads);
  void use_row_counter(const Touch& touch, unsigned counter);
  void start_unpack(const Touch& touch, const event::UnpackStart& start);
  void unpack_to_dest(const Touch& touch, bool wide) { wide_unpack_ = wide ? touch : Touch{}; }

 private:
  struct Setting {
    uint32_t value = 0;  // Zero is the reset value.
    uint32_t stale = 0;
    std::vector<std::pair<uint32_t, Touch>> writers;  // Of the bits that are set.

    void write(const Touch& touch, uint32_t mask, uint32_t written);
  };
  struct Thread {
    std::array<Setting, cfg::kLargestLayout.thread_words> config;
    std::array<Setting, 32> replay;
    std::array<Setting, 9> mop;
    uint32_t stale_counters = 0;
    std::array<Touch, kFirstRowCounter / 8 + 1> counter_users;
  };
  struct State {
    std::array<std::array<Setting, cfg::kLargestLayout.bank_words>, 2> banks;
    std::array<Setting, 16> vector;  // By SFPCONFIG's numbers.
    std::array<Thread, kThreads> threads;
  };

  State& state();
  template <typename Name>
  void check(const Setting& setting, uint32_t mask, const Touch& user, Name name);
  void check_replay(const Thread& thread, uint32_t word, const Touch& user);
  void check_counters(const Touch& touch, unsigned thread, uint32_t counters);
  void set_counters(const Touch& touch);
  void issue_vector(const Touch& touch);

  NodeOrder& node_;
  std::unique_ptr<State> state_;
  bool has_stale_config_ = false;
  Touch wide_unpack_;  // Unpacker 0's last, if it took 32-bit data to DEST.
};

}  // namespace tensim::check
