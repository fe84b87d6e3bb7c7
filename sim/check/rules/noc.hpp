// Follows NoC transfers from their start to the barrier that waits for them, and reports those that
// a kernel leaves behind. The races on their bytes are the memory rule's.
#pragma once

#include "models/observe/events.hpp"
#include "sim/check/rules/command_buffers.hpp"
#include "sim/check/rules/memory.hpp"
#include "sim/check/rules/registers.hpp"

namespace tensim::check {

class NocRule {
 public:
  // `owner` tells this checker's notes on packets from those of other observers.
  NocRule(NodeOrder& node, MemoryRule& memory, RegisterRule& registers, const void* owner)
      : node_(node), memory_(memory), registers_(registers), owner_(owner) {}

  void start(const event::NocStart& start);
  void sent(const Packet& packet);
  void arrive(const Packet& packet);
  void load_register(const Touch& load, uint32_t address, uint32_t value);
  void store_register(const Touch& touch, uint32_t value);

  void reset(CoreId core);
  void report_leftovers(FindingLog& log) const;

 private:
  // What a counter can show to have finished.
  enum Stage : unsigned { kWritesLeft, kWritesAnswered, kReadsAnswered, kAtomicsAnswered, kStages };
  struct Interface {
    std::array<std::deque<std::shared_ptr<Transfer>>, kStages> unconfirmed;
    std::array<std::array<Epoch, kCores>, kStages> barriers{};  // The last of each core.
  };

  std::shared_ptr<Transfer> transfer_of(const Packet& packet) const;
  void expect(unsigned noc, Stage stage, const std::shared_ptr<Transfer>& transfer);
  void confirm(CoreId core, unsigned noc, Stage stage, std::optional<unsigned> transaction_id);
  void check_overtaking(const Touch& load, unsigned noc, Stage stage, unsigned transaction_id);
  void land(const Packet& packet, const std::shared_ptr<Transfer>& transfer);
  template <typename Ended>
  void report_outstanding(FindingLog& log, Ended ended) const;

  NodeOrder& node_;
  MemoryRule& memory_;
  RegisterRule& registers_;
  const void* owner_;
  std::array<Interface, 2> interfaces_;
  std::array<CommandBufferRule, 2> command_buffers_{{{node_, 0}, {node_, 1}}};
};

}  // namespace tensim::check
