// The places at which a kernel prints, on their way from its assembly to the simulator.
#pragma once

#include <unordered_map>

#include "llk/include/tensim_print.h"
#include "sim/job/elf/elf_file.hpp"

namespace tensim::job {

// It turns a kernel's prints on. Its value is the version of the records' format.
inline constexpr const char* kPrintDefine = "TENSIM_PRINTS=1";

struct PrintOperand {
  enum class Kind : uint8_t { value, memory, literal };

  Kind kind = Kind::value;
  // Their sum is the value, or its address.
  unsigned base_register = 0;
  uint32_t offset = 0;
  std::string literal = {};
};

// It lies between two instructions and takes up no room.
struct PrintSite {
  print::Item item;
  unsigned bytes = 0;
  std::vector<PrintOperand> operands = {};
  // The addresses of the jumps to the next instruction whose label comes after the site.
  std::vector<uint32_t> bypasses = {};
};

// By the address of the next instruction, in program order.
using PrintSites = std::unordered_map<uint32_t, std::vector<PrintSite>>;

// Whether a kernel made from these files may print.
bool is_print_header(const std::filesystem::path& file);
// Replaces the compiler's comments for prints with records, in a section that is not loaded.
std::string with_print_records(const std::string& assembly);
// Throws InputError if they are damaged.
PrintSites read_print_records(const ElfFile& elf);

}  // namespace tensim::job
