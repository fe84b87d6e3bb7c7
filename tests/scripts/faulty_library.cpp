// A library with two planted faults, for the differential tester to find. It links to a sound one,
// which supplies the rest of the ABI. Each fault depends on the data, so it spares most programs.
#include <dlfcn.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numeric>

// Reads of flags are shorter than this, and reads of results longer.
constexpr uint32_t kLongRead = 128;
constexpr uint32_t kFlippedByte = 68;
constexpr uint32_t kOneIn = 16;

extern "C" [[gnu::visibility("default")]] void libttsim_pci_mem_rd_bytes(uint64_t address,
                                                                         uint8_t* bytes,
                                                                         uint32_t size) {
  static const auto sound_read = reinterpret_cast<decltype(&libttsim_pci_mem_rd_bytes)>(
      dlsym(RTLD_NEXT, "libttsim_pci_mem_rd_bytes"));
  sound_read(address, bytes, size);
  if (size < kLongRead) return;
  const uint32_t lot = std::accumulate(bytes, bytes + size, 0U) % kOneIn;
  if (lot == 0) bytes[kFlippedByte] ^= 1;
  if (lot == 1) {
    std::fputs("planted refusal\n", stderr);
    std::_Exit(7);
  }
}
