#include "sim/bench/powered_chip.hpp"

#include "sim/bench/support.hpp"
#include "sim/check/checker.hpp"
#include "sim/job/source_locator.hpp"

namespace tensim::bench::detail {

PoweredChip::PoweredChip(const sc_core::sc_module_name& name, const ChipDescription& chip,
                         const Options& options, std::optional<GridPoint> only_tile)
    : sc_module(name),
      simulator_(chip, {.check = options.check, .jitter_seed = options.jitter_seed},
                 Embedding{only_tile}) {
  if (!options.coverage.empty()) simulator_.chip().attach(collector_.emplace(chip));
}

PoweredChip::Use::Use(PoweredChip& chip) : chip_(chip) {
  if (chip_.users_ == 0) {
    for (auto& [place, l1] : chip_.direct_) l1.replay_writes();
  }
  ++chip_.users_;
}

PoweredChip::Use::~Use() {
  if (--chip_.users_ != 0) return;
  for (auto& [place, l1] : chip_.direct_) l1.refresh();
}

std::optional<Fault> PoweredChip::step() {
  const Use simulator(*this);
  try {
    simulator->advance(1);
  } catch (const Fault& fault) {
    return fault;
  }
  ++cycles_;
  return std::nullopt;
}

void PoweredChip::publish() {
  for (Tap& tap : taps_) tap.publish(cycles_ - 1);
}

void PoweredChip::update_signals() {
  for (Tap& tap : taps_) tap.update_signals();
}

void PoweredChip::watch(const MonitorLink& monitor, GridPoint place) {
  TensixTile& tile = simulator_.chip().tile(place);
  simulator_.chip().attach(taps_.emplace_back(monitor, tile.coprocessor(), tile.l1(), &tile));
}

uint8_t* PoweredChip::expose_l1(GridPoint place, bool for_writing) {
  const Use simulator(*this);
  auto& tile = static_cast<ProcessorTile&>(simulator->chip().node(place));
  if (for_writing) direct_.try_emplace({place.x, place.y}, tile);
  return DirectL1::pointer_to(tile.l1());
}

void PoweredChip::remember(GridPoint place, CoreId core, std::shared_ptr<const job::ElfFile> elf) {
  elfs_[{{place.x, place.y}, core}] = std::move(elf);
}

const job::ElfFile* PoweredChip::elf_of(GridPoint place, CoreId core) const {
  const auto found = elfs_.find({{place.x, place.y}, core});
  return found == elfs_.end() ? nullptr : found->second.get();
}

// The checker does not see what DMI writes, so it cannot tell what is unwritten there.
bool PoweredChip::is_blind_spot(const Finding& finding) const {
  if (finding.message.find("nothing has written it") == std::string::npos) return false;
  return std::ranges::any_of(direct_, [&](const auto& entry) {
    return finding.subject.ends_with(
        fmt::format(" at {},{}", entry.first.first, entry.first.second));
  });
}

std::vector<Finding> PoweredChip::take_findings(const explain::Suppressions& suppressions,
                                                bool at_end) {
  const check::Checker* checker = simulator_.checker();
  if (checker == nullptr) return {};
  const size_t entries = checker->entries_logged();
  if (std::exchange(entries_seen_, entries) == entries && !at_end) return {};
  std::vector<Finding> findings = at_end ? checker->findings() : checker->findings_so_far();
  std::erase_if(findings, [this](const Finding& finding) {
    std::string identity = finding.message;
    for (const Access& access : finding.accesses) identity += fmt::format(" {}", access.site.pc);
    return is_blind_spot(finding) || !reported_.insert(identity).second;
  });
  for (Finding& finding : findings) {
    locate(finding);
    finding.count = 1;  // The repeats are yet to come.
  }
  suppressions.apply(findings);
  return findings;
}

void PoweredChip::locate(Finding& finding) {
  const Use simulator(*this);
  job::SourceLocator locator(*simulator,
                             [this](const Site& site) { return elf_of(site.tile, site.core); });
  for (Access& access : finding.accesses) {
    locator.locate(access);
    access.site.cycle -= std::min(access.site.cycle, simulator->now() - cycles_);
  }
}

coverage::Coverage PoweredChip::take_coverage() { return collector_->take(simulator_.now()); }

}  // namespace tensim::bench::detail
