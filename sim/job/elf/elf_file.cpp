#include "sim/job/elf/elf_file.hpp"

#include <fmt/format.h>
#include <gelf.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <utility>

#include "sim/input/files.hpp"
#include "sim/input/input_error.hpp"

namespace tensim::job {
namespace {

constexpr unsigned kMaxMebibytes = 64;
constexpr size_t kMaxSegments = 1024;

// Problems complete a sentence that starts with the file's name.
template <typename Result>
Result* checked(Result* result) {
  if (result == nullptr) throw InputError(fmt::format("is damaged: {}", elf_errmsg(-1)));
  return result;
}

// Entries can share their bytes, so a small file could stand for any amount.
class Allowance {
 public:
  explicit Allowance(const char* what) : what_(what) {}

  void spend(size_t bytes) {
    spent_ += bytes;
    if (spent_ <= size_t{kMaxMebibytes} << 20) return;
    throw InputError(fmt::format("has more than the limit of {} MiB of {}", kMaxMebibytes, what_));
  }

 private:
  const char* what_;
  size_t spent_ = 0;
};

}  // namespace

std::string demangle(const std::string& name) {
  return name.starts_with("_Z") ? boost::core::demangle(name.c_str()) : name;
}

ElfFile::ElfFile(const std::filesystem::path& file)
    : ElfFile(read_file(file, kMaxMebibytes), display_path(file)) {}

ElfFile::ElfFile(std::string contents, const std::string& name)
    : contents_(std::move(contents)), elf_(nullptr, elf_end) {
  try {
    read_header();
    read_sections();
    read_segments();
  } catch (const InputError& problem) {
    throw InputError(name + " " + problem.what());
  }
}

std::span<const uint8_t> ElfFile::bytes_at(uint64_t offset, uint64_t size) const {
  if (size == 0) return {};
  if (offset + size > contents_.size()) {
    throw InputError(fmt::format("is truncated: it has {} bytes and needs at least {}",
                                 contents_.size(), offset + size));
  }
  return {reinterpret_cast<const uint8_t*>(contents_.data()) + offset, size};
}

void ElfFile::read_header() {
  if (!contents_.starts_with(ELFMAG)) throw InputError("is not an ELF file");
  bytes_at(0, sizeof(Elf32_Ehdr));
  if (contents_[EI_CLASS] != ELFCLASS32) throw InputError("is not RV32: it is not a 32-bit ELF");
  if (contents_[EI_DATA] != ELFDATA2LSB) throw InputError("is not RV32: it is not little-endian");

  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  elf_.reset(checked(elf_memory(contents_.data(), contents_.size())));
  const Elf32_Ehdr& header = *checked(elf32_getehdr(elf_.get()));
  if (header.e_machine != EM_RISCV) throw InputError("is not RV32: it is for another processor");
  if (header.e_type != ET_EXEC) throw InputError("is not a linked executable");
  if ((header.e_flags & EF_RISCV_RVC) != 0) {
    throw InputError("is built for compressed instructions, which Tensix cores do not have");
  }
  // libelf takes a table that is cut off for an empty one.
  bytes_at(header.e_phoff, header.e_phnum * sizeof(Elf32_Phdr));
  bytes_at(header.e_shoff, header.e_shnum * sizeof(Elf32_Shdr));
  if (header.e_shoff % alignof(Elf32_Shdr) != 0)  // libelf points into the file as it is.
    throw InputError("is damaged: its section headers are misaligned");
  entry_ = header.e_entry;
}

void ElfFile::read_sections() {
  Allowance code("code");
  bool has_symbols = false;
  size_t names = 0;
  elf_getshdrstrndx(elf_.get(), &names);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_.get(), section)) != nullptr;) {
    const Elf32_Shdr& header = *checked(elf32_getshdr(section));
    if ((header.sh_flags & SHF_ALLOC) != 0 && header.sh_size != 0) {
      first_section_offset_ = std::min(first_section_offset_, header.sh_offset);
    }
    if (header.sh_type == SHT_NOBITS) continue;
    const auto bytes = bytes_at(header.sh_offset, header.sh_size);
    if (header.sh_type == SHT_SYMTAB) {
      if (std::exchange(has_symbols, true))
        throw InputError("is damaged: it has two symbol tables");
      read_symbols(elf_ndxscn(section), header.sh_link);
    }
    if ((header.sh_flags & SHF_EXECINSTR) != 0 && !bytes.empty()) {
      code_.push_back(
          {checked(elf_strptr(elf_.get(), names, header.sh_name)), header.sh_addr, bytes});
      code.spend(code_.back().name.size() + bytes.size());
    }
  }
}

void ElfFile::read_symbols(size_t section_index, size_t names_index) {
  Elf_Data* table = checked(elf_getdata(elf_getscn(elf_.get(), section_index), nullptr));
  Allowance names("symbol names");
  GElf_Sym entry;
  for (int i = 0; gelf_getsym(table, i, &entry) != nullptr; ++i) {
    const std::string name = checked(elf_strptr(elf_.get(), names_index, entry.st_name));
    names.spend(name.size());
    const unsigned type = GELF_ST_TYPE(entry.st_info);
    // The assembler marks code and data with names that start with a dollar.
    if (entry.st_shndx == SHN_UNDEF || type == STT_FILE || name.empty() || name[0] == '$') continue;
    symbols_.push_back({name, static_cast<uint32_t>(entry.st_value),
                        static_cast<uint32_t>(entry.st_size),
                        GELF_ST_BIND(entry.st_info) != STB_LOCAL,
                        entry.st_shndx != SHN_ABS && !name.starts_with(".L")});
  }
}

void ElfFile::read_segments() {
  GElf_Phdr header;
  for (int i = 0; gelf_getphdr(elf_.get(), i, &header) != nullptr; ++i) {
    if (header.p_type != PT_LOAD) continue;
    if (header.p_filesz > header.p_memsz) throw InputError("is damaged: a segment's sizes clash");
    Segment segment{static_cast<uint32_t>(header.p_paddr),
                    bytes_at(header.p_offset, header.p_filesz)};
    // Where the load address is not the run address, start-up code copies and clears.
    if (header.p_paddr == header.p_vaddr) segment.zeros_after = header.p_memsz - header.p_filesz;
    // Linkers put the file's own headers in the first segment, which is not the program's memory.
    if (header.p_offset == 0 && !code_.empty()) {
      const size_t headers = std::min<size_t>(first_section_offset_, segment.bytes.size());
      segment.address += headers;
      segment.bytes = segment.bytes.subspan(headers);
    }
    if (!segment.bytes.empty() || segment.zeros_after != 0) segments_.push_back(segment);
  }
  if (segments_.size() > kMaxSegments) {
    throw InputError(fmt::format("has more than the limit of {} segments", kMaxSegments));
  }
  if (segments_.empty()) throw InputError("has nothing to load");
}

std::string_view ElfFile::section_contents(std::string_view name) const {
  size_t names = 0;
  elf_getshdrstrndx(elf_.get(), &names);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_.get(), section)) != nullptr;) {
    const Elf32_Shdr& header = *elf32_getshdr(section);
    const char* own_name = elf_strptr(elf_.get(), names, header.sh_name);
    if (own_name != nullptr && own_name == name && header.sh_type != SHT_NOBITS)
      return contents().substr(std::min<size_t>(header.sh_offset, contents_.size()),
                               header.sh_size);
  }
  return {};
}

uint32_t ElfFile::first_segment_address() const {
  GElf_Phdr header;
  for (int i = 0; gelf_getphdr(elf_.get(), i, &header) != nullptr; ++i) {
    if (header.p_type == PT_LOAD) return header.p_vaddr;
  }
  return 0;
}

std::optional<Symbol> ElfFile::find_symbol(const std::string& name) const {
  std::optional<Symbol> found;
  for (const Symbol& symbol : symbols_) {
    if (symbol.name != name && demangle(symbol.name) != name) continue;
    if (!found || symbol.global) found = symbol;
  }
  return found;
}

}  // namespace tensim::job
