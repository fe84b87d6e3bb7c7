// A baseline as it is stored: a line for each case, in a fixed order.
#pragma once

#include <functional>
#include <tuple>

#include "sim/regress/summary.hpp"

namespace tensim::regress {

inline constexpr size_t kDigestDigits = 16;  // Of a SHA-256.
bool is_short_digest(std::string_view text);

struct BaselineKey {
  std::string job;  // From the baseline's folder. Both are encoded.
  std::string parameters;

  bool operator==(const BaselineKey&) const = default;
  bool operator<(const BaselineKey& other) const {
    return std::tie(job, parameters) < std::tie(other.job, other.parameters);
  }
};

struct BaselineEntry {
  uint64_t cycles = 0;
  Digests outputs;
  bool operator==(const BaselineEntry&) const = default;
};

using Baseline = std::map<BaselineKey, BaselineEntry>;

// Both throw InputError.
Baseline read_baseline(const std::filesystem::path& file);
// Applies `change` to what the file holds by now, if it exists, and replaces it in one step.
// Several processes may do so at once.
void change_baseline(const std::filesystem::path& file,
                     const std::function<void(Baseline&)>& change);

}  // namespace tensim::regress
