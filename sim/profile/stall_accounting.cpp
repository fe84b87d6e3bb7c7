#include "sim/profile/stall_accounting.hpp"

#include <deque>
#include <map>

#include "models/chip/chip.hpp"
#include "sim/profile/bottleneck.hpp"
#include "sim/profile/limit.hpp"
#include "sim/profile/lines.hpp"

namespace tensim::profile {

struct DramLedger final : NodeObserver {
  using NodeObserver::on;
  void on(const event::NocArrival& event) override { bytes += event.packet.length; }
  uint64_t bytes = 0;
};

namespace {

bool has_run(const TileStalls& tile) {
  return std::ranges::any_of(tile.parts, [&](const Breakdown& of) {
    const bool never_started =
        of.stalls.size() == 1 &&
        (of.stalls[0].reason == StallReason::reset || of.stalls[0].reason == StallReason::finished);
    return is_core(of.part) && tile.cycles != 0 && (of.busy != 0 || !never_started);
  });
}

}  // namespace

class StallAccounting::Ledgers final : public ChipObserver {
 public:
  Ledgers(const Chip& chip, Cycle now) : start(now), chip_(chip) {}

  NodeObserver* observe(GridPoint place, const Agenda& agenda) override {
    const TileKind kind = chip_.floorplan().kind_at(place);
    if (kind == TileKind::dram) return &channels.emplace_back();
    if (kind != TileKind::tensix) return nullptr;
    const uint32_t flit_bytes = chip_.description().noc.flit_bytes;
    return &tiles.try_emplace({place.y, place.x}, place, agenda, start, flit_bytes).first->second;
  }

  Cycle start;
  std::map<std::pair<unsigned, unsigned>, TileLedger> tiles;
  std::deque<DramLedger> channels;

 private:
  const Chip& chip_;
};

StallAccounting::StallAccounting(Simulator& simulator)
    : simulator_(simulator),
      ledgers_(std::make_unique<Ledgers>(simulator.chip(), simulator.now())) {
  simulator.chip().attach(*ledgers_, Chip::Hearing::on_any_thread);
}

StallAccounting::~StallAccounting() = default;

void StallAccounting::restart() {
  ledgers_->start = simulator_.now();
  for (auto& [place, ledger] : ledgers_->tiles) ledger.take(ledgers_->start);
  for (DramLedger& channel : ledgers_->channels) channel.bytes = 0;
}

Stalls StallAccounting::take(const LineAt& line_at) {
  const Cycle now = simulator_.now();
  const ChipDescription& chip = simulator_.chip().description();
  Stalls stalls{now - std::exchange(ledgers_->start, now)};
  LineTable lines(line_at, chip.generation);
  LimitFinder limits(chip);
  for (auto& [place, ledger] : ledgers_->tiles) {
    TileAccounts accounts = ledger.take(now);
    limits.add_tile(accounts.stalls, accounts.work);
    if (!has_run(accounts.stalls)) continue;
    lines.add(accounts.stalls.tile, accounts.sites);
    stalls.tiles.push_back(std::move(accounts.stalls));
  }
  for (DramLedger& channel : ledgers_->channels)
    limits.add_dram_channel(std::exchange(channel.bytes, 0));
  stalls.lines = lines.take();
  stalls.limit = limits.limit(stalls.cycles);
  stalls.bottleneck = find_bottleneck(stalls, limits.busiest_path());
  return stalls;
}

}  // namespace tensim::profile
