// The producer works out free space in 32 bits from counters that have 16. When the count of pushed
// pages wraps, a full buffer looks empty.
#include "../support/dataflow.h"

constexpr std::uint32_t kRing = tt::CBIndex::c_2, kPages = 64;
constexpr std::uint32_t kRoundsBeforeWrap = 0x10000 / kPages - 1;

void kernel_main() {
  for (std::uint32_t round = 0; round < kRoundsBeforeWrap + tile_count; ++round) {
    const bool has_data = round >= kRoundsBeforeWrap;
    const std::uint32_t offset = (round - kRoundsBeforeWrap) * kTileBytes;
#if defined(LLK_NCRISC)
    const std::int32_t pushed = get_local_cb_interface(kRing).tiles_received;
    const auto in_use = [pushed] {
      const auto pages = static_cast<std::int32_t>(
          pushed - (ckernel::reg_read(tensim::cb::popped_counter(kRing)) & 0xFFFF));
      return with_bug ? pages : pages & 0xFFFF;
    };
    while (in_use() > 0) continue;
    if (has_data) {
      noc_async_read(get_noc_addr(input + offset), get_write_ptr(kRing), kTileBytes);  // REPORTED
      noc_async_read_barrier();
    }
    cb_push_back(kRing, kPages);
#elif defined(LLK_BRISC)
    cb_wait_front(kRing, kPages);
    if (has_data) {
      noc_async_write(get_read_ptr(kRing), get_noc_addr(output + offset), kTileBytes);
      noc_async_write_barrier();
    }
    cb_pop_front(kRing, kPages);
#endif
  }
}
