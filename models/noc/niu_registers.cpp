// What software sees of an interface unit.
#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"
#include "models/noc/niu.hpp"
#include "models/observe/observer.hpp"

namespace tensim {
namespace {

constexpr uint32_t kConfig = 0x100;
constexpr uint32_t kWormholeBusyInitiators = 0x54;
constexpr uint32_t kBlackholeClearDrained = 0x17C;
constexpr uint32_t kBlackholeDrained = 0x37C;

[[noreturn]] void throw_unknown(uint32_t address) {
  throw_not_modelled(fmt::format("the NoC register at {:#x}", address));
}

}  // namespace

uint32_t Niu::read_register(uint32_t address, Cycle /*now*/) {
  if (loan_.borrower != nullptr) [[unlikely]]
    break_loan();
  const uint32_t offset = address % kRegisterBytes;
  if (const auto counter = counter_at(offset)) {
    if (may_be_behind(*counter) && !late_counters_read_) [[unlikely]]
      return read_other_register(address);
    return counters_.value(*counter);
  }
  const unsigned initiator = layout_.initiator_at(offset);
  if (initiator < kInitiators && layout_.field_at(offset) == layout_.command)
    return bits(busy_initiators_, initiator, 1);
  return read_other_register(address);
}

[[gnu::noinline]] uint32_t Niu::read_other_register(uint32_t address) {
  const uint32_t offset = address % kRegisterBytes;
  const unsigned initiator = layout_.initiator_at(offset);
  const uint32_t field = layout_.field_at(offset);
  if (const auto counter = counter_at(offset)) {
    stop_being_late();
    return counters_.value(*counter);
  }
  if (initiator < kInitiators && field <= layout_.command + 8) {
    if (field < layout_.command) return initiators_[initiator].read(field);
    return identifier(field == layout_.command + 8);
  }
  if (offset - kConfig < NiuConfig::kBytes) return config_.read(offset - kConfig);
  const bool wormhole = floorplan_.generation() == Generation::wormhole;
  if (wormhole && offset == kWormholeBusyInitiators) return busy_initiators_;
  if (!wormhole && offset == kBlackholeDrained) return drained_transaction_ids_;
  throw_unknown(address);
}

void Niu::write_register(uint32_t address, uint32_t value) {
  if (loan_.borrower != nullptr) [[unlikely]]
    break_loan();
  const uint32_t offset = address % kRegisterBytes;
  const unsigned initiator = layout_.initiator_at(offset);
  const uint32_t field = layout_.field_at(offset);
  watchpoint_.notify();
  if (initiator < kInitiators && field < layout_.command) {
    initiators_[initiator].write(field, value);
  } else if (initiator < kInitiators && field == layout_.command) {
    if (bit(value, 0)) start(initiator);
  } else {
    write_other_register(address, value);
  }
}

[[gnu::noinline]] void Niu::write_other_register(uint32_t address, uint32_t value) {
  const uint32_t offset = address % kRegisterBytes;
  if (offset == layout_.clear_transaction_ids) {
    for (unsigned id = 0; id < NocCounters::kTransactionIds; ++id) {
      const NocCounter awaited = NocCounter::responses_awaited + id;
      if (bit(value, id)) counters_.subtract(awaited, counters_.value(awaited));
    }
  } else if (offset == kBlackholeClearDrained && floorplan_.generation() == Generation::blackhole) {
    drained_transaction_ids_ &= ~value;
  } else if (offset - kConfig < NiuConfig::kBytes) {
    // Whether a multicast is refused is settled by its header.
    if (arriving_.claimed) give_up_claim(true);
    config_.write(offset - kConfig, value);
  } else {
    throw_unknown(address);
  }
}

Watchpoint* Niu::watchpoint(uint32_t address) {
  const std::optional<NocCounter> counter = counter_at(address % kRegisterBytes);
  return counter ? &counters_.watchpoint(*counter) : &watchpoint_;
}

std::optional<uint32_t> Niu::command_register_for(uint32_t address) const {
  const uint32_t field = layout_.field_at(address);
  if (layout_.initiator_at(address % kRegisterBytes) >= kInitiators || field > layout_.command)
    return std::nullopt;
  return address - field + layout_.command;
}

Request Niu::preview(uint32_t command_register, const std::map<uint32_t, uint32_t>& stored) const {
  Initiator fields = initiators_.at(layout_.initiator_at(command_register % kRegisterBytes));
  for (const auto& [address, value] : stored) {
    const uint32_t field = address - (command_register - layout_.command);
    if (field < layout_.command) fields.write(field, value);
  }
  return fields.decode({floorplan_, config_, place_, noc_});
}

[[gnu::noinline]] void Niu::start(unsigned initiator) {
  if (shared_floorplan_ == nullptr)
    throw_not_modelled("a NoC request from a tile without a network");
  if (bit(busy_initiators_, initiator)) {
    throw_undefined(fmt::format(
        "command buffer {} of NoC {} was started again before NOC_CMD_CTRL had returned to zero",
        initiator, noc_));
  }
  take_up(initiators_[initiator].decode({*shared_floorplan_, config_, place_, noc_}), initiator);
  wake();
  if (on_command) on_command();
}

void Niu::take_up(Request&& request, unsigned initiator) {
  Packet& packet = *request.packet;
  const uint32_t limit = Initiator::max_packet_bytes(shared_floorplan_->generation());
  const uint32_t packets = packet.length <= limit ? 1 : (packet.length - 1) / limit + 1;
  if (packet.reply_to)
    counters_.add(NocCounter::responses_awaited + packet.transaction_id, packets);
  if (request.from) counters_.add(NocCounter::writes_leaving + packet.transaction_id, packets);
  if (observer_ != nullptr)
    observer_->on(event::NocStart{packet, request.from ? &*request.from : nullptr, packets});
  busy_initiators_ |= 1U << initiator;
  if (commands_.empty()) command_due_ = 0;
  Command& command = commands_.extend();
  command.request = std::move(request);
  command.initiator = initiator;
}

void Niu::settle_response(unsigned transaction_id) {
  const NocCounter awaited = NocCounter::responses_awaited + transaction_id;
  counters_.subtract(awaited);
  if (counters_.value(awaited) == 0 && !bit(drained_transaction_ids_, transaction_id)) {
    watchpoint_.notify();
    drained_transaction_ids_ |= 1U << transaction_id;
  }
}

// NOC_NODE_ID or NOC_ENDPOINT_ID.
uint32_t Niu::identifier(bool of_endpoint) const {
  if (of_endpoint) {
    const TileKind kind = floorplan_.kind_at(place_);
    const uint32_t type = kind == TileKind::tensix ? 1 : 2;
    uint32_t earlier_tiles = 0;
    for (unsigned index = 0; index < floorplan_.index_of(place_); ++index)
      earlier_tiles += floorplan_.kind_at(floorplan_.place_of(index)) == kind ? 1 : 0;
    return noc_ << 24 | type << 16 | bits(earlier_tiles, 0, 8);
  }
  return floorplan_.node_id(noc_, place_);
}

}  // namespace tensim
