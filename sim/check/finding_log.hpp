// Collects what the rules find, and folds repeats.
#pragma once

#include <map>
#include <string>

#include "models/isa/generation.hpp"
#include "sim/check/touch.hpp"
#include "sim/engine/finding.hpp"

namespace tensim::check {

// One way to go wrong. Each is a constant beside the rule that looks for it.
struct Hazard {
  std::string_view kind;
  Severity severity;
  std::string_view problem;
  // "{}" stands for the STALLWAIT condition of the unit that made the first access.
  std::string_view fix;
};

// An access, and what it does to the subject: "reads", "writes", "posts".
struct Party {
  Touch touch;
  std::string_view verb;
};

class FindingLog {
 public:
  FindingLog(Generation chip, unsigned columns) : chip_(chip), columns_(columns) {}

  // `second` may be nobody's. `subject` is called only the first time.
  template <typename Subject>
  void report(const Hazard& hazard, const Party& first, const Party& second, Subject subject) {
    if (Entry* entry = count(hazard, first, second)) entry->subject = subject();
  }

  // Takes in the log of another node: tiles that run the same code have the same findings.
  void merge(const FindingLog& other);
  // In the order in which they first happened.
  std::vector<Finding> findings() const;
  size_t size() const { return entries_.size(); }
  void clear() { entries_.clear(); }

  Access access_of(const Party& party) const;
  GridPoint place_of(NodeId node) const { return {node % columns_, node / columns_}; }

 private:
  struct Entry {
    const Hazard* hazard;
    std::array<Party, 2> parties;
    std::string subject = {};
    uint64_t count = 1;
    std::array<Time, 2> last_times{};

    auto rank() const {
      const Touch& last = parties[parties[1].touch ? 1 : 0].touch;
      return std::tuple(std::max<Cycle>(parties[0].touch.cycle, last.cycle), last.node, last.pc,
                        hazard->problem, parties[0].touch.node, parties[0].touch.pc);
    }
  };
  using Key = std::tuple<const Hazard*, uint64_t, uint64_t>;

  // Returns the entry if it is new.
  Entry* count(const Hazard& hazard, const Party& first, const Party& second);
  std::string name_of(const Touch& touch) const;
  Finding finding_of(const Entry& entry) const;

  Generation chip_;
  unsigned columns_;
  std::map<Key, Entry> entries_;
};

}  // namespace tensim::check
