#include "models/tensix/l1_arbiter.hpp"

#include <bit>
#include <utility>

#include "models/numeric/simd.hpp"

namespace tensim {

L1Arbiter::L1Arbiter(const ChipDescription& chip)
    : banks_(chip.l1.banks),
      queue_depth_(chip.l1.port_queue_depth),
      takes_shortcuts_(std::has_single_bit(banks_) && banks_ >= kMaxPorts && !uses_references()),
      one_bank_(takes_shortcuts_ ? UINT32_MAX / ((uint64_t{1} << banks_) - 1) : 1) {
  if (chip.generation != Generation::wormhole) return;
  // The first port of unpacker 1 is also packer 1's only one.
  Client& unpacker = clients_[index_of(L1Client::unpacker1)];
  Client& packer = clients_[index_of(L1Client::packer1)];
  unpacker.shared_port = packer.shared_port = kSharedPort;
  unpacker.rival = index_of(L1Client::packer1);
  packer.rival = index_of(L1Client::unpacker1);
}

void L1Arbiter::book(L1Client client, const Request& request, Cycle now) {
  Client& own = clients_[index_of(client)];
  Lines lines{static_cast<uint32_t>(request.address / kLineBytes),
              static_cast<uint32_t>(request.address % kLineBytes + request.bytes) / kLineBytes,
              ports_for(request), request.cycles_per_line};
  if (std::exchange(own.booked_at, now) != now) own.next_port = 0;
  if (takes_shortcuts_ && own.next_port == 0 && lines.cycles_each == 1 && lines.ports > 1) {
    const Pattern round{Pattern::Kind::one_round, lines.ports, lines.ports,
                        ((1U << lines.ports) - 1) * one_bank_};
    for (; lines.count >= lines.ports; lines.count -= lines.ports, lines.first += lines.ports)
      book_one_round(client, round, lines.first, now);
    if (lines.count == 0) return;
  }
  book_each(own, lines, now);
}

L1Arbiter::Pattern L1Arbiter::pattern_of(const Request& request) const {
  const uint32_t lines = request.bytes / kLineBytes;
  const uint32_t ports = ports_for(request);
  if (!takes_shortcuts_ || request.bytes % kLineBytes != 0 || lines == 0) return {};
  if (ports == 1) return {Pattern::Kind::one_port, lines, ports, 0, request.cycles_per_line};
  if (lines > ports || request.cycles_per_line != 1) return {};
  return {Pattern::Kind::one_round, lines, ports, ((1U << lines) - 1) * one_bank_};
}

void L1Arbiter::postpone(Cycle cycles) {
  for (auto* slots : {&slot_cycles_, &taken_})
    std::rotate(slots->begin(), slots->end() - cycles % kHorizon, slots->end());
  for (Cycle& cycle : slot_cycles_) cycle += cycles;
}

// One line on each port, whichever cycles they get.
template <unsigned kPorts>
[[gnu::noinline]] Cycle L1Arbiter::book_round(Client& own, uint32_t first_line, Cycle now) {
  auto& ports = own.port_free_at;
  for (unsigned port = 1; rarely(port < own.ports_in_step); ++port) ports[port] = ports[0];
  uint32_t bank = banks_from(one_bank_, first_line);
  const Cycle first = 1 + take_first_free(bank | own.shared_port,
                                          std::max(now, ports[0] + (yields(own, now) ? 1 : 0)));
  ports[0] = first;
  Cycle latest = std::max(own.served_at, first);
  Cycle differences = 0;
#pragma GCC unroll 8
  for (unsigned port = 1; port < kPorts; ++port) {
    bank = std::rotl(bank, 1);
    const Cycle free_at = take_first_free(bank, later_of(now, ports[port])) + 1;
    ports[port] = free_at;
    differences |= free_at ^ first;
    latest = std::max(latest, free_at);
  }
  own.ports_in_step = differences == 0 ? kPorts : 1;
  return own.served_at = latest;
}
template Cycle L1Arbiter::book_round<2>(Client&, uint32_t, Cycle);
template Cycle L1Arbiter::book_round<4>(Client&, uint32_t, Cycle);
template Cycle L1Arbiter::book_round<8>(Client&, uint32_t, Cycle);

[[gnu::noinline]] void L1Arbiter::book_each(Client& own, const Lines& lines, Cycle now) {
  if (banks_ == 0) return;
  auto& ports = own.port_free_at;
  for (unsigned port = 1; port < kMaxPorts; ++port) {
    ports[port] = ports[port < own.ports_in_step ? 0 : port];
  }

  const Cycle gap = yields(own, now) ? 1 : 0;
  Cycle served_at = own.served_at;
  unsigned port = own.next_port;
  for (uint32_t bank = lines.first % banks_, left = lines.count; left != 0; --left) {
    const uint64_t resources = one_bank_ << bank | (port == 0 ? own.shared_port : 0);
    Cycle free_at = ports[port];
    for (uint32_t i = 0; i < lines.cycles_each; ++i) {
      free_at = take_first_free(resources, std::max(now, free_at + (port == 0 ? gap : 0))) + 1;
    }
    ports[port] = free_at;
    served_at = std::max(served_at, free_at);
    if (++port >= lines.ports) port = 0;
    if (++bank == banks_) bank = 0;
  }
  own.served_at = served_at;
  own.next_port = port;

  unsigned in_step = 1;
  while (in_step < lines.ports && ports[in_step] == ports[0]) ++in_step;
  own.ports_in_step = in_step;
}

}  // namespace tensim
