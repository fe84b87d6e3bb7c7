// The part of state_text.hpp that shows data.
#include <fmt/format.h>

#include "models/tensix/coprocessor.hpp"
#include "sim/debug/state_text.hpp"
#include "sim/input/input_error.hpp"

namespace tensim::debug {
namespace {

// Equal rows that follow each other share a line.
std::string rows_text(const Table& table, size_t base, size_t count, const Selection& selection) {
  if (selection.rows.first >= count)
    throw InputError(fmt::format("the rows are numbered 0 to {}", count - 1));
  const size_t end = std::min<uint64_t>(selection.rows.last, count - 1) + 1;
  const auto bits_of = [&](size_t row) {
    return std::span(table.bits).subspan((base + row) * table.columns, table.columns);
  };
  std::vector<std::pair<std::string, std::vector<std::string>>> lines;
  size_t label_width = 0;
  size_t width = 0;
  for (size_t first = selection.rows.first, next = first; first < end; first = next) {
    while (next < end && std::ranges::equal(bits_of(next), bits_of(first))) ++next;
    auto& [label, cells] = lines.emplace_back();
    label = next == first + 1 ? fmt::format("{}", first) : fmt::format("{}..{}", first, next - 1);
    label_width = std::max(label_width, label.size());
    for (size_t column = 0; column < table.columns; ++column) {
      cells.push_back(table.text_at(base + first, column, selection.in_hex));
      width = std::max(width, cells.back().size());
    }
  }
  std::string text;
  for (const auto& [label, cells] : lines) {
    text += fmt::format("  {:>{}}:", label, label_width);
    for (const std::string& cell : cells) text += fmt::format(" {:>{}}", cell, width);
    text += '\n';
  }
  return text;
}

}  // namespace

std::string table_text(const Table& table, const Selection& selection) {
  if (!selection.tile) return rows_text(table, 0, table.rows(), selection);
  const size_t tiles = table.columns == kColumns ? table.rows() / kRowsPerTile : 0;
  if (tiles == 0) throw InputError("this is not made of 32x32 tiles");
  if (*selection.tile >= tiles)
    throw InputError(fmt::format("the tiles are numbered 0 to {}", tiles - 1));
  return rows_text(table.as_tiles(), *selection.tile * job::kTileSide, job::kTileSide, selection);
}

std::string dest_text(const Coprocessor& tensix, const Selection& selection) {
  const Table table = read_dest(tensix, selection.format);
  return fmt::format("DEST as {}\n{}", table.format->name, table_text(table, selection));
}

std::string src_text(const Coprocessor& tensix, unsigned src, const Selection& selection) {
  if (selection.bank > 1U) throw InputError("the banks are 0 and 1");
  const SrcRegisters& registers = src == 0 ? tensix.srca : tensix.srcb;
  std::string text;
  for (const unsigned bank : {0, 1}) {
    if (selection.bank.value_or(bank) != bank) continue;
    const Table table = read_src(tensix, src, bank, selection.format);
    text += fmt::format("Src{} bank {} as {}, owned by the {}{}{}\n{}", "AB"[src], bank,
                        table.format->name,
                        registers.owner_of(bank) == SrcSide::matrix ? "matrix unit" : "unpacker",
                        registers.bank_of(SrcSide::matrix) == bank ? "; read next" : "",
                        registers.bank_of(SrcSide::unpacker) == bank ? "; filled next" : "",
                        table_text(table, selection));
  }
  return text;
}

std::string lregs_text(const Coprocessor& tensix, const Selection& selection) {
  const Table table = read_lregs(tensix, selection.format);
  return fmt::format("LRegs as {}, enabled lanes {:#010x}\n{}", table.format->name,
                     tensix.sfpu.enabled_lanes(), table_text(table, selection));
}

}  // namespace tensim::debug
