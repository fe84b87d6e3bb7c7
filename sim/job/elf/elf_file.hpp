// An RV32 executable: what to load, its symbols and its source lines.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct Elf;

namespace tensim::job {

struct Segment {
  uint32_t address = 0;
  std::span<const uint8_t> bytes;
  uint32_t zeros_after = 0;
};

struct CodeSection {
  std::string name;
  uint32_t address = 0;
  std::span<const uint8_t> bytes;
};

struct Symbol {
  std::string name;
  uint32_t address = 0;
  uint32_t size = 0;
  bool global = false;
  bool labels_code = false;
};

struct SourceLine {
  std::filesystem::path file;
  unsigned line = 0;
  std::string function;  // That the line is in.
};

// The places at which the code of one line begins.
struct Statement {
  unsigned line = 0;
  std::vector<uint32_t> addresses;
};

class ElfFile {
 public:
  // Throws InputError, which calls the file `name`.
  ElfFile(std::string contents, const std::string& name);
  explicit ElfFile(const std::filesystem::path& file);
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;

  std::string_view contents() const { return contents_; }
  // Empty if there is no such section.
  std::string_view section_contents(std::string_view name) const;
  // Where the first loadable segment runs.
  uint32_t first_segment_address() const;
  uint32_t entry() const { return entry_; }
  const std::vector<Segment>& segments() const { return segments_; }
  const std::vector<CodeSection>& code() const { return code_; }
  const std::vector<Symbol>& symbols() const { return symbols_; }
  // By its name in the file or, for C++, in the source. A global symbol wins over a local one.
  std::optional<Symbol> find_symbol(const std::string& name) const;
  // The function or variable that holds this address, or null.
  const Symbol* symbol_at(uint32_t address) const;

  // The line of this instruction, then each call that it was inlined through. Empty without DWARF.
  std::vector<SourceLine> source_lines(uint32_t pc) const;
  // The first line with code from this one on, in a file whose path ends like `file`.
  Statement statement_from(const std::filesystem::path& file, unsigned line) const;

 private:
  struct DebugInfo;

  static std::shared_ptr<DebugInfo> unopened_debug_info();
  void read_header();
  void read_sections();
  void read_symbols(size_t section_index, size_t names_index);
  void read_segments();
  std::span<const uint8_t> bytes_at(uint64_t offset, uint64_t size) const;

  std::string contents_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
  std::shared_ptr<DebugInfo> debug_ = unopened_debug_info();
  uint32_t entry_ = 0;
  uint32_t first_section_offset_ = ~0U;  // Of those that take up memory.
  std::vector<Segment> segments_;
  std::vector<CodeSection> code_;
  std::vector<Symbol> symbols_;
};

// A C++ symbol as its source spells it.
std::string demangle(const std::string& name);
// A function's name without its scope, template arguments or parameters.
std::string plain_name(const std::string& function);

}  // namespace tensim::job
