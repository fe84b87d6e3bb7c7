// What `tensim compare` takes from a report's file. Each figure is a mean over Tensix tiles.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace tensim::cli {

// By part, and by reason or "busy".
using CyclesByReason = std::map<std::pair<std::string, std::string>, double>;

struct SavedZone {
  std::string core;
  std::string name;
  double count = 0;
  double cycles = 0;
  CyclesByReason reasons = {};
};

struct SavedReport {
  bool passed = false;
  double cycles = 0;
  size_t tiles = 0;
  bool dropped_zones = false;
  std::vector<SavedZone> zones;
  CyclesByReason utilisation;  // Of `busy_cycles`, which every report has.
  bool has_stalls = false;
  CyclesByReason reasons;
  std::vector<std::string> notes;  // Its settings, bottleneck and limit.
};

// Throws InputError.
SavedReport read_saved_report(const std::filesystem::path& file);

}  // namespace tensim::cli
