#include "models/tile/debug_bus.hpp"

#include <fmt/format.h>

#include <bitset>

namespace tensim {
namespace {

constexpr unsigned kEnableBit = 29;
constexpr uint32_t kMatrixChain = 3;
constexpr uint32_t kUnpackChain = 6;
constexpr uint32_t kCoreChain = 7;
constexpr uint32_t kFirstRowCounterGroup = 2;
constexpr uint32_t kRowCounterGroups = 3;
constexpr uint32_t kAddressCounterGroups = 6;
constexpr uint32_t kBankGroup = 9;
constexpr std::array<uint32_t, kCores> kDecodeStageGroups = {11, 13, 15, 17, 25};
constexpr unsigned kGroupBits = 128;

// The row counters run on from one group into the next.
class Signals {
 public:
  void place(unsigned at, uint32_t value) { bits_ |= Bits(value) << at; }
  template <typename Counter>
  void place_counter(unsigned at, unsigned carriage_distance, const Counter& counter) {
    place(at, counter.value());
    place(at + carriage_distance, counter.carriage());
  }
  uint32_t word(unsigned index) const { return (bits_ >> 32 * index & Bits(~0U)).to_ulong(); }

 private:
  using Bits = std::bitset<kRowCounterGroups * kGroupBits>;
  Bits bits_;
};

// The unpackers show thread 0's counters, and the packer thread 2's.
Signals address_counters(MiscUnit& unit, uint32_t group) {
  const auto user = static_cast<AdcUser>(group / 2);
  const AddressChannel& channel =
      unit.counters(user == AdcUser::packer ? 2 : 0, user).channel[group % 2];
  Signals signals;
  signals.place_counter(0, 18, channel.x);
  signals.place_counter(64, 16, channel.y);
  signals.place_counter(96, 8, channel.z);
  signals.place_counter(112, 8, channel.w);
  return signals;
}

Signals row_counters(MatrixUnit& unit, bool wormhole) {
  struct Layout {
    unsigned srcb, dest, dest_bits, phase;
  };
  const Layout layout = wormhole ? Layout{48, 96, 16, 318} : Layout{60, 120, 10, 316};
  Signals signals;
  for (unsigned thread = 0; thread < kThreads; ++thread) {
    const RowCounters& counters = unit.row_counters(thread);
    signals.place_counter(16 * thread, 8, counters.srca);
    signals.place_counter(layout.srcb + 16 * thread, 8, counters.srcb);
    signals.place_counter(layout.dest + 2 * layout.dest_bits * thread, layout.dest_bits,
                          counters.dest);
    signals.place(layout.phase + 2 * thread, counters.phase.value());
  }
  return signals;
}

// Who has the banks of SrcA or SrcB.
struct Banks {
  explicit Banks(SrcRegisters& src)
      : of_matrix(src.bank_of(SrcSide::matrix)),
        of_unpacker(src.bank_of(SrcSide::unpacker)),
        unpacker_may_write(!src.owned_by(SrcSide::unpacker, SrcSide::unpacker)),
        matrix_may_read(!src.owned_by(SrcSide::matrix, SrcSide::matrix)) {}

  uint32_t of_matrix;
  uint32_t of_unpacker;
  bool unpacker_may_write;
  bool matrix_may_read;

  // The banks are handed over in turn, so one that neither side points at is as the other is.
  bool is_full(uint32_t bank) const {
    return bank == of_matrix ? matrix_may_read : !unpacker_may_write;
  }
};

Signals bank_ownership(Coprocessor& tensix, bool wormhole) {
  Signals signals;
  const auto place_pointers = [&](unsigned at, const Banks& banks) {
    signals.place(at, banks.of_matrix * 0b11 | banks.of_unpacker << 2);
  };
  const auto place_all = [&](unsigned at, const Banks& banks) {
    signals.place(at, banks.unpacker_may_write);
    signals.place(at + 1, banks.matrix_may_read);
    signals.place(at + 6, banks.is_full(1));
    signals.place(at + 7, banks.is_full(0));
    place_pointers(at + 8, banks);
  };
  place_all(84, Banks(tensix.srca));
  const Banks srcb(tensix.srcb);
  if (wormhole) {
    place_all(100, srcb);
  } else {
    place_pointers(100, srcb);
    signals.place(105, srcb.is_full(0));
    signals.place(106, srcb.is_full(1));
  }
  return signals;
}

}  // namespace

std::optional<CoreId> DebugBusSelection::core_with_pc() const {
  const auto* found = std::ranges::find(kDecodeStageGroups, group_);
  if (chain_ != kCoreChain || word_ != 1 || found == kDecodeStageGroups.end()) return std::nullopt;
  return static_cast<CoreId>(found - kDecodeStageGroups.begin());
}

uint32_t DebugBusSelection::read(Coprocessor& tensix,
                                 sc_core::sc_vector<riscv::Core>& cores) const {
  if (!bit(control_, kEnableBit)) throw_not_modelled("a read of the debug bus while it is off");
  const bool wormhole = tensix.config.state().chip == Generation::wormhole;
  if (const std::optional<CoreId> id = core_with_pc()) {
    riscv::Core& core = cores[index_of(*id)];
    core.settle();
    return bits(core.registers().value_or(CoreRegisters{}).pc, 0, 30);
  }
  if (chain_ == kUnpackChain && group_ < kAddressCounterGroups)
    return address_counters(tensix.misc_unit, group_).word(word_);
  if (chain_ == kUnpackChain && group_ == kBankGroup)
    return bank_ownership(tensix, wormhole).word(word_);
  const uint32_t counter_group = group_ - kFirstRowCounterGroup;
  if (chain_ == kMatrixChain && counter_group < kRowCounterGroups)
    return row_counters(tensix.matrix_unit, wormhole).word(4 * counter_group + word_);
  throw_not_modelled(fmt::format("word {} of signal group {} in daisy chain {} of the debug bus",
                                 word_, group_, chain_));
}

}  // namespace tensim
