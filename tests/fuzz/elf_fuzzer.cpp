// Any bytes as an ELF are refused with an InputError, or can be searched, listed and placed.
#include "sim/engine/chip_loader.hpp"
#include "sim/job/images.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  using namespace tensim;
  static const ChipDescription chip = built_in_chip("blackhole").value();
  const auto elf = std::make_shared<job::ElfFile>(std::string(data, data + size), "input");
  elf->find_symbol("tensim_done");
  elf->section_contents(".debug_line");
  elf->statement_from("reader.cpp", 1);
  for (const job::Symbol& symbol : elf->symbols()) job::plain_name(job::demangle(symbol.name));
  for (const job::CodeSection& section : elf->code()) {
    const job::Bytes code = job::copy_of(section.bytes);
    for (size_t offset = 0; offset < code.size(); offset += 4 + code.size() / 16) {
      elf->symbol_at(section.address + offset);
      elf->source_lines(section.address + offset);
    }
  }
  const job::CoreImage image{static_cast<CoreId>(size % kCores), {"input"}, elf};
  job::RegionMap l1("L1", "of a tile", chip.l1_bytes);
  job::place_images({{image}}, chip, l1);
  job::place_local_data(image, chip.l1_bytes / 2, image.origin, l1);
  return 0;
} catch (const tensim::InputError&) {
  return 0;
}
