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

  void book(L1Client client, const Request& request, Cycle now);

  // Shortcuts for requests that are whole lines, each the client's only one in its cycle. A client
  // works them out once for a run of like requests.
  struct Pattern {
    enum class Kind : uint8_t { other, one_port, one_round };
    Kind kind = Kind::other;
    uint32_t lines = 0;
    uint32_t ports = 0;
    uint32_t banks = 0;        // A bit for each line.
    uint32_t cycles_each = 1;  // More only on one port.
  };
  Pattern pattern_of(const Request& request) const;

  // For a client that never uses more. These two return served_at().
  [[gnu::always_inline]] Cycle book_on_one_port(L1Client client, const Pattern& pattern,
                                                uint32_t first_line, Cycle now) {
    Client& own = clients_[index_of(client)];
    const uint32_t last_bank = last_bank_;
    const uint64_t shared_port = own.shared_port;
    const Cycle gap = yields(own, now) ? 1 : 0;
    Cycle cycle = std::max(now, own.port_free_at[0] + gap);
    const uint32_t end = first_line + pattern.lines;
    do {
      const uint64_t resources = uint64_t{1} << (first_line & last_bank) | shared_port;
      cycle = take_first_free(resources, cycle) + 1 + gap;
      for (uint32_t taken = 1; rarely(taken < pattern.cycles_each); ++taken)
        cycle = take_first_free(resources, cycle) + 1 + gap;
    } while (++first_line != end);
    return own.served_at = own.port_free_at[0] = cycle - gap;
  }
  // No port gets more than one line.
  [[gnu::always_inline]] Cycle book_one_round(L1Client client, const Pattern& pattern,
                                              uint32_t first_line, Cycle now) {
    Client& own = clients_[index_of(client)];
    if (!book_abreast(own, first_line, pattern.lines, pattern.banks, now)) [[unlikely]]
      book_round_apart(own, pattern, first_line, now);
    return own.served_at;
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
    uint32_t rival = 0;
    uint32_t next_port = 0;
    // This many ports are free from the same cycle, which only the first one's entry need hold.
    uint32_t ports_in_step = 1;
    std::array<Cycle, kMaxPorts> port_free_at{};
  };

  static unsigned index_of(L1Client client) { return static_cast<unsigned>(client); }
  static uint32_t ports_for(const Request& request) {
    return std::clamp(request.bytes_per_cycle / kLineBytes, 1U, kMaxPorts);
  }
  // While both want the shared port they take turns, so each leaves the other a cycle.
  bool yields(const Client& own, Cycle now) const {
    return rarely(own.shared_port != 0) && clients_[own.rival].served_at > now;
  }
  uint64_t taken_in(Cycle cycle) const {
    return slot_cycles_[cycle % kHorizon] == cycle ? taken_[cycle % kHorizon] : 0;
  }
  void set_taken(Cycle cycle, uint64_t resources) {
    slot_cycles_[cycle % kHorizon] = cycle;
    taken_[cycle % kHorizon] = resources;
  }
  Cycle take_first_free(uint64_t resources, Cycle cycle) {
    uint64_t taken = taken_in(cycle);
    while (rarely((taken & resources) != 0)) taken = taken_in(++cycle);
    set_taken(cycle, taken | resources);
    return cycle;
  }

  // The definition. The others are shortcuts to the same result.
  void book_each(Client& own, const Lines& lines, Cycle now);
  void book_round_apart(Client& own, const Pattern& pattern, uint32_t first_line, Cycle now);
  template <unsigned kPorts>
  void book_round(Client& own, uint32_t first_line, Cycle now);

  // Takes a line on each of the first `count` ports, if they all get the same cycle.
  [[gnu::always_inline]] bool book_abreast(Client& own, uint32_t first_line, uint32_t count,
                                           uint64_t a_bit_each, Cycle now) {
    if ((count != own.ports_in_step && own.served_at > now) || yields(own, now)) return false;
    const uint64_t unwrapped = a_bit_each << (first_line & last_bank_);
    const uint64_t banks = (unwrapped | unwrapped >> banks_) & all_banks_;
    Cycle cycle = std::max(now, own.port_free_at[0]);
    uint64_t taken = taken_in(cycle);
    while (rarely((taken & banks) == banks)) taken = taken_in(++cycle);
    if ((taken & banks) != 0) return false;

    set_taken(cycle, taken | banks | own.shared_port);
    own.port_free_at[0] = cycle + 1;
    own.served_at = std::max(own.served_at, cycle + 1);
    own.ports_in_step = count;
    return true;
  }

  uint32_t banks_;
  uint32_t last_bank_ = banks_ - 1;
  uint64_t all_banks_;
  uint32_t queue_depth_;
  bool takes_shortcuts_;
  std::array<Client, 6> clients_{};
  // What is taken in each of these cycles: a bit for each bank, and one for the port that two
  // clients share.
  std::array<Cycle, kHorizon> slot_cycles_{};
  std::array<uint64_t, kHorizon> taken_{};
};

}  // namespace tensim
