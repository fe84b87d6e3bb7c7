// Plain sockets: Boost.Asio would take longer to compile than all the rest of this folder.
#include "sim/debug/loopback.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "sim/input/input_error.hpp"

namespace tensim::debug {
namespace {

constexpr int kEnabled = 1;

InputError socket_error(uint16_t port) {
  return InputError(
      fmt::format("--gdb: cannot listen on 127.0.0.1:{}: {}", port, std::strerror(errno)));
}

}  // namespace

Loopback::Loopback(uint16_t port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  auto* general = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (socket_ < 0) throw socket_error(port);
  setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &kEnabled, sizeof kEnabled);
  if (bind(socket_, general, size) != 0 || listen(socket_, 1) != 0 ||
      getsockname(socket_, general, &size) != 0) {
    const InputError error = socket_error(port);
    close(socket_);
    throw InputError(error);
  }
  port_ = ntohs(address.sin_port);
}

Loopback::~Loopback() { close(socket_); }

void Loopback::accept() {
  const int connected = TEMP_FAILURE_RETRY(accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC));
  if (connected < 0) throw socket_error(port_);
  close(std::exchange(socket_, connected));
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &kEnabled, sizeof kEnabled);
}

std::optional<std::string> Loopback::receive(bool wait) {
  std::string bytes(4096, '\0');
  const ssize_t count =
      TEMP_FAILURE_RETRY(recv(socket_, bytes.data(), bytes.size(), wait ? 0 : MSG_DONTWAIT));
  if (count < 0 && errno == EAGAIN) return "";
  if (count <= 0) return std::nullopt;
  bytes.resize(count);
  return bytes;
}

// The next receive() tells of a failure.
void Loopback::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (count < 0) return;
    bytes.remove_prefix(count);
  }
}

}  // namespace tensim::debug
