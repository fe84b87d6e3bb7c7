#include "sim/check/rules/circular_buffers.hpp"

#include <fmt/format.h>

#include "llk/include/tensim_page_counters.h"
#include "models/common/bits.hpp"
#include "models/noc/packet.hpp"

namespace tensim::check {
namespace {

constexpr Hazard kOverfilled{"cb", Severity::error, "so that it holds more pages than it has",
                             "call cb_reserve_back for as many pages as are pushed"};
constexpr Hazard kOverdrawn{"cb", Severity::error, "though fewer pages have been pushed",
                            "call cb_wait_front for as many pages as are popped"};
constexpr Hazard kPastTheEnd{
    "cb", Severity::error, "though addresses and tile indices do not wrap around",
    "make the buffer a multiple of the block that is used at once, padding for alignment included"};

// The largest alignment that a NoC transfer needs.
constexpr uint32_t kWidestGap = 64;

}  // namespace

void CircularBufferRule::declare(const context::KernelContext& context) {
  buffers_.clear();
  in_last_page_.clear();
  for (unsigned index = 0; index < context::kCircularBuffers; ++index) {
    if (bit(context.circular_buffer_mask, index))
      buffers_.push_back({index, context.circular_buffers[index]});
  }
}

uint16_t* CircularBufferRule::counter_at(Buffer& buffer, uint64_t address) const {
  if (address == context::pushed_pages_register(node_.chip, buffer.index)) return &buffer.pushed;
  return address == context::popped_pages_register(node_.chip, buffer.index) ? &buffer.popped
                                                                             : nullptr;
}

// This also learns of counts that came over the NoC.
void CircularBufferRule::load_register(CoreId core, uint32_t address, uint32_t value) {
  for (Buffer& buffer : buffers_) {
    if (uint16_t* counter = counter_at(buffer, address)) {
      *counter = value;
      buffer.users |= 1U << index_of(core);
    }
  }
}

void CircularBufferRule::store_register(const Touch& touch, uint64_t address, uint32_t value) {
  for (Buffer& buffer : buffers_) {
    uint16_t* counter = counter_at(buffer, address);
    if (counter == nullptr) continue;
    *counter = value;
    // Every later count would be wrong too.
    if (static_cast<uint16_t>(buffer.pushed - buffer.popped) <= buffer.layout.pages ||
        std::exchange(buffer.miscounted, true))
      return;
    const bool pushes = counter == &buffer.pushed;
    node_.log.report(
        pushes ? kOverfilled : kOverdrawn, {touch, pushes ? "pushes to" : "pops from"}, {}, [&] {
          return fmt::format("circular buffer {} ({} pages; {} pushed, {} popped)", buffer.index,
                             buffer.layout.pages, buffer.pushed, buffer.popped);
        });
  }
}

void CircularBufferRule::access(const Touch& touch, uint64_t address, uint32_t bytes, bool writes) {
  check({touch, address, bytes, writes});
}

void CircularBufferRule::start(Touch touch, const event::NocStart& start) {
  const Packet& request = start.request;
  if (start.source != nullptr) {
    touch.actor = Actor::noc_write;
    check({touch, *start.source, request.length, false, request.to.address - *start.source});
  } else if (request.kind == Packet::Kind::read && request.reply_to &&
             request.reply_to->place == request.source) {
    touch.actor = Actor::noc_read;
    const uint64_t near_end = request.reply_to->address;
    check({touch, near_end, request.length, true, request.to.address - near_end});
  }
}

const CircularBufferRule::Buffer* CircularBufferRule::buffer_at(uint64_t address) const {
  const auto found =
      std::ranges::find_if(buffers_, [=](const Buffer& buffer) { return buffer.holds(address); });
  return found == buffers_.end() ? nullptr : &*found;
}

// What lies behind a buffer is often another, which may be used as scratch without any reserve. So
// this takes an access that carries on from the last page, into something that is not the core's.
bool CircularBufferRule::walks_off(const Buffer& buffer, const Step& last, const Step& step) const {
  if (step.address - buffer.end() >= std::max(buffer.layout.page_bytes, kWidestGap)) return false;
  const Buffer* next = buffer_at(step.address);
  if (next != nullptr && bit(next->users, index_of(step.touch.core))) return false;
  return step.touch.by_instruction() ||
         (step.touch.pc == last.touch.pc && step.touch.caller == last.touch.caller) ||
         (step.distance && step.distance == last.distance);
}

void CircularBufferRule::check(const Step& step) {
  const std::pair key{step.touch.lane, step.touch.actor};
  const Buffer* buffer = buffer_at(step.address);
  const Buffer* overrun =
      buffer != nullptr && step.address + step.bytes > buffer->end() ? buffer : nullptr;
  if (const auto last = in_last_page_.find(key); last != in_last_page_.end()) {
    const Buffer* earlier = buffer_at(last->second.address);
    if (walks_off(*earlier, last->second, step)) overrun = earlier;
    in_last_page_.erase(last);
  }
  if (overrun != nullptr) {
    node_.log.report(kPastTheEnd, {step.touch, step.writes ? "writes" : "reads"}, {}, [&] {
      return fmt::format("L1 at {:#x}, past the end of circular buffer {} ({} pages of {} bytes)",
                         std::max(step.address, overrun->end()), overrun->index,
                         overrun->layout.pages, overrun->layout.page_bytes);
    });
  } else if (buffer != nullptr && buffer->end() - step.address <= buffer->layout.page_bytes) {
    in_last_page_.emplace(key, step);
  }
}

}  // namespace tensim::check
