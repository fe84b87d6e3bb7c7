// Mailboxes and PC buffers: the order that they make, and words that nobody reads.
#pragma once

#include "sim/check/node_order.hpp"

namespace tensim::check {

class MailboxRule {
 public:
  explicit MailboxRule(NodeOrder& node) : node_(node) {}

  void send(const Touch& touch);
  void receive(const event::CoreLoad& load);
  void write_pc_buffer(const Touch& touch);
  void read_pc_buffer(CoreId core, uint32_t address);

  void reset(CoreId core, bool held);
  void report_leftovers(FindingLog& log) const;

 private:
  static constexpr unsigned kPeers = 4;
  struct Word {
    Touch touch;
    Release release;
  };
  using Queue = std::deque<Word>;

  void take(Queue& queue, CoreId core);
  void report_unread(FindingLog& log, unsigned sender) const;

  NodeOrder& node_;
  std::array<std::array<Queue, kPeers>, kPeers> mailboxes_;  // By sender and receiver.
  std::array<Queue, kThreads> pc_buffers_;
};

}  // namespace tensim::check
