// The part of ElfFile that reads DWARF.
#include <dwarf.h>
#include <elfutils/libdw.h>

#include <cstdlib>

#include "sim/job/elf/elf_file.hpp"

namespace tensim::job {
namespace {

using Scopes = std::unique_ptr<Dwarf_Die, decltype(&std::free)>;

Dwarf_Word number_attribute(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&die, name, &attribute), &number);
  return number;
}

// dwarf_addrdie takes a function that the linker discarded for the end of its table.
bool find_unit(Dwarf* dwarf, uint32_t pc, Dwarf_Die& unit) {
  Dwarf_CU* position = nullptr;
  while (dwarf_get_units(dwarf, position, &position, nullptr, nullptr, &unit, nullptr) == 0) {
    if (dwarf_haspc(&unit, pc) > 0) return true;
  }
  return false;
}

void add_line(std::vector<SourceLine>& lines, Dwarf_Die& unit, const char* file, Dwarf_Word line) {
  if (file == nullptr || line == 0) return;
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  lines.push_back({std::filesystem::path(folder == nullptr ? "" : folder) / file,
                   static_cast<unsigned>(line),
                   {}});
}

void add_inlined_calls(std::vector<SourceLine>& lines, Dwarf_Die& unit, uint32_t pc) {
  Dwarf_Files* files = nullptr;
  Dwarf_Die* found = nullptr;
  if (dwarf_getsrcfiles(&unit, &files, nullptr) != 0 || dwarf_getscopes(&unit, pc, &found) <= 0) {
    return;
  }
  // Those scopes lead on through an inlined function's definition. Its callers are the parents.
  const Scopes innermost(found, std::free);
  const int count = dwarf_getscopes_die(innermost.get(), &found);
  if (count <= 0) return;
  const Scopes parents(found, std::free);
  for (Dwarf_Die& scope : std::span(parents.get(), count)) {
    const int tag = dwarf_tag(&scope);
    if (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_subprogram) continue;
    if (const char* name = dwarf_diename(&scope); name != nullptr && !lines.empty())
      lines.back().function = plain_name(name);
    if (tag == DW_TAG_subprogram) break;
    const Dwarf_Word file = number_attribute(scope, DW_AT_call_file);
    add_line(lines, unit, dwarf_filesrc(files, file, nullptr, nullptr),
             number_attribute(scope, DW_AT_call_line));
  }
}

}  // namespace

std::string plain_name(const std::string& function) {
  if (function.starts_with("operator()")) return "lambda";
  if (function.starts_with("operator")) return function.substr(0, function.find('<', 10));
  const std::string scoped =
      function.substr(0, function.find_first_of("<(", function.starts_with('(') ? 1 : 0));
  return scoped.substr(scoped.find_last_of(": ") + 1);
}

const Symbol* ElfFile::symbol_at(uint32_t address) const {
  for (const Symbol& symbol : symbols_) {
    if (address - symbol.address < symbol.size) return &symbol;
  }
  return nullptr;
}

std::vector<SourceLine> ElfFile::source_lines(uint32_t pc) const {
  const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(
      dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr), dwarf_end);
  std::vector<SourceLine> lines;
  Dwarf_Die unit;
  if (!dwarf || !find_unit(dwarf.get(), pc, unit)) return lines;
  Dwarf_Line* row = dwarf_getsrc_die(&unit, pc);
  int line = 0;
  if (row == nullptr || dwarf_lineno(row, &line) != 0) return lines;
  add_line(lines, unit, dwarf_linesrc(row, nullptr, nullptr), line);
  add_inlined_calls(lines, unit, pc);
  return lines;
}

}  // namespace tensim::job
