#pragma once

#include <utility>

#include "models/riscv/brief_delays.hpp"
#include "models/riscv/early_step.hpp"

namespace tensim::riscv {

// How long stretches of code have taken, once they had been fetched. That depends only on their
// key and on the delays that they meet, so all cores can share the cache.
class TimingCache {
 public:
  static constexpr uint32_t kPipelines = 1 << 12;

  struct Key {
    uint64_t code = 0;
    uint64_t routes = 0;

    // For so many steps from the one with this serial number, on a core with this pipeline.
    static uint64_t code_of(uint64_t serial, unsigned count, uint32_t pipeline) {
      return (serial * kPipelines + pipeline) * 64 + count;
    }
  };

  // With the delays that a stretch leaves.
  struct Timing {
    BriefDelays delays;
    uint64_t cycles = 0;
  };

  // Null if it takes more than a glance. What these two return lasts until the next add().
  const Timing* find(Key key, const BriefDelays& met) const {
    const Entry& entry = entries_[place_of(key, met)];
    return entry.is_for(key, met) ? &entry.timing : nullptr;
  }

  // The older entry of a pair is looked at only here.
  template <typename WorkOut>
  const Timing& add(Key key, BriefDelays met, WorkOut work_out) {
    Entry& newer = entries_[place_of(key, met)];
    Entry& older = (&newer)[1];
    if (older.is_for(key, met)) return older.timing;
    older = std::exchange(newer, {key, met, work_out(met)});
    return newer.timing;
  }

 private:
  static constexpr unsigned kIndexBits = 12;

  struct Entry {
    Key key;
    BriefDelays met;
    Timing timing;

    bool is_for(Key wanted, const BriefDelays& delays) const {
      return key.code == wanted.code && key.routes == wanted.routes && met == delays;
    }
  };

  static size_t place_of(Key key, const BriefDelays& met) {
    constexpr uint64_t kScatter = 0x9E3779B97F4A7C15;
    return (key.code * kScatter + key.routes + met.hash()) * kScatter >> (64 - kIndexBits) & ~1U;
  }

  std::array<Entry, size_t{1} << kIndexBits> entries_;
};

}  // namespace tensim::riscv
