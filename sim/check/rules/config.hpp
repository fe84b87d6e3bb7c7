// The shared configuration, bit by bit: a change that is not ordered against a use of the bits, by
// another thread, by the same thread's unit or by a core's store.
#pragma once

#include "models/tensix/config/config_reads.hpp"
#include "sim/check/node_order.hpp"
#include "sim/check/rules/sampling_table.hpp"

namespace tensim::check {

class ConfigRule {
 public:
  ConfigRule(NodeOrder& node, const SamplingTable& sampling) : node_(node), sampling_(sampling) {}

  void use(const Act& act, unsigned bank, std::span<const ConfigReads::Bits> reads);
  void write(const Act& act, unsigned bank, uint32_t word, uint32_t mask, uint32_t value);
  // A core's load, on whose value it does not branch.
  void load(const Act& act, unsigned bank, uint32_t word);

 private:
  static constexpr unsigned kWords = cfg::kLargestLayout.bank_words;

  struct Record {
    uint32_t mask;
    Touch touch;
  };
  struct Word {
    uint32_t value = 0;
    uint64_t version = 0;
    uint64_t usages = 0;  // A bit for each that has this word.
    std::vector<Record> changes;
    std::vector<Record> repeats;  // Writes of the value that the bits already had.
    std::vector<Record> uses;
  };
  // A unit reads the same fields for many instructions running, or two sets by turns, so only a
  // set that makes way for a new one is recorded.
  struct Usage {
    Touch last;
    unsigned bank = 0;
    uint64_t checked_version = 0;
    std::vector<ConfigReads::Bits> reads;
    std::vector<uint8_t> words;
    std::array<uint32_t, kWords> masks{};

    bool is_of(unsigned in_bank, std::span<const ConfigReads::Bits> fields) const;
  };

  Word& word_at(unsigned bank, uint32_t word);
  Usage& usage_for(Lane lane, unsigned bank, std::span<const ConfigReads::Bits> reads);
  void replace(unsigned slot, unsigned bank, std::span<const ConfigReads::Bits> reads);
  void check_use(const Act& act, uint32_t index, const Word& word, uint32_t mask);
  void check_change(const Act& act, uint32_t index, const Record& use);
  void check_wipe(const Touch& wiper, uint32_t index, const Word& word, uint32_t changed);
  void report(const Hazard& hazard, uint32_t word, uint32_t mask, const Party& first,
              const Party& second);

  NodeOrder& node_;
  const SamplingTable& sampling_;
  std::vector<Word> words_;  // Of both banks; empty until one is used.
  std::array<std::unique_ptr<Usage>, 2 * kThreads * kLanesPerThread> usages_;
  std::array<uint8_t, kThreads * kLanesPerThread> latest_usage_{};  // Of each lane's two.
  uint64_t version_ = 0;
  std::array<uint8_t, 8> last_changed_{};  // The words, by version.
};

}  // namespace tensim::check
