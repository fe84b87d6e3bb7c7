// The vector unit's registers: a result that is read a cycle too soon, and macros that work only
// at one spacing of the instructions around them. Threads are taken to issue in every cycle, since
// their FIFO can fill up, and to stall anywhere between two pushes.
#pragma once

#include "models/tensix/sfpu/macro.hpp"
#include "sim/check/node_order.hpp"

namespace tensim::check {

class VectorLatencyRule {
 public:
  explicit VectorLatencyRule(NodeOrder& node) : node_(node), traits_(sfpu::traits_of(node.chip)) {}

  void issue(const Touch& touch, uint32_t push_number);
  void schedule(const Touch& touch, uint32_t push_number, const sfpu::MacroStep& step);

 private:
  struct Step {
    Touch touch;
    uint32_t push_number;
    sfpu::Operation op;
    Time slot;  // At the tightest spacing.
    bool is_scheduled;
    bool counts_cycles;
  };

  void check_against_macros(const Step& step);

  NodeOrder& node_;
  sfpu::Traits traits_;
  std::array<std::optional<Step>, kThreads> two_cycle_{};  // The last instruction, if it is one.
  std::vector<Step> scheduled_;
};

}  // namespace tensim::check
