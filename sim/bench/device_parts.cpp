#include "sim/bench/device_parts.hpp"

#include "sim/bench/support.hpp"
#include "sim/coverage/coverage_file.hpp"
#include "sim/explain/hang.hpp"
#include "sim/job/hang.hpp"

namespace tensim::bench {

using detail::PoweredChip;
using detail::require;

Device::Parts::Parts(const sc_core::sc_module_name& name, Device& device, const Options& options,
                     std::optional<Place> only_tile)
    : sc_module(name),
      options(options),
      description(detail::chip_for(options)),
      only_tile(only_tile ? std::optional(detail::point_of(*only_tile)) : std::nullopt),
      launch(std::make_shared<detail::Launch>(description)),
      device_(device),
      suppressions_(options.suppressions) {
  constexpr unsigned kTileResets = 16;
  constexpr unsigned kMostTileResets = 4096;
  constexpr unsigned kMostChipResets = 64;
  if (only_tile) require_tile(detail::point_of(*only_tile));
  const unsigned resets = options.resets.value_or(only_tile ? kTileResets : 1);
  const unsigned most = only_tile ? kMostTileResets : kMostChipResets;
  require(resets <= most, "Options::resets is {}, and the limit is {}", resets, most);
  for (unsigned index = 0; index <= resets; ++index) {
    chips_.push_back(std::make_unique<PoweredChip>(fmt::format("copy{}", index).c_str(),
                                                   description, options, this->only_tile));
    PoweredChip::Use(*chips_.back())->attach_host_memory(*this);
  }
  device.socket.bind(*this);
  device.host_memory.bind(*this);

  SC_METHOD(on_clock);
  sensitive << device.clock.pos();
  dont_initialize();
  SC_METHOD(on_reset);
  sensitive << device.reset.pos();
  dont_initialize();
  SC_METHOD(run_errands);
  sensitive << errand_due_;
  SC_METHOD(act);
  sensitive << due_;
}

void Device::Parts::require_tile(GridPoint place) const {
  require(std::ranges::count(description.tensix_columns, place.x) != 0 &&
              std::ranges::count(description.tensix_rows, place.y) != 0,
          "{} has no Tensix tile at {},{}", description.name, place.x, place.y);
  require(only_tile.value_or(place) == place, "{} is only one tile, and that is not at {},{}",
          device_.name(), place.x, place.y);
}

void Device::Parts::watch(const detail::MonitorLink& monitor, Place place) {
  require_tile(detail::point_of(place));
  monitors_.emplace_back(monitor, detail::point_of(place));
  chip().watch(monitor, detail::point_of(place));
}

void Device::Parts::when_elaborated(std::function<void(Simulator&)> work) {
  deferred_.push_back(std::move(work));
  catch_up();
}

void Device::Parts::catch_up() {
  if (deferred_.empty() || !detail::is_elaborated()) return;
  const PoweredChip::Use simulator(chip());
  for (const auto& work : std::exchange(deferred_, {})) work(*simulator);
}

// The cycle runs a delta later, so that whatever the bench does at an edge comes before it.
void Device::Parts::on_clock() {
  edge_due_ = !device_.reset.read();
  due_.notify(sc_core::SC_ZERO_TIME);
}

void Device::Parts::on_reset() {
  reset_due_ = true;
  due_.notify(sc_core::SC_ZERO_TIME);
}

void Device::Parts::act() {
  if (std::exchange(edge_due_, false) && !faulted_) step();
  if (std::exchange(reset_due_, false) && (chip().cycles() != 0 || faulted_)) power_cycle();
  drive_outputs();
  acted_.notify(sc_core::SC_ZERO_TIME);
  report_pending();
}

void Device::Parts::step() {
  std::vector<Finding> endings;
  if (const std::optional<Fault> fault = chip().step()) {
    faulted_ = true;
    chip().locate(endings.emplace_back(finding_of(*fault)));
  }
  {
    const PoweredChip::Use simulator(chip());
    const bool finishes =
        !faulted_ && launch->started_at && !launch->finished_at && launch->has_finished(*simulator);
    if (finishes) {
      launch->finished_at = chip().cycles();
      endings = launch->wrong_results(*simulator, chip().cycles());
    }
    std::ranges::move(chip().take_findings(suppressions_, finishes),
                      std::back_inserter(unreported_));
    std::ranges::move(endings, std::back_inserter(unreported_));
    if (!faulted_) chip().update_signals();
  }
  if (!faulted_) chip().publish();
}

void Device::Parts::power_cycle() {
  faulted_ = resets_ + 1 == chips_.size();
  if (faulted_) {
    unreported_.push_back(
        {"reset", Severity::error, fmt::format("Options::resets allows only {}", resets_), {}});
    return;
  }
  ++resets_;
  launch = std::make_shared<detail::Launch>(description);
  for (const auto& [monitor, place] : monitors_) chip().watch(monitor, place);
  chip().update_signals();
  if (device_.socket.size() != 0) device_.socket->invalidate_direct_mem_ptr(0, UINT64_MAX);
}

void Device::Parts::drive_outputs() {
  device_.cycle = chip().cycles();
  device_.done = launch->finished_at.has_value();
  device_.idle = PoweredChip::Use(chip())->chip().quiescent();
  device_.faulted = faulted_;
}

// A report may throw, so this comes last.
void Device::Parts::report_pending() {
  while (!unreported_.empty()) {
    const Finding finding = std::move(unreported_.front());
    unreported_.pop_front();
    if (finding.severity == Severity::error) ++errors_since_start;
    detail::report(device_, finding);
  }
}

bool Device::Parts::wait_until_done(uint64_t max_cycles) {
  require(detail::may_wait(), "wait_until_done() needs an SC_THREAD");
  const std::shared_ptr<detail::Launch> awaited = launch;
  require(awaited->started_at.has_value(), "wait_until_done() needs start() first");
  require(!awaited->plan().done.empty(), "no ELF has the symbol tensim_done, so none can finish");
  while (!awaited->finished_at) {
    if (faulted_ || launch != awaited) return false;
    const bool stuck = PoweredChip::Use(chip())->chip().quiescent();
    if (stuck || device_.cycles() >= max_cycles) {
      unreported_.push_back(explain_waits(
          stuck ? "deadlock"
                : fmt::format("the kernels have not finished in {} cycles", max_cycles)));
      report_pending();
      return false;
    }
    wait(acted_);
  }
  return errors_since_start == 0;
}

// Reading an ELF's source lines takes more stack than a SystemC thread has, so a method does it.
Finding Device::Parts::explain_waits(const std::string& message) {
  if (detail::may_wait()) {
    std::optional<Finding> finding;
    errands_.emplace_back([&] { finding = explain_waits(message); });
    errand_due_.notify();
    while (!finding) wait(errands_done_);
    return *finding;
  }
  const PoweredChip::Use simulator(chip());
  Finding finding;
  if (launch->plan().done.empty()) {
    explain::HangContext context{launch->plan().kernel_tiles()};
    if (only_tile) context.tiles = {*only_tile};
    finding = explain::explain_hang(*simulator, context, message);
  } else {
    // That adds the words that are still awaited, in brackets.
    finding = job::explain_hang(launch->plan(), *simulator, RunEnd::deadlock);
    finding.message.replace(0, finding.message.find(" ("), message);
  }
  chip().locate(finding);
  return finding;
}

void Device::Parts::run_errands() {
  for (const auto& errand : std::exchange(errands_, {})) errand();
  errands_done_.notify();
}

void Device::Parts::write_coverage() {
  if (options.coverage.empty()) return;
  coverage::Coverage all;
  for (size_t index = 0; index <= resets_; ++index) all.merge(chips_[index]->take_coverage());
  all.chips[description.generation].runs = 1;
  coverage::write_coverage(options.coverage, all);
}

}  // namespace tensim::bench
