// Follows one core's profiler zones as they close, by what llk/include/profiler.h makes it do.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "models/common/types.hpp"
#include "models/riscv/bus_access.hpp"

namespace tensim::profile {

// A zone reads the wall clock at each end. It then stores its name and the two readings in a record
// of its log, and the number of records at the log's head. So no ELF is needed to see one.
class ZoneWatch {
 public:
  // Running totals, of which a zone gets the difference between its ends. The list may grow.
  using Counters = std::vector<Cycle>;

  struct Zone {
    std::string name;
    uint64_t count = 0;
    Cycle cycles = 0;
    Counters counters = {};
  };

  void on_clock_read(const riscv::BusAccess& access, uint32_t value, Cycle now,
                     const Counters& counters);
  void on_store(uint32_t address, uint32_t value, std::span<const uint8_t> l1);
  bool has_readings() const { return !readings_.empty(); }
  // In the order in which they first closed. Those that are still open are forgotten.
  std::vector<Zone> take();

 private:
  struct Reading {
    uint32_t value;
    Cycle at;
    Counters counters;
  };
  struct Store {
    uint32_t address = 0;
    uint32_t value = 0;
  };

  const Reading* reading_of(uint32_t value) const;
  void close(std::string name, const Reading& start, const Reading& end);

  // The last one from each place in the code, by pc and caller.
  std::map<std::pair<uint32_t, uint32_t>, Reading> readings_;
  std::array<Store, 3> recent_;  // The oldest first.
  std::vector<Zone> zones_;
};

}  // namespace tensim::profile
