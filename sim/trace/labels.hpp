// What the timelines say of a slice or a transfer, as members of a JSON object: name, cat and args.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>

#include "models/isa/generation.hpp"
#include "sim/trace/view.hpp"

namespace tensim::trace {

// Safe in a script element too. Bytes that are not UTF-8 are replaced.
std::string json_text(const nlohmann::ordered_json& value);

std::string label_of(const Transfer& transfer);

// Remembers the recent ones.
class Labels {
 public:
  struct Label {
    uint64_t number;  // They count up from 0.
    std::string members;
  };

  explicit Labels(Generation chip) : chip_(chip) {}
  const Label& of(const Slice& slice);

 private:
  nlohmann::ordered_json describe_part(Part part, const LaneState& state) const;

  Generation chip_;
  std::map<std::pair<Lane, LaneState>, Label> known_;
  uint64_t count_ = 0;
};

}  // namespace tensim::trace
