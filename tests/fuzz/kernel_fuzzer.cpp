// Any bytes as a kernel can be disassembled, and end in a diagnosis when they are run.
#include "models/common/bits.hpp"
#include "models/riscv/disassembler.hpp"
#include "tests/fuzz/execution.hpp"

// The first byte chooses the chip, where the checker is on, and the core.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tensim;
  if (size < 8) return 0;
  const ChipDescription& chip = fuzz::chip_for(data[0]);
  fuzz::Code code;
  for (size_t offset = 4; offset + 4 <= size; offset += 4) {
    const auto word = load_as<uint32_t>(data + offset);
    if (riscv::disassemble(word, offset, chip.generation).empty()) abort();
    code[data[0] / 4 % kCores].push_back(word);
  }
  fuzz::execute(chip, code, bit(data[0], 1));
  return 0;
}
