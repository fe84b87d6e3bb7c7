#pragma once

#include <cstdint>
#include <vector>

namespace tensim::riscv {

// Numbers the call stacks that a core has had, so that one word can tell how an instruction was
// reached long after the core has moved on. The empty stack is 0.
class CallTree {
 public:
  uint32_t current() const { return current_; }
  void restart() { current_ = 0; }

  // Past the limits, a call counts as part of its caller.
  void on_call(uint32_t pc) {
    uint32_t callee = nodes_[current_].first_callee;
    while (callee != 0 && nodes_[callee].pc != pc) callee = nodes_[callee].next_sibling;
    if (callee == 0) {
      const Node parent = nodes_[current_];
      if (parent.depth == kMaxDepth || nodes_.size() == kMaxStacks) return;
      callee = nodes_[current_].first_callee = nodes_.size();
      nodes_.push_back({pc, current_, parent.depth + 1, 0, parent.first_callee});
    }
    current_ = callee;
  }

  void on_return(uint32_t target) {
    for (uint32_t node = current_; node != 0; node = nodes_[node].parent) {
      if (nodes_[node].pc + 4 != target) continue;
      current_ = nodes_[node].parent;
      return;
    }
  }

  // The addresses of the calls, innermost first.
  std::vector<uint32_t> calls(uint32_t stack) const {
    std::vector<uint32_t> pcs;
    for (; stack != 0 && stack < nodes_.size(); stack = nodes_[stack].parent)
      pcs.push_back(nodes_[stack].pc);
    return pcs;
  }

 private:
  static constexpr uint32_t kMaxDepth = 32;
  static constexpr size_t kMaxStacks = 1 << 14;

  struct Node {
    uint32_t pc = 0;
    uint32_t parent = 0;
    uint32_t depth = 0;
    uint32_t first_callee = 0;
    uint32_t next_sibling = 0;
  };

  std::vector<Node> nodes_{1};
  uint32_t current_ = 0;
};

}  // namespace tensim::riscv
