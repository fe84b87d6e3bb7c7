// What the race checker found on a device that was opened with `check`.
#pragma once

#include "runtime/device/device.hpp"

namespace tensim::runtime {

struct DeviceFinding {
  std::string operation;
  std::string kind;
  bool is_error = false;  // Or else a warning. The next blocking call after an error throws.
  std::string message;
  std::string text;  // With both accesses, their source lines and the fix.
};

// Waits for every queue, but does not throw for a race.
std::vector<DeviceFinding> get_findings(const Device& device);

}  // namespace tensim::runtime
