#include "sim/check/rules/noc.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "models/noc/counters.hpp"
#include "models/noc/packet.hpp"

namespace tensim::check {
namespace {

using Kind = Packet::Kind;

constexpr Hazard kReadLeftBehind{"noc", Severity::error,
                                 "and its kernel ends without waiting for it",
                                 "call noc_async_read_barrier() before the kernel ends"};
constexpr Hazard kWriteLeftBehind{
    "noc", Severity::error, kReadLeftBehind.problem,
    "call noc_async_write_barrier() before the kernel ends, also after a multicast of a semaphore"};
constexpr Hazard kAtomicLeftBehind{"noc", Severity::error, kReadLeftBehind.problem,
                                   "call noc_async_atomic_barrier() before the kernel ends"};
constexpr Hazard kCountOvertakesStart{
    "riscv-order", Severity::warning,
    "but the load can overtake the store that starts the transfer, and find nothing to wait for",
    "read NOC_CMD_CTRL back before the first look at the count"};

// Past this many with no barrier, the oldest counts as finished when the newest starts.
constexpr size_t kMostUnconfirmed = 1024;
constexpr uint32_t kCountersOffset = 0x200;
constexpr uint32_t kDrainedIdsOffset = 0x37C;

std::optional<uint32_t> channel_of(const Packet& request) {
  if (!request.static_channel) return std::nullopt;
  // A multicast takes another route than a packet to one of its receivers.
  return *request.static_channel << 2 | (request.multicast ? 2 : 0) | request.noc;
}

unsigned noc_of(uint32_t address) { return bit(address, 16) ? 1 : 0; }
uint32_t offset_of(uint32_t address) { return address & 0xFFFC; }

// Whether the counter tells that requests of this sort have left their command buffers.
bool counts_accepted(NocCounter counter, Actor sort) {
  using enum NocCounter;
  if (counter == commands_accepted) return true;
  if (counter == reads_sent || counter == reads_started) return sort == Actor::noc_read;
  if (counter >= write_flits_sent_marked && counter < reads_started)
    return sort == Actor::noc_write;
  return counter >= atomics_sent_marked && sort == Actor::noc_atomic;
}

bool is_memory(uint64_t address, bool has_cores) {
  return !has_cores || address < kFirstRegisterAddress;
}

}  // namespace

std::shared_ptr<Transfer> NocRule::transfer_of(const Packet& packet) const {
  for (const auto& [owner, note] : packet.notes) {
    if (owner == owner_) return std::static_pointer_cast<Transfer>(note);
  }
  return nullptr;
}

void NocRule::start(const event::NocStart& start) {
  Packet& request = start.request;
  const bool reads = request.kind == Kind::read;
  const bool writes = request.kind == Kind::write;
  const auto transfer = std::make_shared<Transfer>();
  std::tie(transfer->start, transfer->starter) = registers_.last_writer();
  const bool by_store = transfer->start.actor == Actor::store;
  transfer->start.actor = reads ? Actor::noc_read : writes ? Actor::noc_write : Actor::noc_atomic;
  transfer->source = reads ? request.to.address : start.source != nullptr ? *start.source : 0;
  transfer->destination = reads ? request.reply_to.value().address : request.to.address;
  transfer->bytes = reads || writes ? request.length : 4;
  transfer->channel = channel_of(request);
  transfer->linked = request.linked;
  transfer->answered_here = request.reply_to && request.reply_to->place == request.source;
  transfer->transaction_id = request.transaction_id;
  transfer->packets_to_send = transfer->answers_to_come = start.packets;
  request.notes.emplace_back(owner_, transfer);
  if (by_store) command_buffers_[request.noc].start(offset_of(transfer->start.word), transfer);

  if (start.source != nullptr) expect(request.noc, kWritesLeft, transfer);
  if (transfer->answered_here)
    expect(request.noc,
           reads    ? kReadsAnswered
           : writes ? kWritesAnswered
                    : kAtomicsAnswered,
           transfer);

  // The near end belongs to the transfer from now, whenever its bytes happen to move.
  const uint64_t near_end = reads ? transfer->destination : transfer->source;
  if (!is_memory(near_end, true)) return;
  const Clock clock = transfer->starter.whole();
  const MemoryRule::End end{transfer, clock, near_end, transfer->bytes, false};
  if (reads && transfer->answered_here) memory_.write(end);
  if (start.source != nullptr) memory_.read(end);
}

void NocRule::expect(unsigned noc, Stage stage, const std::shared_ptr<Transfer>& transfer) {
  auto& unconfirmed = interfaces_[noc].unconfirmed[stage];
  // Most kernels never ask whether a write has left: they wait for its answer.
  while (!unconfirmed.empty() && unconfirmed.front()->answered.is_set()) unconfirmed.pop_front();
  if (unconfirmed.size() == kMostUnconfirmed) {
    const Touch& start = transfer->start;
    (stage == kWritesLeft ? unconfirmed.front()->left : unconfirmed.front()->answered)
        .set({start.time, start.node, first_lane_of(start.lane)});
    unconfirmed.pop_front();
  }
  unconfirmed.push_back(transfer);
}

void NocRule::sent(const Packet& packet) {
  if (const auto transfer = transfer_of(packet)) --transfer->packets_to_send;
}

void NocRule::arrive(const Packet& packet) {
  const std::shared_ptr<Transfer> transfer = transfer_of(packet);
  if (!transfer) return;
  switch (packet.kind) {
    case Kind::write:
    case Kind::atomic: return land(packet, transfer);
    case Kind::read: {
      const Clock clock = transfer->starter.whole();
      if (is_memory(packet.to.address, node_.has_cores)) {
        memory_.read({transfer, clock, packet.to.address, packet.length, true});
      } else {
        transfer->fetched = registers_.released_at(packet.to.address);
      }
      return;
    }
    case Kind::read_response:
      if (!transfer->answered_here || !is_memory(packet.to.address, node_.has_cores))
        land(packet, transfer);
      break;
    case Kind::atomic_response: memory_.overwrite(packet.to.address, 4); break;
    case Kind::write_ack: break;
  }
  // Each receiver of a multicast answers; the first stands for all.
  if (transfer->answered_here && transfer->answers_to_come > 0) --transfer->answers_to_come;
}

void NocRule::land(const Packet& packet, const std::shared_ptr<Transfer>& transfer) {
  Clock clock = transfer->starter.whole();
  if (!is_memory(packet.to.address, node_.has_cores)) {
    memory_.arrivals.add(*transfer, true);
    clock.learn(transfer->arrival_at(node_.id)->epoch());
    return registers_.write({transfer->start, clock}, packet.to.address, std::nullopt);
  }
  if (packet.header_copy_address) memory_.overwrite(*packet.header_copy_address, kLineBytes);
  if (!packet.byte_enables) {
    const uint32_t bytes = packet.kind == Kind::atomic ? 4 : packet.length;
    return memory_.write({transfer, clock, packet.to.address, bytes, true});
  }
  for (uint64_t left = *packet.byte_enables; left != 0; left &= left + (left & -left)) {
    const int first = std::countr_zero(left);
    const auto bytes = static_cast<uint32_t>(std::countr_one(left >> first));
    memory_.write({transfer, clock, packet.to.address + first, bytes, true});
  }
}

void NocRule::store_register(const Touch& touch, uint32_t value) {
  command_buffers_[noc_of(touch.word)].store(touch, offset_of(touch.word), value);
}

// Reading a counter tells a core of all that it has counted so far.
void NocRule::load_register(const Touch& load, uint32_t address, uint32_t value) {
  const CoreId core = load.core;
  const unsigned noc = noc_of(address);
  const uint32_t offset = offset_of(address);
  const auto confirm_answers = [&](std::optional<unsigned> id) {
    for (const Stage stage : {kWritesAnswered, kReadsAnswered, kAtomicsAnswered})
      confirm(core, noc, stage, id);
  };
  if (offset == kDrainedIdsOffset) return confirm_answers({});
  const uint32_t index = (offset - kCountersOffset) / 4;
  if (index >= NocCounters::kCount) return command_buffers_[noc].load(core, offset, value);
  const auto counter = static_cast<NocCounter>(index);
  const unsigned id = index % NocCounters::kTransactionIds;
  using enum NocCounter;
  if (counter >= commands_accepted && counter < responses_awaited) {
    for (const Actor sort : {Actor::noc_read, Actor::noc_write, Actor::noc_atomic}) {
      if (counts_accepted(counter, sort)) command_buffers_[noc].count_accepted(core, sort);
    }
  }
  if (counter == atomic_responses_received) {
    confirm(core, noc, kAtomicsAnswered, {});
  } else if (counter == write_acks_received) {
    confirm(core, noc, kWritesAnswered, {});
  } else if (counter == read_responses_received || counter == read_flits_received) {
    confirm(core, noc, kReadsAnswered, {});
  } else if (counter >= write_flits_sent_marked && counter < writes_started_marked) {
    confirm(core, noc, kWritesLeft, {});
  } else if (counter >= responses_awaited && counter < writes_leaving) {
    for (const Stage stage : {kWritesAnswered, kReadsAnswered, kAtomicsAnswered})
      check_overtaking(load, noc, stage, id);
    confirm_answers(id);
  } else if (counter >= writes_leaving && counter < atomic_responses_sent) {
    check_overtaking(load, noc, kWritesLeft, id);
    confirm(core, noc, kWritesLeft, id);
  } else if (counter >= atomics_received_marked && counter < writes_arriving_marked) {
    node_.core(core).learn(memory_.arrivals.vouch_for_all());
  }
}

// A count of what is outstanding is zero before a transfer as well as after it.
void NocRule::check_overtaking(const Touch& load, unsigned noc, Stage stage,
                               unsigned transaction_id) {
  const auto& unconfirmed = interfaces_[noc].unconfirmed[stage];
  if (unconfirmed.empty()) return;
  const Transfer& last = *unconfirmed.back();
  if (last.transaction_id != transaction_id || !last.start.same_agent(load) ||
      node_.core(load.core).has_emitted(last.start.time))
    return;
  // Only a poll's last turn is simulated under both schedulers.
  if ((stage == kWritesLeft ? last.packets_to_send : last.answers_to_come) != 0) return;
  node_.log.report(kCountOvertakesStart, {last.start, "raises"}, {load, "reads"},
                   [&] { return fmt::format("the count of outstanding requests of NoC {}", noc); });
}

void NocRule::confirm(CoreId core, unsigned noc, Stage stage,
                      std::optional<unsigned> transaction_id) {
  Interface& interface = interfaces_[noc];
  CoreOrder& order = node_.core(core);
  std::optional<Epoch> barrier;
  std::erase_if(interface.unconfirmed[stage], [&](const std::shared_ptr<Transfer>& transfer) {
    if ((stage == kWritesLeft ? transfer->packets_to_send : transfer->answers_to_come) != 0 ||
        transaction_id.value_or(transfer->transaction_id) != transfer->transaction_id) {
      return false;
    }
    if (!barrier) barrier = order.pass_barrier();
    (stage == kWritesLeft ? transfer->left : transfer->answered).set(*barrier);
    return true;
  });
  if (barrier) interface.barriers[stage][index_of(core)] = *barrier;
  for (const Epoch& earlier : interface.barriers[stage]) order.learn(earlier);
}

template <typename Ended>
void NocRule::report_outstanding(FindingLog& log, Ended ended) const {
  for (unsigned noc = 0; noc < interfaces_.size(); ++noc) {
    for (const auto& [stage, hazard] : {std::pair{kReadsAnswered, &kReadLeftBehind},
                                        {kWritesAnswered, &kWriteLeftBehind},
                                        {kAtomicsAnswered, &kAtomicLeftBehind}}) {
      for (const auto& transfer : interfaces_[noc].unconfirmed[stage]) {
        if (transfer->reported || !ended(*transfer)) continue;
        log.report(*hazard, {transfer->start, "starts"}, {}, [&] {
          return fmt::format("a transfer of {} bytes to {:#x} on NoC {}", transfer->bytes,
                             transfer->destination, noc);
        });
      }
    }
  }
}

void NocRule::reset(CoreId core) {
  for (CommandBufferRule& buffers : command_buffers_) buffers.reset(core);
  report_outstanding(node_.log, [&](Transfer& transfer) {
    return transfer.reported =
               transfer.start.lane == lane_of(core) && transfer.start.node == node_.id;
  });
}

// A kernel has ended once the host has heard from its core.
void NocRule::report_leftovers(FindingLog& log) const {
  report_outstanding(log, [&](const Transfer& transfer) {
    return transfer.start.started_before(node_.host.clock());
  });
}

}  // namespace tensim::check
