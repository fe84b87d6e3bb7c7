#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace tensim::bench {

struct Options {
  std::string chip = "blackhole";  // Or "wormhole", or the path of a chip description.
  std::map<std::string, uint32_t> settings = {};  // Timing parameters, such as "dram.latency".
  std::optional<uint64_t> jitter_seed = {};       // Vary delays within what the hardware allows.
  std::filesystem::path coverage = {};            // The file for functional coverage, if any.

  // For a Tile or a Chip.
  bool check = true;                        // Look for races.
  std::filesystem::path suppressions = {};  // A file of findings to leave out.
  // How often it can be reset once it has run: by default 16 times for a Tile, and once for a Chip.
  // SystemC takes no new module after elaboration, so each is a spare copy of the models.
  std::optional<unsigned> resets = {};
};

}  // namespace tensim::bench
