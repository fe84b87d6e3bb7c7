#pragma once

#include <string>

#include "models/isa/generation.hpp"
#include "sim/job/elf/elf_file.hpp"

namespace tensim::cli {

// What `tensim disasm` prints: each executable section, with its symbols.
std::string listing_of(const job::ElfFile& elf, Generation chip);

}  // namespace tensim::cli
