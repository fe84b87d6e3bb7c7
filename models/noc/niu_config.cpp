#include "models/noc/niu_config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"

namespace tensim {
namespace {

constexpr unsigned kFlags = 0;
constexpr unsigned kColumnOptOuts = 2;
constexpr unsigned kRowOptOuts = 4;
// Blackhole only; on Wormhole they stay zero.
constexpr unsigned kColumnsKeepingY = 20;
constexpr unsigned kRowsKeepingX = 21;
constexpr unsigned kDramTableLastWord = 27;
constexpr unsigned kInterruptEnables = 30;

constexpr unsigned kClockOffBit = 12;
constexpr unsigned kTranslateBit = 14;
constexpr unsigned kRequestFifoBit = 16;

// For each translated coordinate, the NoC 0 coordinate that it stands for.
struct Tables {
  std::vector<unsigned> columns;
  std::vector<unsigned> rows;
  unsigned first_alias;  // Below this, an entry is the NoC's own coordinate, on either NoC.
};

std::vector<unsigned> counting_then(unsigned count, std::initializer_list<unsigned> rest) {
  std::vector<unsigned> entries(count);
  std::iota(entries.begin(), entries.end(), 0);
  entries.insert(entries.end(), rest);
  return entries;
}

uint32_t lines_with_tensix(const Floorplan& floorplan, unsigned GridPoint::*axis, unsigned noc) {
  uint32_t mask = 0;
  for (unsigned index = 0; index < floorplan.places(); ++index) {
    const GridPoint place = floorplan.place_of(index);
    if (floorplan.kind_at(place) == TileKind::tensix)
      mask |= 1U << floorplan.mirrored_for(noc, place).*axis;
  }
  return mask;
}

// From 18 on come the lines that hold Tensix tiles, without gaps.
Tables wormhole_tables(const Floorplan& floorplan) {
  Tables tables{counting_then(16, {0, 5}), counting_then(16, {0, 6}), 16};
  const uint32_t columns = lines_with_tensix(floorplan, &GridPoint::x, 0);
  const uint32_t rows = lines_with_tensix(floorplan, &GridPoint::y, 0);
  for (unsigned line = 0; line < 16; ++line) {
    if (bit(columns, line)) tables.columns.push_back(line);
    if (bit(rows, line)) tables.rows.push_back(line);
  }
  return tables;
}

// Tensix tiles keep their places. Beyond them come DRAM, PCI Express, Ethernet and the CPUs.
Tables blackhole_tables() {
  return {counting_then(17, {9, 0, 2, 1, 16, 2, 15, 3, 14, 4, 13, 5, 12, 6, 11}),
          counting_then(12, {0, 1, 11, 2, 10, 3, 5, 7, 6, 9, 4, 8, 0, 1, 3, 9, 5, 7, 2}), 0};
}

// Firmware's tables are those of the real grid, and could not name every tile of a larger one.
bool has_real_size(const Floorplan& floorplan) {
  const unsigned columns = floorplan.generation() == Generation::wormhole ? 10 : 17;
  return floorplan.columns() == columns && floorplan.rows() == 12;
}

}  // namespace

NiuConfig::NiuConfig(const Floorplan& floorplan, GridPoint place, unsigned noc)
    : layout_(floorplan.generation() == Generation::wormhole ? Layout{6, 10, 14, 15, 4, 8}
                                                             : Layout{6, 12, 18, 32, 5, 6}),
      own_(floorplan.mirrored_for(noc, place)) {
  const auto all_of = [](unsigned lines) { return ~0U >> (32 - lines); };
  words_[kColumnOptOuts] =
      all_of(floorplan.columns()) & ~lines_with_tensix(floorplan, &GridPoint::x, noc);
  words_[kRowOptOuts] =
      all_of(floorplan.rows()) & ~lines_with_tensix(floorplan, &GridPoint::y, noc);
  const GridPoint logical =
      has_real_size(floorplan) ? set_up_translation(floorplan, place, noc) : own_;
  words_[layout_.logical_id] = logical.x | logical.y << 6;
}

// Returns this tile's translated coordinates.
GridPoint NiuConfig::set_up_translation(const Floorplan& floorplan, GridPoint place, unsigned noc) {
  const bool wormhole = floorplan.generation() == Generation::wormhole;
  Tables tables = wormhole ? wormhole_tables(floorplan) : blackhole_tables();
  // Blackhole's Ethernet tiles have the same name on both NoCs only from 20,25 on.
  const GridPoint least = !wormhole && floorplan.kind_at(place) == TileKind::ethernet
                              ? GridPoint{20, 25}
                              : GridPoint{tables.first_alias, tables.first_alias};
  const auto name_in = [](const std::vector<unsigned>& table, unsigned from, unsigned line) {
    const auto found = std::find(table.begin() + from, table.end(), line);
    return found == table.end() ? line : static_cast<unsigned>(found - table.begin());
  };
  const GridPoint logical{name_in(tables.columns, least.x, place.x),
                          name_in(tables.rows, least.y, place.y)};

  for (size_t i = tables.first_alias; i < tables.columns.size(); ++i)
    tables.columns[i] = floorplan.mirrored_for(noc, {tables.columns[i], 0}).x;
  for (size_t i = tables.first_alias; i < tables.rows.size(); ++i)
    tables.rows[i] = floorplan.mirrored_for(noc, {0, tables.rows[i]}).y;
  fill_table(layout_.x_table, tables.columns);
  fill_table(layout_.y_table, tables.rows);
  words_[kFlags] = 1U << kTranslateBit;
  words_[kRowsKeepingX] = wormhole ? 0 : 0b11;
  decode_translation();
  // In the rows whose X is not translated, a tile has no name but its own.
  return translate(logical) == own_ ? logical : GridPoint{own_.x, logical.y};
}

void NiuConfig::fill_table(unsigned table, const std::vector<unsigned>& entries) {
  for (size_t i = 0; i < entries.size(); ++i) {
    words_[table + i / layout_.entries_per_word] |=
        entries[i] << i % layout_.entries_per_word * layout_.entry_bits;
  }
}

unsigned NiuConfig::entry(unsigned table, unsigned index) const {
  return bits(words_[table + index / layout_.entries_per_word],
              index % layout_.entries_per_word * layout_.entry_bits, layout_.entry_bits);
}

uint32_t NiuConfig::read(uint32_t offset) const {
  if (offset / 4 >= layout_.end)
    throw_undefined(fmt::format("there is no NoC configuration register {}", offset / 4));
  return words_[offset / 4];
}

void NiuConfig::write(uint32_t offset, uint32_t value) {
  read(offset);
  const unsigned index = offset / 4;
  const bool blackhole = layout_.end > kInterruptEnables;
  if (index == kFlags && bit(value, kClockOffBit)) throw_not_modelled("stopping a tile's clock");
  if (index == kFlags && blackhole && bit(value, kRequestFifoBit))
    throw_not_modelled("the NoC request FIFO");
  if (index == kDramTableLastWord && bits(value, 10, 2) != 0)
    throw_not_modelled("the separate translation of DRAM columns");
  if (index == kInterruptEnables && bits(value, 0, 16) != 0) throw_not_modelled("NoC interrupts");
  words_[index] = value;
  decode_translation();
}

bool NiuConfig::translates() const { return bit(words_[kFlags], kTranslateBit); }

void NiuConfig::decode_translation() {
  rows_keeping_x_ = translates() ? words_[kRowsKeepingX] : ~0U;
  columns_keeping_y_ = translates() ? words_[kColumnsKeepingY] : ~0U;
  for (unsigned name = 0; name < kNames; ++name) {
    columns_[name] = entry(layout_.x_table, name);
    rows_[name] = entry(layout_.y_table, name);
  }
}

bool NiuConfig::refuses_multicast() const {
  return bit(words_[kColumnOptOuts], own_.x) || bit(words_[kRowOptOuts], own_.y);
}

}  // namespace tensim
