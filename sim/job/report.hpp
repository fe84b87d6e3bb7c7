// What a run found. docs/jobs.md describes its JSON form.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "models/tile/status.hpp"
#include "sim/engine/chip_settings.hpp"
#include "sim/engine/finding.hpp"
#include "sim/profile/stalls.hpp"

namespace tensim {

enum ExitStatus : int {
  kExitPassed = 0,
  kExitWrongResult = 1,
  kExitBadInput = 2,
  kExitUndefined = 3,
  kExitHang = 4,
  kExitNotModelled = 5,
};

// A place in the 32×32 tiles of a buffer. Row and column count within the 16×16 face.
struct FacePosition {
  size_t tile = 0;
  unsigned face = 0;
  unsigned row = 0;
  unsigned column = 0;
  bool operator==(const FacePosition&) const = default;
};

// How many values of a buffer are wrong, and the first of them in memory.
struct Mismatch {
  std::string buffer;
  size_t wrong_values = 0;
  size_t compared_values = 0;
  std::vector<size_t> index;  // Into the array; empty for padding.
  FacePosition position;
  std::string actual;  // Text, since JSON has no infinity or NaN.
  std::string expected;
  GridPoint place = {};
  std::optional<unsigned> dram_channel = {};
  size_t offset = 0;  // In bytes from the start of the buffer.
  // Its last write; and if that was a copy over the NoC, the write that produced the data.
  std::vector<Access> writers = {};
};

// Every pass of one core through the profiler zones of one name.
struct ZoneTotal {
  CoreId core = CoreId::brisc;
  std::string name;
  uint64_t count = 0;
  Cycle cycles = 0;
};

struct TileProfile {
  GridPoint tile;
  std::vector<UnitActivity> units;
  std::vector<ZoneTotal> zones = {};
  uint64_t dropped_zones = 0;  // Closed when their core's log was full.
};

// How runs with jitter compared with the one without.
struct JitterRuns {
  uint64_t first_seed = 0;
  uint64_t runs = 0;
  std::vector<uint64_t> differing_seeds = {};
  // Of the first of those. What is "expected" is the result without jitter.
  std::vector<Finding> findings = {};
  std::vector<Mismatch> changes = {};
};

struct Report {
  Cycle cycles = 0;
  std::vector<Finding> findings = {};
  std::vector<Mismatch> mismatches = {};
  std::vector<TileProfile> tiles = {};
  std::vector<SuppressionUse> suppressions = {};
  std::optional<JitterRuns> jitter_runs = {};
  std::optional<profile::Stalls> stalls = {};
  std::vector<ChipSetting> settings = {};
  std::map<std::string, std::string> outputs = {};  // The SHA-256 of each, by buffer.

  bool passed() const;
};

Finding finding_of(const Fault& fault);
int exit_status_of(const Fault& fault);
// A cause goes before its effects: what is not modelled, then a race or undefined behaviour, then a
// hang, then a wrong result. Warnings do not count.
int exit_status_of(const Report& report);

std::string report_json(const Report& report);
// Replaces the file in one step. Throws InputError.
void write_report(const Report& report, const std::filesystem::path& file);

}  // namespace tensim
