// Any bytes as a chip description are refused with an InputError, or give a chip that runs.
#include "sim/engine/chip_loader.hpp"
#include "sim/input/input_error.hpp"
#include "tests/fuzz/input_file.hpp"
#include "tests/fuzz/program_writer.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  using namespace tensim;
  const ChipDescription chip = load_chip(fuzz::file_with(data, size));
  const std::span<const uint8_t> ending(data + size - std::min<size_t>(size, 64), data + size);
  fuzz::execute(chip, fuzz::programs_from(ending, chip.generation), size % 2 == 0);
  return 0;
} catch (const tensim::InputError&) {
  return 0;
}
