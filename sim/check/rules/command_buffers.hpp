// A NoC command buffer belongs to its request until NOC_CMD_CTRL has returned to zero.
#pragma once

#include "sim/check/node_order.hpp"
#include "sim/check/transfer.hpp"

namespace tensim::check {

// For one NoC interface. Offsets are within its registers.
class CommandBufferRule {
 public:
  CommandBufferRule(NodeOrder& node, unsigned noc) : node_(node), noc_(noc) {}

  void store(const Touch& touch, uint32_t offset, uint32_t value);
  void start(uint32_t offset, const std::shared_ptr<Transfer>& transfer);
  void load(CoreId core, uint32_t offset, uint32_t value);
  // The core has read a counter of the requests of this sort that have been accepted.
  void count_accepted(CoreId core, Actor sort);
  void reset(CoreId core);

 private:
  struct Buffer {
    std::shared_ptr<Transfer> transfer;  // The last that it started.
    uint64_t number = 0;                 // Among the interface's requests.
    std::array<Time, kCores> seen_free{};
    std::array<std::optional<uint32_t>, 16> fields;
  };

  uint32_t stride() const { return node_.on_wormhole() ? 0x400 : 0x800; }
  uint32_t command_offset() const { return node_.on_wormhole() ? 0x28 : 0x40; }
  bool is_known_free(const Buffer& buffer, const Clock& clock) const;
  void see_free(CoreId core, const Buffer& buffer);

  NodeOrder& node_;
  unsigned noc_;
  uint64_t requests_ = 0;
  std::array<Buffer, 4> buffers_;
};

}  // namespace tensim::check
