#pragma once

#include <algorithm>
#include <array>

#include "models/chip/chip_description.hpp"
#include "models/tensix/data_format.hpp"

namespace tensim {

enum class L1Client : uint8_t { unpacker0, unpacker1, packer0, packer1, packer2, packer3 };

// Shares L1's banks among the unpackers and packers. A client sends its lines through its ports in
// turn. A port and a bank each serve one line a cycle, and whoever books a cycle first has it.
class L1Arbiter {
 public:
  explicit L1Arbiter(const ChipDescription& chip);

  struct Request {
    uint64_t address;
    uint32_t bytes;            // A line counts in the request that holds its last byte.
    uint32_t bytes_per_cycle;  // Which says how many ports are used.
    uint32_t cycles_per_line = 1;
  };

  [[gnu::always_inline]] void book(L1Client client, const Request& request, Cycle now) {
    Client& own = clients_[index_of(client)];
    Lines lines{static_cast<uint32_t>(request.address / kLineBytes),
                static_cast<uint32_t>(request.address % kLineBytes + request.bytes) / kLineBytes,
                std::clamp(request.bytes_per_cycle / kLineBytes, 1U, kMaxPorts),
                request.cycles_per_line};
    if (own.booked_at != now) own.next_port = 0;
    own.booked_at = now;
    if (takes_shortcuts_ && own.next_port == 0) {
      if (lines.ports == 1 && own.ports_in_step == 1) {
        book_on_one_port(client, request, now);
        return;
      }
      while (book_abreast(own, lines, now)) {
        if (lines.count == 0) return;
      }
    }
    book_apart(own, lines, now);
  }

  // Whether a client that always has this rate can use the next function instead.
  bool has_one_port(uint32_t bytes_per_cycle) const {
    return takes_shortcuts_ && bytes_per_cycle < 2 * kLineBytes;
  }
  // Returns served_at().
  [[gnu::always_inline]] Cycle book_on_one_port(L1Client client, const Request& request,
                                                Cycle now) {
    Client& own = clients_[index_of(client)];
    const uint64_t first = request.address / kLineBytes;
    const uint64_t end = (request.address + request.bytes) / kLineBytes;
    if (first == end) return own.served_at;
    const Cycle free_at = own.shared_port == 0 && request.cycles_per_line == 1
                              ? take_in_turn(first, end, std::max(now, own.port_free_at[0]))
                              : take_in_turn_slowly(own, first, end, request.cycles_per_line, now);
    own.port_free_at[0] = free_at;
    return own.served_at = std::max(own.served_at, free_at);
  }

  // The cycle after the client's last line.
  Cycle served_at(L1Client client) const { return clients_[index_of(client)].served_at; }
  // From when the client's ports have room for more requests.
  Cycle room_at(L1Client client) const { return room_after(served_at(client)); }
  Cycle room_after(Cycle served_at) const {
    return std::max<Cycle>(served_at, queue_depth_) - queue_depth_;
  }

 private:
  static constexpr unsigned kMaxPorts = 8;
  static constexpr unsigned kHorizon = 64;
  static constexpr uint64_t kSharedPort = uint64_t{1} << 63;

  struct Lines {
    uint32_t first;
    uint32_t count;
    uint32_t ports;
    uint32_t cycles_each;
  };

  struct Client {
    Cycle booked_at = kNever;
    Cycle served_at = 0;
    uint64_t shared_port = 0;  // kSharedPort, if its first port is also its rival's.
    uint8_t rival = 0;
    uint8_t next_port = 0;
    // This many ports are free from the same cycle, which only the first one's entry need hold.
    uint8_t ports_in_step = 1;
    std::array<Cycle, kMaxPorts> port_free_at{};
  };

  // What is taken in one cycle: a bit for each bank, and one for the port that two clients share.
  struct Slot {
    Cycle cycle = kNever;
    uint64_t taken = 0;
  };

  static unsigned index_of(L1Client client) { return static_cast<unsigned>(client); }
  // While both want the shared port they take turns, so each leaves the other a cycle.
  bool yields(const Client& own, Cycle now) const {
    return own.shared_port != 0 && clients_[own.rival].served_at > now;
  }
  uint64_t taken_in(Cycle cycle) const {
    const Slot& slot = slots_[cycle % kHorizon];
    return slot.cycle == cycle ? slot.taken : 0;
  }
  Cycle take_first_free(uint64_t resources, Cycle cycle) {
    uint64_t taken = taken_in(cycle);
    while ((taken & resources) != 0) taken = taken_in(++cycle);
    slots_[cycle % kHorizon] = {cycle, taken | resources};
    return cycle;
  }

  // The definition. The others are shortcuts to the same result.
  void book_each(Client& own, const Lines& lines, Cycle now);
  void book_apart(Client& own, const Lines& lines, Cycle now);
  // These two return when the port is free again.
  Cycle take_in_turn(uint64_t line, uint64_t end, Cycle from);
  Cycle take_in_turn_slowly(const Client& own, uint64_t line, uint64_t end, uint32_t cycles_each,
                            Cycle now);
  template <unsigned kPorts>
  void book_round(Client& own, uint32_t first_line, Cycle now);

  // Takes a line for each port from `lines`, if they all get the same cycle.
  [[gnu::always_inline]] bool book_abreast(Client& own, Lines& lines, Cycle now) {
    const uint32_t count = std::min(lines.count, lines.ports);
    if (count == 0 || lines.cycles_each != 1 || yields(own, now) ||
        (count != own.ports_in_step && own.served_at > now)) {
      return false;
    }
    const uint64_t unwrapped = ((uint64_t{1} << count) - 1) << (lines.first & (banks_ - 1));
    const uint64_t banks = (unwrapped | unwrapped >> banks_) & ((uint64_t{1} << banks_) - 1);
    Cycle cycle = std::max(now, own.port_free_at[0]);
    uint64_t taken = taken_in(cycle);
    while ((taken & banks) == banks) taken = taken_in(++cycle);
    if ((taken & banks) != 0) return false;

    slots_[cycle % kHorizon] = {cycle, taken | banks | own.shared_port};
    own.port_free_at[0] = cycle + 1;
    own.served_at = std::max(own.served_at, cycle + 1);
    own.ports_in_step = count;
    own.next_port = count == lines.ports ? 0 : count;
    lines.first += count;
    lines.count -= count;
    return true;
  }

  uint32_t banks_;
  uint32_t queue_depth_;
  bool takes_shortcuts_;
  std::array<Client, 6> clients_{};
  std::array<Slot, kHorizon> slots_{};
};

}  // namespace tensim
