// A thread's expanders: what Blackhole's documentation forbids them, and a store to the MOP
// configuration while a MOP may still read it.
#pragma once

#include <unordered_set>

#include "sim/check/node_order.hpp"

namespace tensim::check {

class FrontendRule {
 public:
  explicit FrontendRule(NodeOrder& node) : node_(node) {}

  void push(const event::Push& push);
  void expanded(const event::MopExpanded& expanded);
  void issue(const Instruction& instruction, Time time) {
    Thread& thread = threads_[instruction.thread];
    if (thread.mop && instruction.push_number == thread.mop_push_number)
      thread.mop_issued_until = time;
  }
  void store_mop_config(const Act& act);
  // mop_sync or tensix_sync.
  void synchronise(unsigned thread) { threads_[thread].mop = {}; }
  void reset(CoreId core);

 private:
  struct Thread {
    Touch mop;  // The last that was pushed.
    uint32_t mop_push_number = 0;
    bool mop_expanded = false;
    Time mop_issued_until = 0;
    uint32_t last_push_number = 0;

    Touch replay;  // That is recording without executing.
    uint32_t to_record = 0;
    bool replay_reported = false;
    std::unordered_set<uint32_t> fusable_pcs;  // Of what it has recorded.
  };

  void report(const Hazard& hazard, const Party& first, const Party& second,
              std::string_view subject);

  NodeOrder& node_;
  std::array<Thread, kThreads> threads_;
};

}  // namespace tensim::check
