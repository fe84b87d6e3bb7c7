// Any bytes as a .npy file load, or are refused with an InputError.
#include "sim/input/input_error.hpp"
#include "sim/job/data/npy.hpp"
#include "tests/fuzz/input_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  using namespace tensim;
  const job::Array array = job::read_npy(fuzz::file_with(data, size));
  if (array.elements.size() != job::element_count(array.shape)) abort();
  return 0;
} catch (const tensim::InputError&) {
  return 0;
}
