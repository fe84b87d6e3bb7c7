#include "models/tensix/l1_arbiter.hpp"

#include <utility>

#include "models/tensix/data_format.hpp"

namespace tensim {

L1Arbiter::L1Arbiter(const ChipDescription& chip)
    : banks_(chip.l1.banks),
      queue_depth_(chip.l1.port_queue_depth),
      has_shared_port_(chip.generation == Generation::wormhole) {}

// On Wormhole, the first port of unpacker 1 is also packer 1's only one.
const L1Arbiter::Client* L1Arbiter::rival_of(L1Client client) const {
  if (!has_shared_port_) return nullptr;
  if (client == L1Client::unpacker1) return &clients_[index_of(L1Client::packer1)];
  return client == L1Client::packer1 ? &clients_[index_of(L1Client::unpacker1)] : nullptr;
}

Cycle L1Arbiter::take_first_free(uint64_t resources, Cycle from) {
  for (Cycle cycle = from;; ++cycle) {
    Slot& slot = slots_[cycle % kHorizon];
    if (slot.cycle != cycle) slot = {cycle, 0};
    if ((slot.taken & resources) == 0) {
      slot.taken |= resources;
      return cycle;
    }
  }
}

void L1Arbiter::book(L1Client client, const Request& request, Cycle now) {
  if (banks_ == 0) return;
  constexpr uint64_t kSharedPort = uint64_t{1} << 63;
  Client& own = clients_[index_of(client)];
  const Client* rival = rival_of(client);
  const unsigned ports = std::clamp(request.bytes_per_cycle / kLineBytes, 1U, kMaxPorts);
  if (std::exchange(own.booked_at, now) != now) own.next_port = 0;

  const auto first_line = static_cast<uint32_t>(request.address / kLineBytes);
  uint32_t bank = first_line % banks_;
  for (uint32_t lines = (request.address % kLineBytes + request.bytes) / kLineBytes; lines != 0;
       --lines) {
    const bool shared = rival != nullptr && own.next_port == 0;
    // While both want the shared port they take turns, so each leaves the other a cycle.
    const bool yields = shared && rival->served_at > now;
    Cycle& free_at = own.port_free_at[own.next_port];
    for (uint32_t i = 0; i < request.cycles_per_line; ++i) {
      const Cycle from = std::max(now, free_at + (yields ? 1 : 0));
      free_at = take_first_free(uint64_t{1} << bank | (shared ? kSharedPort : 0), from) + 1;
    }
    own.served_at = std::max(own.served_at, free_at);
    if (++own.next_port >= ports) own.next_port = 0;
    if (++bank == banks_) bank = 0;
  }
}

}  // namespace tensim
