// Reads the profiler zones that a kernel logged in `tensim_zones`.
#pragma once

#include "sim/engine/simulator.hpp"
#include "sim/job/images.hpp"
#include "sim/job/report.hpp"

namespace tensim::job {

struct LoggedZone {
  std::string name;
  uint32_t start;  // The wall clock's low word.
  uint32_t end;
};

struct LoggedZones {
  std::vector<LoggedZone> zones;  // In the order in which they ended.
  uint32_t dropped = 0;
};

// Empty for an ELF without that symbol. The kernel may have overwritten the log with junk.
LoggedZones read_zones(const ElfFile& elf, uint32_t l1_bytes, Simulator& simulator, GridPoint tile);

void add_zones(const CoreImage& image, uint32_t l1_bytes, Simulator& simulator,
               TileProfile& profile);

}  // namespace tensim::job
