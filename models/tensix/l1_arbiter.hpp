#pragma once

#include <algorithm>
#include <array>

#include "models/chip/chip_description.hpp"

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
  // The cycle after the client's last line.
  Cycle served_at(L1Client client) const { return clients_[index_of(client)].served_at; }
  // From when the client's ports have room for more requests.
  Cycle room_at(L1Client client) const {
    return std::max<Cycle>(served_at(client), queue_depth_) - queue_depth_;
  }

 private:
  static constexpr unsigned kMaxPorts = 8;
  static constexpr unsigned kHorizon = 64;

  struct Client {
    std::array<Cycle, kMaxPorts> port_free_at{};
    unsigned next_port = 0;
    Cycle booked_at = kNever;
    Cycle served_at = 0;
  };

  // What is taken in one cycle: a bit for each bank, and one for the port that two clients share.
  struct Slot {
    Cycle cycle = kNever;
    uint64_t taken = 0;
  };

  static unsigned index_of(L1Client client) { return static_cast<unsigned>(client); }
  const Client* rival_of(L1Client client) const;
  Cycle take_first_free(uint64_t resources, Cycle from);

  uint32_t banks_;
  uint32_t queue_depth_;
  bool has_shared_port_;
  std::array<Client, 6> clients_{};
  std::array<Slot, kHorizon> slots_{};
};

}  // namespace tensim
