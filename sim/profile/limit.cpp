#include "sim/profile/limit.hpp"

#include <fmt/format.h>

namespace tensim::profile {
namespace {

constexpr double kDatumsPerTile = 32 * 32;

void keep_larger(Load& largest, Load load) {
  if (load.cycles > largest.cycles) largest = std::move(load);
}

}  // namespace

std::string phrase_for(std::string_view name) {
  if (name == "matrix" || name == "vector") return fmt::format("the {} unit", name);
  if (name == "packer" || name == "mover") return fmt::format("the {}", name);
  if (name == "config_unit") return "the configuration unit";
  if (name == "scalar_unit") return "the scalar unit";
  if (name == "dram") return "the bandwidth of a DRAM channel";
  if (!name.starts_with("noc")) return std::string(name);
  return fmt::format("the link {} NoC {}", name.ends_with("in") ? "from" : "to", name[3]);
}

void LimitFinder::add_tile(const TileStalls& tile, const TileWork& work) {
  for (const Part unit :
       {Part::unpacker0, Part::unpacker1, Part::matrix, Part::vector, Part::mover}) {
    keep_larger(unit_, {std::string(name_of(unit)), tile.tile, tile.parts[index_of(unit)].busy});
  }
  const unsigned packers = chip_.generation == Generation::wormhole ? 4 : 1;
  keep_larger(unit_, {"packer", tile.tile, work.packer_cycles / packers});
  for (unsigned noc = 0; noc < work.flits_in.size(); ++noc) {
    keep_larger(path_, {fmt::format("noc{}_in", noc), tile.tile, work.flits_in[noc]});
    keep_larger(path_, {fmt::format("noc{}_out", noc), tile.tile, work.flits_out[noc]});
  }
  most_packed_ = std::max(most_packed_, work.datums[index_of(Part::packer)]);
  most_unpacked_ = std::max({most_unpacked_, work.datums[index_of(Part::unpacker0)],
                             work.datums[index_of(Part::unpacker1)]});
}

void LimitFinder::add_dram_channel(uint64_t bytes) {
  const uint64_t bandwidth = uint64_t{chip_.dram.megabytes_per_second} * chip_.dram.controllers;
  keep_larger(path_, {"dram", std::nullopt, bytes * chip_.clock_mhz / bandwidth});
}

std::optional<Limit> LimitFinder::limit(Cycle run_cycles) const {
  const Load& load = path_.cycles > unit_.cycles ? path_ : unit_;
  if (load.cycles == 0 || run_cycles == 0) return std::nullopt;
  const uint64_t datums = most_packed_ != 0 ? most_packed_ : most_unpacked_;
  Limit limit{load.resource, load.cycles, static_cast<double>(datums) / kDatumsPerTile};
  const auto taken = static_cast<double>(run_cycles);
  const auto least = static_cast<double>(load.cycles);
  const std::string figures =
      limit.data_tiles >= 1
          ? fmt::format("{:.1f} cycles per tile {}, against the hardware's limit of {:.1f}",
                        taken / limit.data_tiles, most_packed_ != 0 ? "packed" : "unpacked",
                        least / limit.data_tiles)
          : fmt::format("{} cycles, against the hardware's limit of {}", run_cycles, load.cycles);
  limit.sentence = fmt::format("{} for this work ({:.0f}% of that speed), set by {}.", figures,
                               100 * least / taken, phrase_for(load.resource));
  return limit;
}

}  // namespace tensim::profile
