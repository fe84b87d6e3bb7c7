#pragma once

#include <cstdint>
#include <vector>

namespace tensim::riscv {

// Numbers the call stacks that a core has had, so that one word can tell how an instruction was
// reached long after the core has moved on. The empty stack is 0.
class CallTree {
 public:
  static constexpr unsigned kReturnAddressRegister = 1;

  uint32_t current() const { return current_; }
  void restart() { current_ = 0; }
  void go_back_to(uint32_t stack) { current_ = stack; }
  void on_call(uint32_t pc) { current_ = after_call(current_, pc); }
  void on_return(uint32_t target) { current_ = after_return(current_, target); }

  // Past the limits, a call counts as part of its caller.
  [[gnu::noinline]] uint32_t after_call(uint32_t stack, uint32_t pc) {
    const Node parent = nodes_[stack];
    for (uint32_t callee = parent.first_callee; callee != 0; callee = nodes_[callee].next_sibling) {
      if (nodes_[callee].pc == pc) return callee;
    }
    if (parent.depth == kMaxDepth || nodes_.size() == kMaxStacks) return stack;
    nodes_.push_back({pc, stack, parent.depth + 1, 0, parent.first_callee});
    return nodes_[stack].first_callee = nodes_.size() - 1;
  }

  uint32_t after_return(uint32_t stack, uint32_t target) const {
    for (uint32_t node = stack; node != 0; node = nodes_[node].parent) {
      if (nodes_[node].pc + 4 == target) return nodes_[node].parent;
    }
    return stack;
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
