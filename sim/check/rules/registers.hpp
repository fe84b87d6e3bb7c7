// The order that a tile's registers make: the stream registers, in which circular buffers count
// their pages, and the soft reset register. It also knows whose write has just started something.
#pragma once

#include <unordered_map>

#include "models/observe/events.hpp"
#include "sim/check/node_order.hpp"

namespace tensim::check {

class RegisterRule {
 public:
  explicit RegisterRule(NodeOrder& node) : node_(node) {}

  void store(const Touch& touch, uint32_t value);
  // By a unit, the host or a packet.
  void write(const Act& act, uint64_t address, std::optional<uint32_t> value);
  void load(const event::CoreLoad& load);
  // Null if nothing has been written there.
  Ref<const SharedClock> released_at(uint64_t address) const;

  std::pair<Touch, Release> last_writer();
  std::vector<Access> writers(uint32_t address) const;

 private:
  struct Write {
    Touch touch;
    Ref<const SharedClock> released;  // With that of every earlier write.
    std::optional<uint32_t> value;
  };
  struct History {
    std::deque<Write> writes;  // Those that some reader may yet need.
    std::array<Ref<const SharedClock>, kCores> acquired;
  };

  void record(const Act& act, uint32_t address, std::optional<uint32_t> value);
  const History* history_at(uint64_t address) const;

  NodeOrder& node_;
  Touch last_touch_;
  Ref<const SharedClock> last_clock_;  // Null for a core's store.
  std::unordered_map<uint32_t, History> histories_;
  std::array<uint32_t, 64> last_written_{};  // The address, for each stream.
};

}  // namespace tensim::check
