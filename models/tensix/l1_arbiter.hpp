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
    uint32_t banks = 0;        // If the first line is in bank 0.
    uint32_t cycles_each = 1;  // More only on one port.
  };
  Pattern pattern_of(const Request& request) const;

  // For a client that never uses more. These two return served_at().
  [[gnu::always_inline]] Cycle book_on_one_port(L1Client client, const Pattern& pattern,
                                                uint32_t first_line, Cycle now) {
    Client& own = clients_[index_of(client)];
    if (rarely(pattern.cycles_each != 1) || rarely(own.shared_port != 0))
      return book_slowly_on_one_port(own, pattern, first_line, now);
    Cycle cycle = later_of(now, own.port_free_at[0]);
    uint32_t bank = banks_from(one_bank_, first_line);
    cycle = take_first_free(bank, cycle) + 1;
    for (uint32_t left = pattern.lines - 1; left != 0; --left)
      cycle = take_first_free(bank = std::rotl(bank, 1), cycle) + 1;
    return own.served_at = own.port_free_at[0] = cycle;
  }
  // No port gets more than one line.
  [[gnu::always_inline]] Cycle book_one_round(L1Client client, const Pattern& pattern,
                                              uint32_t first_line, Cycle now) {
    Client& own = clients_[index_of(client)];
    if (book_abreast(own, first_line, pattern.lines, pattern.banks, now)) return own.served_at;
    if (own.ports_in_step <= pattern.lines) {
      if (pattern.lines == 4) return book_round<4>(own, first_line, now);
      if (pattern.lines == 2) return book_round<2>(own, first_line, now);
      if (pattern.lines == 8) return book_round<8>(own, first_line, now);
    }
    own.next_port = 0;
    book_each(own, {first_line, pattern.lines, pattern.ports, 1}, now);
    return own.served_at;
  }

  // The cycle after the client's last line.
  Cycle served_at(L1Client client) const { return clients_[index_of(client)].served_at; }
  // The first cycle from `earliest` in which the client's ports have room for more requests.
  Cycle room_from(L1Client client, Cycle earliest) const {
    return room_after(served_at(client), earliest);
  }
  Cycle room_after(Cycle served_at, Cycle earliest) const {
    return std::max(served_at, earliest + queue_depth_) - queue_depth_;
  }

  void list_state(ControlState& state);
  // Moves the bookings, but not the times that are in that list.
  void postpone(Cycle cycles);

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

  struct alignas(128) Client {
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
  // Where shortcuts are taken, a set of banks repeats to fill 32 bits, so that it can be rotated.
  static uint32_t banks_from(uint32_t banks, uint32_t line) {
    return std::rotl(banks, static_cast<int>(line % 32));
  }
  // Takes the resources, and returns none. Or takes nothing, and returns those that are not free.
  uint64_t try_take(uint64_t resources, Cycle cycle) {
    const size_t slot = cycle % kHorizon;
    if (slot_cycles_[slot] != cycle) {
      slot_cycles_[slot] = cycle;
      taken_[slot] = resources;
      return 0;
    }
    if (rarely((taken_[slot] & resources) != 0)) return taken_[slot] & resources;
    taken_[slot] |= resources;
    return 0;
  }
  Cycle take_first_free(uint64_t resources, Cycle cycle) {
    while (try_take(resources, cycle) != 0) ++cycle;
    return cycle;
  }
  [[gnu::always_inline]] Cycle book_slowly_on_one_port(Client& own, const Pattern& pattern,
                                                       uint32_t first_line, Cycle now) {
    const Cycle gap = yields(own, now) ? 1 : 0;
    Cycle cycle = own.port_free_at[0];
    uint32_t bank = banks_from(one_bank_, first_line);
    for (uint32_t left = pattern.lines; left != 0; --left, bank = std::rotl(bank, 1)) {
      uint32_t taken = 0;
      do {
        cycle = take_first_free(bank | own.shared_port, std::max(now, cycle + gap)) + 1;
      } while (rarely(++taken != pattern.cycles_each));
    }
    return own.served_at = own.port_free_at[0] = cycle;
  }

  // The definition. The others are shortcuts to the same result.
  void book_each(Client& own, const Lines& lines, Cycle now);
  template <unsigned kPorts>
  Cycle book_round(Client& own, uint32_t first_line, Cycle now);

  // Takes a line on each of the first `count` ports, if they all get the same cycle.
  [[gnu::always_inline]] bool book_abreast(Client& own, uint32_t first_line, uint32_t count,
                                           uint32_t first_banks, Cycle now) {
    if ((count != own.ports_in_step && own.served_at > now) || yields(own, now)) return false;
    const uint32_t banks = banks_from(first_banks, first_line);
    Cycle cycle = later_of(now, own.port_free_at[0]);
    while (const uint64_t taken = try_take(banks | own.shared_port, cycle)) {
      if (static_cast<uint32_t>(taken) != banks) return false;
      ++cycle;
    }
    own.port_free_at[0] = cycle + 1;
    own.served_at = std::max(own.served_at, cycle + 1);
    own.ports_in_step = count;
    return true;
  }

  uint32_t banks_;
  Cycle queue_depth_;
  bool takes_shortcuts_;
  uint32_t one_bank_;  // The set that has only bank 0.
  std::array<Client, 6> clients_{};
  // What is taken in each of these cycles: a set of banks, and a bit for the port that two clients
  // share.
  std::array<Cycle, kHorizon> slot_cycles_{};
  std::array<uint64_t, kHorizon> taken_{};
};

}  // namespace tensim
