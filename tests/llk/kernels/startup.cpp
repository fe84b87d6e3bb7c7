// Writes a row of words that depend on the start-up code, the memory layout and the libraries.
#include <cstdint>
#include <cstring>

#include "profiler.h"

namespace {

volatile std::uint32_t initialised = 7;
volatile std::uint32_t zeroed[5];
const std::uint32_t constructed = initialised * 6;

}  // namespace

void run_kernel(const std::uint32_t* args) {
  constexpr std::uint32_t kRowWords = 8;
  auto* row = reinterpret_cast<std::uint32_t*>(args[0]) + RESULT_ROW * kRowWords;
  const std::uint32_t number = args[1];
  for (std::uint32_t zone = 0; zone < tensim::kZoneCapacity + 2; ++zone) {
    ZONE_SCOPED("empty")
  }
  row[0] = initialised + zeroed[4];
  row[1] = constructed;
  row[2] = tensim_zones.closed;
  row[3] = static_cast<std::uint32_t>((std::uint64_t{number} << 32) / (number + 2) >> 16);
  row[4] = static_cast<std::uint32_t>(static_cast<float>(number) * 1.5F);
  std::memset(row + 5, 1, number);  // Six bytes.
  std::memmove(row + 6, row + 5, number);
}
