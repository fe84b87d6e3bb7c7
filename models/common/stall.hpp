#pragma once

#include <string_view>

#include "models/common/stepping.hpp"

namespace tensim {

enum class StallReason : uint8_t {
  none,
#define STALL_REASON(name, text) name,
#include "models/common/stall_reasons.def"
#undef STALL_REASON
};
inline constexpr unsigned kStallReasons = static_cast<unsigned>(StallReason::reset) + 1;

// "busy" for none.
std::string_view name_of(StallReason reason);
// What is waited for, as it follows the words "waits for".
std::string_view describe(StallReason reason);

// Why something cannot happen in this cycle. False when it can.
struct Stall {
  StallReason reason = StallReason::none;
  // Woken when it is worth trying again. Null means: try in the next cycle.
  WaitList* until = nullptr;

  explicit operator bool() const { return rarely(reason != StallReason::none); }

  // Arranges for `part` to try again, and returns what its step() should.
  Cycle retry(const Stepper& part, Cycle now) const {
    if (until == nullptr) return now + 1;
    until->add(part);
    return kNever;
  }
};

}  // namespace tensim
