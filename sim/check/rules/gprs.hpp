// The threads' GPRs: a core's access that is not ordered against an instruction's, and a result
// that is used before it has arrived.
#pragma once

#include "sim/check/node_order.hpp"

namespace tensim::check {

class GprRule {
 public:
  explicit GprRule(NodeOrder& node) : node_(node) {}

  // Any instruction of the scalar or the configuration unit.
  void issue(const Act& act);
  void store(const Act& act, bool changes);
  void load(const Act& act, bool tested);

 private:
  static constexpr unsigned kGprs = 64;
  struct Gpr {
    Touch write;
    Touch read;  // By an instruction.
    Touch load;
  };

  static unsigned index_addressed(const Touch& touch);
  void judge(const Party& earlier, const Act& act, std::string_view verb, unsigned index);

  NodeOrder& node_;
  std::array<Gpr, kThreads * kGprs> gprs_{};
};

}  // namespace tensim::check
