// One TCP connection from this machine.
#pragma once

#include "sim/debug/gdb/session.hpp"

namespace tensim::debug {

class Loopback final : public gdb::Connection {
 public:
  // Listens on 127.0.0.1; port 0 is any free one. Throws InputError.
  explicit Loopback(uint16_t port);
  ~Loopback() override;
  Loopback(const Loopback&) = delete;
  Loopback& operator=(const Loopback&) = delete;

  uint16_t port() const { return port_; }
  // Waits for the connection, and takes no other. Throws InputError.
  void accept();
  std::optional<std::string> receive(bool wait) override;
  void send(std::string_view bytes) override;

 private:
  int socket_;  // First the one that listens.
  uint16_t port_;
};

}  // namespace tensim::debug
