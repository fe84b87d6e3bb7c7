#include "sim/check/rules/command_buffers.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"

namespace tensim::check {
namespace {

constexpr Hazard kCommandBufferBusy{
    "noc", Severity::error, "while the NoC may not have accepted the request",
    "wait until the buffer's NOC_CMD_CTRL reads zero before writing any of its registers"};

constexpr uint32_t kWormholeBusyBuffers = 0x54;

}  // namespace

bool CommandBufferRule::is_known_free(const Buffer& buffer, const Clock& clock) const {
  if (!buffer.transfer) return false;
  for (unsigned core = 0; core < kCores; ++core) {
    const Time seen = buffer.seen_free[core];
    if (seen != 0 && seen <= clock[lane_of(static_cast<CoreId>(core))]) return true;
  }
  return buffer.transfer->has_read(clock);
}

// Requests are accepted in the order of their starts.
void CommandBufferRule::see_free(CoreId core, const Buffer& buffer) {
  for (Buffer& earlier : buffers_) {
    Time& seen = earlier.seen_free[index_of(core)];
    if (earlier.number <= buffer.number && seen == 0) seen = node_.core(core).load_time();
  }
}

void CommandBufferRule::store(const Touch& touch, uint32_t offset, uint32_t value) {
  const uint32_t index = offset / stride();
  const uint32_t field = offset % stride();
  if (index >= buffers_.size() || field > command_offset()) return;
  Buffer& buffer = buffers_[index];
  const bool matters = field == command_offset()
                           ? bit(value, 0)
                           : std::exchange(buffer.fields[field / 4], value) != value;
  const Clock& clock = node_.core(touch.core).clock();
  if (!matters || !buffer.transfer || buffer.seen_free[index_of(touch.core)] != 0) return;
  for (const Buffer& later : buffers_) {
    if (later.number >= buffer.number && is_known_free(later, clock))
      return see_free(touch.core, later);
  }
  node_.log.report(kCommandBufferBusy, {buffer.transfer->start, "starts from"}, {touch, "rewrites"},
                   [&] { return fmt::format("command buffer {} of NoC {}", index, noc_); });
  buffer.transfer.reset();  // Its other fields would say nothing new.
}

void CommandBufferRule::start(uint32_t offset, const std::shared_ptr<Transfer>& transfer) {
  Buffer& buffer = buffers_.at(offset / stride());
  buffer.transfer = transfer;
  buffer.number = ++requests_;
  buffer.seen_free = {};
}

void CommandBufferRule::load(CoreId core, uint32_t offset, uint32_t value) {
  if (node_.on_wormhole() && offset == kWormholeBusyBuffers) {
    for (unsigned index = 0; index < buffers_.size(); ++index) {
      if (!bit(value, index)) see_free(core, buffers_[index]);
    }
  } else if (offset % stride() == command_offset() && offset / stride() < buffers_.size() &&
             !bit(value, 0)) {
    see_free(core, buffers_[offset / stride()]);
  }
}

void CommandBufferRule::count_accepted(CoreId core, Actor sort) {
  for (const Buffer& buffer : buffers_) {
    if (buffer.transfer && buffer.transfer->start.actor == sort) see_free(core, buffer);
  }
}

// What a kernel leaves under way is reported as that.
void CommandBufferRule::reset(CoreId core) {
  for (Buffer& buffer : buffers_) {
    if (buffer.transfer && buffer.transfer->start.lane == lane_of(core)) buffer.transfer.reset();
  }
}

}  // namespace tensim::check
