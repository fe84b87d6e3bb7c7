// What the runtime throws. A wrong argument is a std::invalid_argument.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>

namespace tensim::runtime {

// DRAM or L1 cannot hold a tensor or a program's circular buffers. Nothing was enqueued.
class OutOfMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Queued work went wrong. The message starts with the name of the operation.
class DeviceError : public std::runtime_error {
 public:
  // After a race the device carries on. After the others it can only be closed.
  enum class Kind { hang, undefined, not_modelled, race, host };

  DeviceError(Kind kind, const std::string& message) : std::runtime_error(message), kind(kind) {}

  Kind kind;
};

template <typename... Values>
void require(bool holds, fmt::format_string<const Values&...> problem, const Values&... values) {
  if (!holds) throw std::invalid_argument(fmt::format(problem, values...));
}

}  // namespace tensim::runtime
