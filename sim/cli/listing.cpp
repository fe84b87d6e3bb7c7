#include "sim/cli/listing.hpp"

#include <fmt/format.h>

#include <cstring>
#include <map>

#include "models/riscv/disassembler.hpp"

namespace tensim::cli {

std::string listing_of(const job::ElfFile& elf, Generation chip) {
  std::multimap<uint32_t, std::string> labels;
  for (const job::Symbol& symbol : elf.symbols()) {
    if (symbol.labels_code) labels.emplace(symbol.address, job::demangle(symbol.name));
  }

  std::string text = fmt::format("entry {:#x}\n", elf.entry());
  for (const job::CodeSection& section : elf.code()) {
    text += fmt::format("\nsection {}\n", section.name);
    for (size_t offset = 0; offset < section.bytes.size(); offset += sizeof(uint32_t)) {
      const uint32_t pc = section.address + offset;
      const auto [first, last] = labels.equal_range(pc);
      if (first != last) text += "\n";
      for (auto label = first; label != last; ++label) text += label->second + ":\n";

      const auto rest = section.bytes.subspan(offset);
      uint32_t word = 0;
      if (rest.size() < sizeof word) {
        text += fmt::format("{:8x}:  {:8}  .byte {:#04x}\n", pc, "", fmt::join(rest, ", "));
      } else {
        std::memcpy(&word, rest.data(), sizeof word);
        text += fmt::format("{:8x}:  {:08x}  {}\n", pc, word, riscv::disassemble(word, pc, chip));
      }
    }
  }
  return text;
}

}  // namespace tensim::cli
