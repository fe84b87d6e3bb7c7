// The part of ElfFile that reads DWARF.
#include <dwarf.h>
#include <elfutils/libdw.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "sim/job/elf/elf_file.hpp"

namespace tensim::job {

// One stretch of a function's code.
struct CodeRange {
  Dwarf_Addr begin;
  Dwarf_Addr end;
  Dwarf_Die function;
};

namespace {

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

// Entries lie in the order of this walk. Unlike dwarf_getfuncs it never goes back, since damaged
// links can lead to one entry by exponentially many paths.
std::vector<Dwarf_Die> entries_in(Dwarf_Die& unit, int tag) {
  std::vector<Dwarf_Die> found;
  std::vector<Dwarf_Die> pending(1);
  if (dwarf_child(&unit, pending.data()) != 0) return found;
  for (Dwarf_Off reached = 0; !pending.empty();) {
    Dwarf_Die entry = pending.back();
    pending.pop_back();
    if (dwarf_dieoffset(&entry) <= reached) continue;
    reached = dwarf_dieoffset(&entry);
    if (dwarf_tag(&entry) == tag) found.push_back(entry);
    Dwarf_Die next;
    if (dwarf_siblingof(&entry, &next) == 0) pending.push_back(next);
    if (dwarf_child(&entry, &next) == 0) pending.push_back(next);
  }
  return found;
}

std::vector<CodeRange> ranges_in(Dwarf_Die& unit) {
  std::vector<CodeRange> ranges;
  for (Dwarf_Die& function : entries_in(unit, DW_TAG_subprogram)) {
    CodeRange range{0, 0, function};
    Dwarf_Addr base = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(&function, at, &base, &range.begin, &range.end)) > 0;)
      ranges.push_back(range);
  }
  return ranges;
}

// Innermost first. dwarf_getscopes_die searches the whole unit, which is too slow for a profile.
std::vector<Dwarf_Die> scopes_at(const std::vector<CodeRange>& ranges, uint32_t pc) {
  const auto range = std::ranges::find_if(
      ranges, [pc](const CodeRange& code) { return pc >= code.begin && pc < code.end; });
  if (range == ranges.end()) return {};
  std::vector<Dwarf_Die> scopes = {range->function};
  Dwarf_Die child;
  for (int status = dwarf_child(&scopes.back(), &child); status == 0;) {
    if (dwarf_haspc(&child, pc) > 0) {
      scopes.push_back(child);
      status = dwarf_child(&scopes.back(), &child);
    } else {
      status = dwarf_siblingof(&child, &child);
    }
  }
  std::ranges::reverse(scopes);
  return scopes;
}

void add_inlined_calls(std::vector<SourceLine>& lines, Dwarf_Die& unit,
                       std::vector<Dwarf_Die> scopes) {
  Dwarf_Files* files = nullptr;
  if (dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return;
  for (Dwarf_Die& scope : scopes) {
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

struct Start {
  const char* file;
  std::pair<int, int> place;  // Line and column.
  Dwarf_Addr address;
};

std::vector<Start> marked_starts_in(Dwarf_Die& unit) {
  std::vector<Start> starts;
  Dwarf_Lines* rows = nullptr;
  size_t count = 0;
  if (dwarf_getsrclines(&unit, &rows, &count) != 0) return starts;
  for (size_t index = 0; index < count; ++index) {
    Dwarf_Line* row = dwarf_onesrcline(rows, index);
    Start start{dwarf_linesrc(row, nullptr, nullptr), {}, 0};
    bool begins = false;
    bool ends_code = false;
    dwarf_lineno(row, &start.place.first);
    dwarf_linecol(row, &start.place.second);
    dwarf_lineaddr(row, &start.address);
    dwarf_linebeginstatement(row, &begins);
    dwarf_lineendsequence(row, &ends_code);
    if (begins && !ends_code) starts.push_back(start);
  }
  return starts;
}

// GCC marks no statement of a template, so there an inlined call stands for its line. Only one copy
// in an unrolled loop is the call's entry, but each has a mark at the callee's declaration.
std::vector<Start> starts_in(Dwarf_Die& unit) {
  std::vector<Start> starts = marked_starts_in(unit);
  Dwarf_Files* files = nullptr;
  if (dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return starts;
  std::map<std::pair<int, int>, std::vector<Dwarf_Addr>> marks;
  for (const Start& start : starts) marks[start.place].push_back(start.address);
  for (Dwarf_Die& call : entries_in(unit, DW_TAG_inlined_subroutine)) {
    Start start{
        dwarf_filesrc(files, number_attribute(call, DW_AT_call_file), nullptr, nullptr),
        {number_attribute(call, DW_AT_call_line), number_attribute(call, DW_AT_call_column)},
        0};
    if (dwarf_entrypc(&call, &start.address) == 0) starts.push_back(start);
    std::pair<int, int> declared;
    dwarf_decl_line(&call, &declared.first);
    dwarf_decl_column(&call, &declared.second);
    for (const Dwarf_Addr address : marks[declared]) {
      if (dwarf_haspc(&call, address) > 0) starts.push_back({start.file, start.place, address});
    }
  }
  return starts;
}

bool is_named(const char* path, const std::filesystem::path& name) {
  if (path == nullptr || !std::string_view(path).ends_with(name.filename().native())) return false;
  const std::filesystem::path whole = ("/" / std::filesystem::path(path)).lexically_normal();
  return whole.native().ends_with(("/" / name).lexically_normal().native());
}

}  // namespace

struct ElfFile::DebugInfo {
  std::mutex mutex;  // libdw fills its caches as it is asked, and threads may share an ELF.
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf{nullptr, dwarf_end};
  std::map<Dwarf_Off, std::vector<CodeRange>> ranges;  // By unit.
};

std::shared_ptr<ElfFile::DebugInfo> ElfFile::unopened_debug_info() {
  return std::make_shared<DebugInfo>();
}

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
  const std::scoped_lock lock(debug_->mutex);
  auto& dwarf = debug_->dwarf;
  if (!dwarf) dwarf.reset(dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr));
  std::vector<SourceLine> lines;
  Dwarf_Die unit;
  if (!dwarf || !find_unit(dwarf.get(), pc, unit)) return lines;
  Dwarf_Line* row = dwarf_getsrc_die(&unit, pc);
  int line = 0;
  if (row == nullptr || dwarf_lineno(row, &line) != 0) return lines;
  add_line(lines, unit, dwarf_linesrc(row, nullptr, nullptr), line);
  const auto [known, is_new] = debug_->ranges.try_emplace(dwarf_dieoffset(&unit));
  if (is_new) known->second = ranges_in(unit);
  add_inlined_calls(lines, unit, scopes_at(known->second, pc));
  return lines;
}

// A line may hold several statements, such as those of a `for`, of which the leftmost counts.
Statement ElfFile::statement_from(const std::filesystem::path& file, unsigned line) const {
  const std::scoped_lock lock(debug_->mutex);
  auto& dwarf = debug_->dwarf;
  if (!dwarf) dwarf.reset(dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr));
  const auto is_code = [this](Dwarf_Addr address) {
    // What the linker has discarded lies from address 0 on.
    return std::ranges::any_of(code_, [address](const CodeSection& section) {
      return address != 0 && address - section.address < section.bytes.size();
    });
  };
  std::map<std::pair<int, int>, std::set<uint32_t>> starts;  // By line and column.
  Dwarf_Die unit;
  for (Dwarf_CU* position = nullptr;
       dwarf &&
       dwarf_get_units(dwarf.get(), position, &position, nullptr, nullptr, &unit, nullptr) == 0;) {
    for (const Start& start : starts_in(unit)) {
      if (std::cmp_greater_equal(start.place.first, line) && is_code(start.address) &&
          is_named(start.file, file))
        starts[start.place].insert(start.address);
    }
  }
  if (starts.empty()) return {};
  const auto& [place, addresses] = *starts.begin();
  return {static_cast<unsigned>(place.first), {addresses.begin(), addresses.end()}};
}

}  // namespace tensim::job
