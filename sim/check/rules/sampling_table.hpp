// When each unit is done with each configuration field, as far as anybody has said.
#pragma once

#include "models/isa/config_fields.hpp"
#include "sim/check/lanes.hpp"

namespace tensim::check {

enum class Sampled : uint8_t {
  at_issue,    // It may change as soon as the instruction has issued.
  until_done,  // A change before the unit has drained is an error.
  not_public,  // Such a change is a warning. This holds for all that the table leaves out.
};

class SamplingTable {
 public:
  explicit SamplingTable(Generation chip);

  // The bits of a word that `unit` samples in that way.
  uint32_t bits(ThreadLane unit, uint32_t word, Sampled when) const {
    return masks_[static_cast<unsigned>(unit)][static_cast<unsigned>(when)][word];
  }

 private:
  using Words = std::array<uint32_t, cfg::kLargestLayout.bank_words>;
  std::array<std::array<Words, 3>, kLanesPerThread> masks_{};
};

}  // namespace tensim::check
