#include "sim/debug/printer.hpp"

#include <fmt/format.h>

#include "sim/debug/per_tile.hpp"
#include "sim/debug/tile_printer.hpp"
#include "sim/engine/progress.hpp"

namespace tensim::debug {

struct Printer::Parts {
  explicit Parts(Chip& chip) : chip(chip), tiles(chip) {}

  Chip& chip;
  PerTile<TilePrinter> tiles;
  std::map<std::shared_ptr<const job::ElfFile>, std::shared_ptr<const job::PrintSites>> sites;
  std::vector<PrintedLine> lines;
  Cycle origin = 0;
};

Printer::Printer(Simulator& simulator) : parts_(std::make_unique<Parts>(simulator.chip())) {}

Printer::~Printer() = default;

void Printer::start(Cycle shown_cycle) {
  parts_->origin = parts_->chip.now() - shown_cycle;
  parts_->sites.clear();
  for (auto& [index, tile] : parts_->tiles) tile.unload();
}

void Printer::load(GridPoint tile, CoreId core, const std::shared_ptr<const job::ElfFile>& elf) {
  std::shared_ptr<const job::PrintSites>& sites = parts_->sites[elf];
  if (!sites) sites = std::make_shared<job::PrintSites>(job::read_print_records(*elf));
  if (!sites->empty()) parts_->tiles.at(tile).load({parts_->chip, tile, core}, sites);
}

void Printer::flush(bool is_end) {
  std::vector<PrintedLine>& lines = parts_->lines;
  Cycle first_held = kNever;
  for (auto& [index, tile] : parts_->tiles)
    first_held = std::min(first_held, tile.collect(lines, is_end));
  if (lines.empty()) return;
  std::ranges::stable_sort(lines, {}, [](const PrintedLine& line) {
    return std::tuple(line.cycle, line.tile.y, line.tile.x, line.core);
  });
  const auto held = std::ranges::lower_bound(lines, first_held, {}, &PrintedLine::cycle);
  std::string text;
  for (const PrintedLine& line : std::span(lines.begin(), held)) {
    text += fmt::format("[{},{} {} cycle {}] {}\n", line.tile.x, line.tile.y, name_of(line.core),
                        line.cycle - parts_->origin, line.text);
  }
  lines.erase(lines.begin(), held);
  erase_progress();
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

void copy_memory(Simulator& from, Simulator& to, GridPoint place, uint64_t begin, uint64_t end) {
  constexpr uint64_t kPieceBytes = 16 << 10;
  const job::Bytes zeros(kPieceBytes);
  for (uint64_t address = begin; address < end; address += kPieceBytes) {
    job::Bytes piece(std::min(kPieceBytes, end - address));
    from.chip().node(place).read(address, piece);
    if (!std::equal(piece.begin(), piece.end(), zeros.begin())) to.write(place, address, piece);
  }
}

bool load_alike(const job::ElfFile& one, const job::ElfFile& other) {
  const auto are_alike = [](const job::Segment& first, const job::Segment& second) {
    return first.address == second.address && first.zeros_after == second.zeros_after &&
           std::ranges::equal(first.bytes, second.bytes);
  };
  return std::ranges::equal(one.segments(), other.segments(), are_alike);
}

}  // namespace tensim::debug
