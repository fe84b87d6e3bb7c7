// What only a circular buffer's layout can show: counts that it cannot hold, and accesses that run
// past its end. Races on its pages are the memory rule's.
#pragma once

#include "llk/include/tensim_context.h"
#include "sim/check/node_order.hpp"

namespace tensim::check {

class CircularBufferRule {
 public:
  explicit CircularBufferRule(NodeOrder& node) : node_(node) {}

  // Replaces the earlier ones. They start out empty.
  void declare(const context::KernelContext& context);
  bool any() const { return !buffers_.empty(); }

  void load_register(CoreId core, uint32_t address, uint32_t value);
  void store_register(const Touch& touch, uint64_t address, uint32_t value);
  // By a unit or a core's store.
  void access(const Touch& touch, uint64_t address, uint32_t bytes, bool writes);
  void start(Touch touch, const event::NocStart& start);

 private:
  struct Buffer {
    unsigned index;
    context::CircularBuffer layout;
    uint16_t pushed = 0;
    uint16_t popped = 0;
    uint32_t users = 0;  // A bit for each core that has waited on it or reserved in it.
    bool miscounted = false;

    uint64_t end() const { return layout.address + uint64_t{layout.pages} * layout.page_bytes; }
    bool holds(uint64_t address) const { return address >= layout.address && address < end(); }
  };
  struct Step {
    Touch touch;
    uint64_t address = 0;
    uint32_t bytes = 0;
    bool writes = false;
    std::optional<uint64_t> distance = {};  // From a transfer's far end.
  };

  uint16_t* counter_at(Buffer& buffer, uint64_t address) const;
  const Buffer* buffer_at(uint64_t address) const;
  void check(const Step& step);
  bool walks_off(const Buffer& buffer, const Step& last, const Step& step) const;

  NodeOrder& node_;
  std::vector<Buffer> buffers_;
  // Of each lane's loads, stores and transfers, the last if it was in a buffer's last page.
  std::map<std::pair<Lane, Actor>, Step> in_last_page_;
};

}  // namespace tensim::check
