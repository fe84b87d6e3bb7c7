// Gathers the cycles of instructions under the user's lines.
#pragma once

#include <map>

#include "sim/profile/stall_accounting.hpp"
#include "sim/profile/tile_ledger.hpp"

namespace tensim::profile {

class LineTable {
 public:
  LineTable(const LineAt& line_at, Generation chip) : line_at_(line_at), chip_(chip) {}

  void add(GridPoint tile, const std::vector<SiteCycles>& sites);
  std::vector<LineStalls> take();

 private:
  struct Line {
    LineStalls stalls;
    std::optional<std::string> waits_on = {};  // Empty text once two have differed.
  };
  // The part, the file, the line or the pc, and the function if that is all there is.
  using Key = std::tuple<Part, std::string_view, uint32_t, std::string_view>;

  std::string subject_of(const PartState& state) const;

  const LineAt& line_at_;
  Generation chip_;
  std::map<Key, Line> lines_;
};

}  // namespace tensim::profile
