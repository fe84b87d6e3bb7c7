// Times bursts of NoC transfers up to their barrier, as tt-metal's data movement tests and tt-sim's
// nocbench do. probes/noc_traffic.py lays out the arguments.
#include "noc_commands.h"

namespace {

using namespace probe;

enum class Pattern : uint32_t {
  write,
  read,
  multicast,
  bank_write,
  bank_read,
  page_write,
  page_read,
  write_to_each,
  read_from_each,
  flow,
};

struct Burst {
  uint32_t transfers;
  uint32_t bytes;
};

struct Peer {
  uint32_t x;
  uint32_t y;
};

struct Arguments {
  Pattern pattern;
  uint32_t flags;  // Bits of NOC_CTRL to invert, for a multicast or a write to a bank.
  uint32_t multicast_receivers;
  uint32_t first_bank;
  uint32_t result_x, result_y, result_address;
  uint32_t burst_count;
  uint32_t peer_count;
  Peer peers[];  // And then the bursts.
};

constexpr uint32_t kSource = 0x40000, kDestination = 0xC0000, kStamps = 0x30000;
constexpr uint32_t kBanks = kIsWormhole ? 12 : 8;
constexpr uint32_t kPagesPerRound = 16;

// tt-metal keeps such tables in local RAM, and looks a bank up for each transfer.
std::uint16_t bank_places[kBanks];
uint32_t bank_offsets[kBanks];
uint32_t stamps_written;

FORCE_INLINE uint32_t place_of(const Peer& peer) {
  return name_on(noc_index, place_at(peer.x, peer.y));
}

// What tt-metal's profiler does at each end of a zone.
FORCE_INLINE void stamp() {
  volatile uint32_t* record = ckernel::register_at(kStamps) + stamps_written;
  record[0] = ckernel::reg_read(tensim::map::kWallClockHighLatched);
  record[1] = ckernel::reg_read(tensim::map::kWallClockLow);
  stamps_written += 2;
  asm volatile("" ::: "memory");
}

template <typename Start>
FORCE_INLINE void time_writes(Start start) {
  stamp();
  start();
  noc_async_write_barrier();
  stamp();
}

template <typename Start>
FORCE_INLINE void time_reads(Start start) {
  stamp();
  start();
  noc_async_read_barrier();
  stamp();
}

template <bool kLong>
FORCE_INLINE void write_all(const Receivers& receivers, uint32_t to, uint32_t bytes) {
  in_packets<kLong>(bytes, [&](uint32_t at, uint32_t part) __attribute__((always_inline)) {
    write_one(receivers, kSource + at, to + at, part);
  });
}

template <bool kLong, bool kSetsChannel>
FORCE_INLINE void read_all(uint32_t place, uint32_t from, uint32_t bytes) {
  in_packets<kLong>(bytes, [&](uint32_t at, uint32_t part) __attribute__((always_inline)) {
    read_one<kSetsChannel>(place, from + at, kDestination + at, part);
  });
}

template <typename Body>
FORCE_INLINE void repeat(uint32_t times, Body body) {
  for (; times != 0; --times) body();
}

// Page p is in bank p % kBanks. The buffer has up to 16 pages, and is gone through repeatedly.
template <typename Transfer>
FORCE_INLINE void for_each_page(Burst burst, Transfer transfer) {
  const uint32_t pages = std::min(burst.transfers, kPagesPerRound);
  repeat(burst.transfers / kPagesPerRound + (pages < kPagesPerRound ? 1 : 0), [&] {
    for (uint32_t page = 0; page < pages; ++page) {
      const uint32_t bank = page % kBanks;
      const std::uint64_t address =
          address_at(bank_places[bank], page / kBanks * burst.bytes + bank_offsets[bank]);
      transfer(place_in(address), static_cast<uint32_t>(address), page * burst.bytes);
    }
  });
}

template <Pattern kPattern, bool kLong>
[[gnu::noinline, gnu::flatten]] void measure(const Arguments& arguments, Burst burst) {
  const auto [transfers, bytes] = burst;
  const uint32_t peer = place_of(arguments.peers[0]);
  const uint32_t bank = arguments.first_bank;
  const uint32_t peers = arguments.peer_count;
  const auto write_to = [&](uint32_t place, uint32_t address) {
    write_all<kLong>({place, 1, kWriteControl}, address, bytes);
  };
  if constexpr (kPattern == Pattern::write) {
    time_writes([&] { repeat(transfers, [&] { write_to(peer, kDestination); }); });
  } else if constexpr (kPattern == Pattern::read) {
    time_reads([&] { repeat(transfers, [&] { read_all<kLong, false>(peer, kSource, bytes); }); });
  } else if constexpr (kPattern == Pattern::multicast) {
    const auto [first, last] = std::pair{arguments.peers[0], arguments.peers[1]};
    Receivers all = rectangle(noc_index, get_noc_multicast_addr(first.x, first.y, last.x, last.y, 0),
                              arguments.multicast_receivers,
                              kWrite | kAcknowledged | arguments.flags);
    time_writes([&] {
      repeat(transfers - 1, [&] { write_all<kLong>(all, kDestination, bytes); });
      all.control &= ~kLinked;
      write_all<kLong>(all, kDestination, bytes);
    });
  } else if constexpr (kPattern == Pattern::bank_write) {
    const uint32_t control = kWriteControl ^ arguments.flags;
    time_writes([&] {
      repeat(transfers, [&] {
        write_all<kLong>({bank_places[bank], 1, control}, bank_offsets[bank], bytes);
      });
    });
  } else if constexpr (kPattern == Pattern::bank_read) {
    time_reads([&] {
      repeat(transfers,
             [&] { read_all<kLong, true>(bank_places[bank], bank_offsets[bank], bytes); });
    });
  } else if constexpr (kPattern == Pattern::page_write) {
    time_writes([&] {
      for_each_page(burst, [&](uint32_t place, uint32_t to, uint32_t offset) {
        write_one({place, 1, kWriteControl}, kSource + offset, to, bytes);
      });
    });
  } else if constexpr (kPattern == Pattern::page_read) {
    time_reads([&] {
      for_each_page(burst, [&](uint32_t place, uint32_t from, uint32_t offset) {
        in_packets<true>(bytes, [&](uint32_t at, uint32_t part) {
          read_one<true>(place, from + at, kDestination + offset + at, part);
        });
      });
    });
  } else if constexpr (kPattern == Pattern::write_to_each) {
    time_writes([&] {
      for (uint32_t index = 0; index < peers; ++index) {
        const uint32_t place = place_of(arguments.peers[index]);
        repeat(transfers, [&] { write_to(place, kDestination); });
      }
    });
  } else if constexpr (kPattern == Pattern::read_from_each) {
    time_reads([&] {
      for (uint32_t index = 0; index < peers; ++index) {
        const uint32_t place = place_of(arguments.peers[index]);
        repeat(transfers, [&] { read_all<kLong, false>(place, kSource, bytes); });
      }
    });
  } else {
    // nocbench learns its length and direction at run time, and tests both for each transfer.
    uint32_t direction = bank;
    time_writes([&] {
      repeat(transfers, [&] {
        asm volatile("" : "+r"(direction));
        if (direction != 1) write_all<true>({peer, 1, kWriteControl}, kDestination, bytes);
        if (direction != 0) read_all<true, true>(peer, kSource, bytes);
      });
    });
  }
}

template <uint32_t... kPatterns>
void measure_any(const Arguments& arguments, Burst burst,
                 std::integer_sequence<uint32_t, kPatterns...> /*patterns*/) {
  using Measure = void (*)(const Arguments&, Burst);
  constexpr Measure kShort[] = {measure<Pattern{kPatterns}, false>...};
  constexpr Measure kLong[] = {measure<Pattern{kPatterns}, true>...};
  (burst.bytes > kMaxPacketBytes ? kLong : kShort)[static_cast<uint32_t>(arguments.pattern)](
      arguments, burst);
}

// Each measurement was a program of its own, with a cold instruction cache. Wormhole's NCRISC has
// none: tt-metal runs it from its instruction RAM.
[[gnu::noinline]] void evict_instructions() {
#if defined(LLK_BRISC) || !defined(ARCH_WORMHOLE)
  asm volatile(".rept 1024\n\tnop\n\t.endr");
#endif
}

}  // namespace

void kernel_main() {
  const auto& arguments = *reinterpret_cast<const Arguments*>(tensim_args);
  const auto* bursts = reinterpret_cast<const Burst*>(arguments.peers + arguments.peer_count);
  set_up_buffers();
  for (uint32_t bank = 0; bank < std::min(kBanks, arguments.peer_count); ++bank) {
    bank_places[bank] = place_of(arguments.peers[bank]);
    bank_offsets[bank] = kIsWormhole ? bank % 2 << 30 : 0;
  }
  constexpr auto kAll = std::make_integer_sequence<uint32_t, uint32_t(Pattern::flow) + 1>();
#ifdef STAGGER
  for (uint32_t n = arguments.first_bank, x = ~0U; n != 0; --n) asm volatile("divu zero, %0, %1\n divu zero, %0, %1\n divu zero, %0, %1" :: "r"(x), "r"(3));
#endif
  for (uint32_t index = 0; index < arguments.burst_count; ++index) {
    evict_instructions();
    measure_any(arguments, bursts[index], kAll);
  }
  noc_async_write(kStamps, get_noc_addr(arguments.result_x, arguments.result_y, arguments.result_address),
                  stamps_written * sizeof(uint32_t));
  noc_async_write_barrier();
}
