// Well-formed instructions over any configuration end in a diagnosis.
#include "tests/fuzz/program_writer.hpp"

// The first byte chooses the chip, and where the checker is on.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tensim;
  if (size == 0) return 0;
  const ChipDescription& chip = fuzz::chip_for(data[0]);
  fuzz::execute(chip, fuzz::programs_from({data + 1, size - 1}, chip.generation),
                (data[0] & 2) != 0);
  return 0;
}
