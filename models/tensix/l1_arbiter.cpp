#include "models/tensix/l1_arbiter.hpp"

#include <bit>
#include <utility>

#include "models/numeric/simd.hpp"

namespace tensim {

L1Arbiter::L1Arbiter(const ChipDescription& chip)
    : banks_(chip.l1.banks),
      all_banks_((uint64_t{1} << banks_) - 1),
      queue_depth_(chip.l1.port_queue_depth),
      takes_shortcuts_(std::has_single_bit(banks_) && banks_ >= kMaxPorts && !uses_references()) {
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
                        (1U << lines.ports) - 1};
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
  return {Pattern::Kind::one_round, lines, ports, (1U << lines) - 1};
}

// One line on each port, whichever cycles they get.
template <unsigned kPorts>
[[gnu::noinline]] void L1Arbiter::book_round(Client& own, uint32_t first_line, Cycle now) {
  const unsigned in_step = own.ports_in_step;
  const Cycle first_free_at = own.port_free_at[0];
  const Cycle first =
      1 + take_first_free(uint64_t{1} << (first_line & last_bank_) | own.shared_port,
                          std::max(now, first_free_at + (yields(own, now) ? 1 : 0)));
  own.port_free_at[0] = first;
  Cycle earliest = first;
  Cycle latest = first;
#pragma GCC unroll 8
  for (unsigned port = 1; port < kPorts; ++port) {
    const Cycle from = std::max(now, port < in_step ? first_free_at : own.port_free_at[port]);
    const Cycle free_at =
        take_first_free(uint64_t{1} << ((first_line + port) & last_bank_), from) + 1;
    own.port_free_at[port] = free_at;
    earliest = std::min(earliest, free_at);
    latest = std::max(latest, free_at);
  }
  own.served_at = std::max(own.served_at, latest);
  own.ports_in_step = earliest == latest ? kPorts : 1;
}

void L1Arbiter::book_round_apart(Client& own, const Pattern& pattern, uint32_t first_line,
                                 Cycle now) {
  if (own.ports_in_step <= pattern.lines) {
    if (pattern.lines == 4) return book_round<4>(own, first_line, now);
    if (pattern.lines == 2) return book_round<2>(own, first_line, now);
    if (pattern.lines == 8) return book_round<8>(own, first_line, now);
  }
  own.next_port = 0;
  book_each(own, {first_line, pattern.lines, pattern.ports, 1}, now);
}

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
    const uint64_t resources = uint64_t{1} << bank | (port == 0 ? own.shared_port : 0);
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
