// Times bursts of NoC transfers up to their barrier, as tt-metal's data movement tests and tt-sim's
// nocbench do. PATTERN names the loop, and probes/noc_traffic.py lays out the arguments.
#include "noc_commands.h"

namespace {

using namespace probe;

enum class Pattern {
  read,
  bank_read,
  page_read,
  read_from_each,
  write,
  bank_write,
  page_write,
  write_to_each,
  multicast,
  flow,
};
constexpr Pattern kPattern = Pattern::PATTERN;

// Except in the test of one bank, the measured code knew its counts when it was compiled. It had no
// loop for what ran once, and none for four pages, whose banks are then constants.
enum class Count { one, four, any };
constexpr Count kFour =
    kPattern == Pattern::page_read || kPattern == Pattern::page_write ? Count::four : Count::any;

struct Burst {
  uint32_t transfers;
  uint32_t bytes;
};

struct Peer {
  uint32_t x;
  uint32_t y;
};

struct Arguments {
  uint32_t flags;  // Bits of NOC_CTRL to invert.
  uint32_t multicast_receivers;
  uint32_t bank;  // Or, for pages, which share of the buffer is this tile's.
  uint32_t launched_at;
  Peer results;
  uint32_t results_address;
  uint32_t burst_count;
  uint32_t peer_count;
  Peer peers[];  // And then the bursts.
};

constexpr uint32_t kSource = 0x40000, kDestination = 0xC0000, kStamps = 0x30000;
// Where tt-metal's buffers start, after a barrier word and 48,000 bytes of the profiler's for each
// of five cores of 8 or 20 tiles.
constexpr uint32_t kInDram = kIsWormhole ? 32 + 8 * 5 * 48'000 : 64 + 20 * 5 * 48'000;
constexpr uint32_t kBanks = kIsWormhole ? 12 : 7;
constexpr uint32_t kPagesPerRound = 16;

// tt-metal keeps such tables in local RAM, and looks a bank up for each transfer. A place is stored
// as its register takes it.
constexpr uint32_t kPlaceShift = kIsWormhole ? 4 : 0;
std::uint16_t bank_places[kBanks];
uint32_t bank_offsets[kBanks];
uint32_t stamps_written;

FORCE_INLINE uint64_t in_bank(uint32_t bank, uint32_t address) {
  return uint64_t{bank_places[bank]} << (kAddressBits - kPlaceShift) |
         (address + bank_offsets[bank]);
}

FORCE_INLINE uint64_t at_peer(const Peer& peer, uint32_t address) {
  return address_at(name_on(noc_index, place_at(peer.x, peer.y)), address);
}

// What tt-metal's profiler does at each end of a zone.
FORCE_INLINE void stamp() {
  volatile uint32_t* record = ckernel::register_at(kStamps) + stamps_written;
  record[0] = ckernel::reg_read(tensim::map::kWallClockHighLatched);
  record[1] = ckernel::reg_read(tensim::map::kWallClockLow);
  stamps_written += 2;
}

// The measured code had its operands as constants, so they are in registers before the zone.
template <typename... Words>
FORCE_INLINE void have_ready(Words&... words) {
  ([](auto& word) { asm volatile("" : "+r"(word)); }(words), ...);
}

// The test of one bank learns its length at run time. So each transfer copies it, to count it down,
// and asks if it is long.
FORCE_INLINE void test_length(uint32_t bytes) {
  uint32_t copy;
  asm volatile("mv %0, %1\n\tbltu %0, zero, ." : "=r"(copy) : "r"(bytes));
}

// Goes through a buffer of up to 16 pages, which go round the banks, as often as it takes.
template <Count kCount, typename Transfer>
FORCE_INLINE void for_each_page(uint32_t transfers, uint32_t buffer, uint32_t share, uint32_t in_l1,
                                uint32_t page_bits, Transfer transfer) {
  const uint32_t pages = std::min(transfers, kPagesPerRound);
  const auto move = [=](uint32_t page, uint32_t & local) __attribute__((always_inline)) {
    if (SENDERS > 1) page += share * pages;
    // tt-metal divides by multiplying, too.
    const uint32_t round = page * uint64_t{0xFFFFFFFF / kBanks + 1} >> 32;
    transfer(in_bank(page - round * kBanks, buffer + (round << page_bits)), local);
    local += 1U << page_bits;
  };
  if (kCount == Count::four) return move(0, in_l1), move(1, in_l1), move(2, in_l1), move(3, in_l1);
  for (uint32_t done = 0; done < transfers; done += pages) {
    for (uint32_t page = 0, local = in_l1; page < pages; ++page) move(page, local);
  }
}

template <bool kLong, Count kCount>
[[gnu::noinline, gnu::flatten]] void measure(const Arguments& arguments, Burst burst) {
  uint32_t transfers = burst.transfers, bytes = burst.bytes;
  uint32_t bank = arguments.bank, peers = arguments.peer_count;
  uint32_t control = kWriteControl ^ arguments.flags, receivers = arguments.multicast_receivers;
  uint32_t places = place_in(at_peer(arguments.peers[0], 0));
  if (kPattern == Pattern::multicast) {
    const Peer first = arguments.peers[0], last = arguments.peers[1];
    const Receivers all = rectangle(
        noc_index, get_noc_multicast_addr(first.x, first.y, last.x, last.y, 0), 0, arguments.flags);
    places = all.places;
    control = kWrite | kAcknowledged | all.control;
  }
  // The test of one bank writes after what it has read.
  uint32_t in_dram = kInDram + (kPattern == Pattern::bank_write ? bytes : 0), page_bits = 0;
  while (bytes > 1U << page_bits) ++page_bits;
  have_ready(transfers, bytes, bank, peers, control, receivers, places, in_dram, page_bits);
  if (kCount == Count::one) transfers = 1;
  const uint64_t source = address_at(places, kSource),
                 destination = address_at(places, kDestination);
  const auto repeat = [&](auto body) {
    for (uint32_t left = transfers; left != 0; --left) body();
  };
  const auto for_each_peer = [&](uint32_t address, auto transfer) {
    for (uint32_t index = 0; index < peers; ++index) {
      const uint64_t remote = at_peer(arguments.peers[index], address);
      repeat([&] { transfer(remote); });
    }
  };

  stamp();
  switch (kPattern) {
    case Pattern::read: repeat([&] { read_all<kLong, false>(source, kDestination, bytes); }); break;
    case Pattern::bank_read:
      repeat([&] {
        test_length(bytes);
        read_all<kLong, true>(in_bank(bank, in_dram), kDestination, bytes);
      });
      break;
    case Pattern::page_read:
      for_each_page<kCount>(
          transfers, in_dram, bank, kDestination, page_bits,
          [=](uint64_t page, uint32_t local) { read_all<kLong, true>(page, local, bytes); });
      break;
    case Pattern::read_from_each:
      for_each_peer(kSource,
                    [&](uint64_t from) { read_all<kLong, false>(from, kDestination, bytes); });
      break;
    case Pattern::write:
      repeat([&] { write_all<kLong>(control, kSource, destination, bytes); });
      break;
    case Pattern::bank_write:
      repeat([&] {
        test_length(bytes);
        write_all<kLong>(control, kSource, in_bank(bank, in_dram), bytes);
      });
      break;
    case Pattern::page_write:
      for_each_page<kCount>(
          transfers, in_dram, bank, kSource, page_bits,
          [=](uint64_t page, uint32_t local) { write_all<kLong>(control, local, page, bytes); });
      break;
    case Pattern::write_to_each:
      for_each_peer(kDestination,
                    [&](uint64_t to) { write_all<kLong>(control, kSource, to, bytes); });
      break;
    case Pattern::multicast:
      --transfers;  // The last is never linked.
      repeat([&] { write_all<kLong>(control, kSource, destination, bytes, receivers); });
      write_all<kLong>(control & ~kLinked, kSource, destination, bytes, receivers);
      break;
    case Pattern::flow:
      // nocbench learns its length and direction at run time, and tests both for each transfer.
      for (uint32_t left = transfers, direction = bank; left != 0; --left) {
        have_ready(direction);
        if (direction != 1) write_all<true>(control, kSource, destination, bytes);
        if (direction != 0) read_all<true, true>(source, kDestination, bytes);
      }
      break;
  }
  kPattern < Pattern::write ? noc_async_read_barrier() : noc_async_write_barrier();
  stamp();
}

template <bool kLong>
auto measure_for(uint32_t transfers) {
  if (kPattern == Pattern::bank_read || kPattern == Pattern::bank_write)
    return measure<kLong, Count::any>;
  return transfers == 1   ? measure<kLong, Count::one>
         : transfers == 4 ? measure<kLong, kFour>
                          : measure<kLong, Count::any>;
}

// It passes the time in divisions, which are cheap to simulate.
void wait_for_launch(uint32_t cycles) {
  const uint32_t start = ckernel::reg_read(tensim::map::kWallClockLow);
  while (ckernel::reg_read(tensim::map::kWallClockLow) - start < cycles)
    asm volatile(".rept 8\n\tdivu zero, %0, %1\n\t.endr" : : "r"(~0U), "r"(3));
}

// Each measurement was a program of its own, with a cold instruction cache. Wormhole's NCRISC is
// the exception: tt-metal runs it from its instruction RAM.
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
    bank_places[bank] = place_in(at_peer(arguments.peers[bank], 0)) << kPlaceShift;
    bank_offsets[bank] = kIsWormhole ? bank % 2 << 30 : 0;
  }
  wait_for_launch(arguments.launched_at);
  for (uint32_t index = 0; index < arguments.burst_count; ++index) {
    evict_instructions();
    const Burst burst = bursts[index];
    (burst.bytes > kMaxPacketBytes ? measure_for<true>(burst.transfers)
                                   : measure_for<false>(burst.transfers))(arguments, burst);
  }
  const Peer results = arguments.results;
  noc_async_write(kStamps, get_noc_addr(results.x, results.y, arguments.results_address),
                  stamps_written * sizeof(uint32_t));
  noc_async_write_barrier();
}
