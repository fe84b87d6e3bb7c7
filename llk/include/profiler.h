// ZONE_SCOPED("name") times the rest of its scope, and `tensim run` prints the cycles.
//
// A zone times the core, which runs ahead of its Tensix thread. End it with PROFILER_SYNC() to
// include the work that it started.
#pragma once

#include <cstdint>

#include "ckernel_riscv.h"
#include "tensim_kernel.h"

namespace tensim {

class ScopedZone {
 public:
  explicit ScopedZone(const char* name) : name_(name), start_(now()) {}
  ScopedZone(const ScopedZone&) = delete;
  ScopedZone& operator=(const ScopedZone&) = delete;

  ~ScopedZone() {
    const std::uint32_t end = now();
    if (closed_ < kZoneCapacity) {
      volatile ZoneRecord& record = tensim_zones.records[closed_];
      record.name = name_;
      record.start = start_;
      record.end = end;
    }
    tensim_zones.closed = ++closed_;
  }

 private:
  static std::uint32_t now() { return ckernel::reg_read(map::kWallClockLow); }

  // A copy in local RAM, which is faster to read than L1.
  static inline std::uint32_t closed_;
  const char* name_;
  std::uint32_t start_;
};

}  // namespace tensim

#define TENSIM_ZONE_VARIABLE(line) zone_##line
#define TENSIM_ZONE_AT(line, name) const tensim::ScopedZone TENSIM_ZONE_VARIABLE(line)(name)
// The empty string admits only literals, which lie in L1, where the host reads them.
#define ZONE_SCOPED(name) TENSIM_ZONE_AT(__LINE__, "" name);
#define PROFILER_SYNC() ckernel::tensix_sync()
