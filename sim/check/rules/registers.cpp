#include "sim/check/rules/registers.hpp"

#include "models/isa/memory_map.hpp"
#include "sim/check/lookahead.hpp"

namespace tensim::check {
namespace {

constexpr size_t kRememberedWrites = 32;
constexpr uint32_t kStreamBytes = 0x1000;

std::optional<unsigned> stream_of(uint64_t address) {
  if (address < map::kStreamRegisters || address >= map::kMopConfig) return std::nullopt;
  return (address - map::kStreamRegisters) / kStreamBytes;
}

}  // namespace

void RegisterRule::store(const Touch& touch, uint32_t value) {
  last_touch_ = touch;
  last_clock_.reset();
  record({touch, node_.core(touch.core).clock()}, touch.word, value);
}

void RegisterRule::write(const Act& act, uint64_t address, std::optional<uint32_t> value) {
  last_touch_ = act.touch;
  last_clock_ = act.touch.actor == Actor::host ? node_.host.shared() : share(act.clock);
  record(act, address, value);
}

void RegisterRule::record(const Act& act, uint32_t address, std::optional<uint32_t> value) {
  const std::optional<unsigned> stream = stream_of(address);
  if (!stream) return;
  last_written_[*stream] = address;
  std::deque<Write>& writes = histories_[address].writes;
  if (act.touch.actor == Actor::host) {
    writes = {{act.touch, last_clock_, value}};
    return;
  }
  node_.has_circular_buffers = true;
  Clock released = act.clock;
  if (!writes.empty() && !writes.back().touch.same_agent(act.touch))
    released.join(*writes.back().released);
  if (writes.size() == kRememberedWrites) writes.pop_front();
  writes.push_back({act.touch, share(released), value});
}

// Some registers of a stream are changed through others.
const RegisterRule::History* RegisterRule::history_at(uint64_t address) const {
  const std::optional<unsigned> stream = stream_of(address);
  auto found = histories_.find(address);
  if (stream && found == histories_.end()) found = histories_.find(last_written_[*stream]);
  return found != histories_.end() ? &found->second : nullptr;
}

Ref<const SharedClock> RegisterRule::released_at(uint64_t address) const {
  const History* history = history_at(address);
  return history != nullptr ? history->writes.back().released : nullptr;
}

// A wait for two pages proves only the push of the second, however many more it happens to see. So
// the core learns of the oldest write that would have sent it the same way.
void RegisterRule::load(const event::CoreLoad& load) {
  const auto found = histories_.find(load.access.address & ~3U);
  CoreOrder& core = node_.core(load.access.core);
  if (found == histories_.end()) {
    if (const auto released = released_at(load.access.address)) core.learning().join(*released);
    return;
  }
  const std::deque<Write>& writes = found->second.writes;
  Ref<const SharedClock>& acquired = found->second.acquired[index_of(load.access.core)];
  auto needed = writes.rbegin();
  const auto is_news = [&](const Write& write) {
    return write.released != acquired && !write.touch.started_before(core.clock());
  };
  if (is_news(*needed) && needed->value == load.word) {
    const std::optional<bool> branch = branch_for(load, load.word, node_.chip);
    while (branch && is_news(*needed) && needed + 1 != writes.rend()) {
      const std::optional<uint32_t> older = needed[1].value;
      if (!older || branch_for(load, *older, node_.chip) != branch) break;
      ++needed;
    }
  }
  if (std::exchange(acquired, needed->released) != needed->released)
    core.learning().join(*acquired);
}

std::pair<Touch, Release> RegisterRule::last_writer() {
  return {last_touch_, last_clock_ ? Release{last_clock_} : node_.core(last_touch_.core).release()};
}

std::vector<Access> RegisterRule::writers(uint32_t address) const {
  const auto found = histories_.find(address);
  if (found == histories_.end() || found->second.writes.back().touch.actor == Actor::host)
    return {};
  return {node_.log.access_of({found->second.writes.back().touch, "last wrote"})};
}

}  // namespace tensim::check
