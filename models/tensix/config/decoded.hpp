#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "models/numeric/simd.hpp"
#include "models/tensix/config/sampling.hpp"

namespace tensim {

// Something that a unit works out from latched fields. It is kept until one of those very fields
// changes, which it finds out by itself, and observers still hear of them at each use.
template <typename Value>
class Decoded {
 public:
  // `decode` is given a view to read from. `key`, below 2^16, stands for all else that it uses.
  template <typename View, typename Decode>
  [[gnu::always_inline]] const Value& get(const View& config, uint32_t key, Decode decode) {
    const uint64_t stamp = stamp_of(config, key);
    if (stamp != stamp_) [[unlikely]] {
      refresh(config, stamp, decode);
    } else if (config.is_observed()) [[unlikely]] {
      announce(*config.reads_);
    }
    return value_;
  }

  // For a twin, which leaves the decoding and the observers to its reference.
  template <typename View>
  static uint64_t stamp_of(const View& config, uint32_t key) {
    return config.state_.version << 19 | key << 3 | config.thread_ << 1 | config.bank_;
  }
  bool is_current(uint64_t stamp) const { return stamp == stamp_; }
  const Value& value() const { return value_; }

 private:
  struct Sources {
    std::vector<ConfigReads::Bits> shared;
    std::vector<ConfigReads::Bits> own;
  };

  template <typename View, typename Decode>
  [[gnu::noinline]] void refresh(View config, uint64_t stamp, Decode decode) {
    stamp_ = 0;
    if (uses_references()) {
      value_ = decode(config);
      return;
    }
    ConfigReads reads;
    ConfigReads* const observers = std::exchange(config.reads_, &reads);
    value_ = decode(config);
    stamp_ = stamp;

    const auto shared = reads.shared.all();
    const auto own = reads.own.all();
    for (const auto [word, mask] : shared) config.state_.decoded_bits[word] |= mask;
    for (const auto [word, mask] : own) config.state_.decoded_thread_bits[word] |= mask;
    if (observers == nullptr) return;
    if (!sources_) sources_ = std::make_unique<Sources>();
    sources_->shared.assign(shared.begin(), shared.end());
    sources_->own.assign(own.begin(), own.end());
    announce(*observers);
  }

  [[gnu::noinline]] void announce(ConfigReads& observers) const {
    observers.shared.add(sources_->shared);
    observers.own.add(sources_->own);
  }

  uint64_t stamp_ = 0;
  Value value_{};
  std::unique_ptr<Sources> sources_;  // Only while observed.
};

}  // namespace tensim
