#include "models/common/stall.hpp"

namespace tensim {

std::string_view name_of(StallReason reason) {
  static constexpr std::array<std::string_view, kStallReasons> kNames = {
      "busy",
#define STALL_REASON(name, text) #name,
#include "models/common/stall_reasons.def"
#undef STALL_REASON
  };
  return kNames.at(static_cast<size_t>(reason));
}

std::string_view describe(StallReason reason) {
  static constexpr std::array<std::string_view, kStallReasons> kTexts = {
      "nothing",
#define STALL_REASON(name, text) text,
#include "models/common/stall_reasons.def"
#undef STALL_REASON
  };
  return kTexts.at(static_cast<size_t>(reason));
}

}  // namespace tensim
