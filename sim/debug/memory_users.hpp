// What touches a tile's L1 in a cycle, apart from the cores' own instructions.
#pragma once

#include "sim/debug/core_history.hpp"

namespace tensim::debug {

class MemoryUsers final : public Backlog {
 public:
  struct User {
    MemoryUse use;
    std::optional<Instruction> instruction = {};  // A Tensix one. Empty for the NoC.
    bool is_landing_store = false;                // A core's, which has executed earlier.
  };

  using Backlog::Backlog;

  using Backlog::on;
  void on(const event::UnitAccess& access) override {
    note({{static_cast<uint32_t>(access.address), access.bytes, access.use != event::Use::write,
           access.use != event::Use::read},
          access.instruction});
  }
  void on(const event::CoreStore& store) override {
    note({{store.access.address, store.access.bytes, false, true}, {}, true});
  }
  void on(const event::NocStart& start) override {
    if (start.source != nullptr)
      note({{static_cast<uint32_t>(*start.source), start.request.length, true}});
  }
  void on(const event::NocArrival& arrival) override {
    const Packet& packet = arrival.packet;
    if (packet.kind == Packet::Kind::read)
      note({{static_cast<uint32_t>(packet.to.address), packet.length, true}});
  }

  bool is_recording = false;
  std::vector<User> users;

 private:
  void note(const User& user) {
    if (is_recording) users.push_back(user);
  }
};

}  // namespace tensim::debug
