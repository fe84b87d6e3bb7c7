#include "sim/bench/launch.hpp"

#include "models/isa/memory_map.hpp"
#include "sim/bench/support.hpp"
#include "sim/input/files.hpp"
#include "sim/job/boot.hpp"
#include "sim/job/library_root.hpp"
#include "sim/job/reset_addresses.hpp"
#include "sim/job/runner.hpp"

namespace tensim::bench::detail {
namespace {

void hold(Simulator& simulator, GridPoint place, std::span<const CoreId> cores, bool held) {
  uint32_t mask = 0;
  for (const CoreId core : cores) mask |= map::kSoftResetBit[index_of(core)];
  const uint32_t others = simulator.read_word(place, map::kSoftReset) & ~mask;
  simulator.write_word(place, map::kSoftReset, held ? others | mask : others);
}

// Where a job needs a boot program, which takes time and core B, a bench has a back door.
void set_wormhole_entry(ConfigRegisters& config, const job::CoreImage& image) {
  if (image.core == CoreId::brisc) return;
  const bool trisc = is_trisc(image.core);
  const unsigned index = trisc ? thread_of(image.core) : 0;
  const cfg::Name pc = trisc ? cfg::TRISC_RESET_PC_SEC0_PC : cfg::NCRISC_RESET_PC_PC;
  const cfg::Name enable = trisc ? cfg::TRISC_RESET_PC_OVERRIDE_Reset_PC_Override_en
                                 : cfg::NCRISC_RESET_PC_OVERRIDE_Reset_PC_Override_en;
  config.write(0, pc.wormhole.word + index, image.elf->entry());
  config.modify(0, enable.wormhole.word, 1U << index, ~0U);
}

job::TilePlan& tile_in(job::Plan& plan, GridPoint place) {
  const auto order = [](GridPoint point) { return std::pair(point.y, point.x); };
  const auto next = std::ranges::find_if(
      plan.tiles, [&](const job::TilePlan& tile) { return order(tile.place) >= order(place); });
  if (next != plan.tiles.end() && next->place == place) return *next;
  return *plan.tiles.insert(
      next, {place, job::RegionMap("L1", "on " + job::describe(place), plan.chip.l1_bytes)});
}

}  // namespace

Launch::Launch(const ChipDescription& chip, const std::filesystem::path& job_file)
    : plan_(
          job::make_plan(job::read_job(job_file, {}, chip.name), {chip, {}}, job::library_root())),
      is_job_(true) {}

const job::Buffer& Launch::buffer(const std::string& name) const {
  const auto found = std::ranges::find_if(
      plan_.buffers, [&](const job::Buffer& buffer) { return buffer.spec.name == name; });
  require(found != plan_.buffers.end(), "no job with a buffer '{}' is loaded", name);
  return *found;
}

std::vector<job::MemoryWrite> Launch::plan_elf(GridPoint place, CoreId core,
                                               const std::filesystem::path& file) {
  const auto elf = std::make_shared<job::ElfFile>(file);
  const job::CoreImage image{core, {display_path(file)}, elf};
  job::TilePlan& tile = tile_in(plan_, place);
  require(tile.images.find(core) == nullptr, "{} on {} already has an ELF that has not started",
          name_of(core), job::describe(place));
  job::RegionMap l1 = tile.l1;  // A refused file claims nothing.
  std::vector<job::MemoryWrite> writes = job::place_images({{image}}, plan_.chip, l1);
  tile.l1 = l1;
  tile.images.cores.push_back(image);
  std::ranges::sort(tile.images.cores, {}, &job::CoreImage::core);
  tile.released_cores.push_back(core);
  if (const std::optional<job::Symbol> done = image.elf->find_symbol("tensim_done")) {
    const WordCondition condition{place, job::host_address(core, done->address), 1};
    plan_.done.push_back(
        {condition, fmt::format("{}.tensim_done", name_of(core)), core, image.origin});
  }
  return writes;
}

void Launch::load_elf(Simulator& simulator, GridPoint place, CoreId core,
                      const std::vector<job::MemoryWrite>& writes) {
  hold(simulator, place, {&core, 1}, true);
  for (const job::MemoryWrite& write : writes) simulator.write(place, write.address, write.bytes);
}

void Launch::load_job(Simulator& simulator) const {
  using enum CoreId;
  require(simulator.chip().quiescent(), "a job can be loaded only while the device is idle");
  job::Plan held = plan_;
  for (job::TilePlan& tile : held.tiles) {
    if (tile.has_kernel())
      hold(simulator, tile.place, std::array{brisc, trisc0, trisc1, trisc2, ncrisc}, true);
    tile.released_cores.clear();
  }
  job::store_reset_addresses(held, simulator);
  job::start_cores(held, simulator);
}

void Launch::release_cores(Simulator& simulator) const {
  for (const job::TilePlan& tile : plan_.tiles) {
    if (!is_job_ && plan_.chip.generation == Generation::wormhole) {
      for (const job::CoreImage& image : tile.images.cores)
        set_wormhole_entry(simulator.chip().tile(tile.place).coprocessor().config, image);
    } else if (!is_job_ && tile.has_kernel()) {
      for (const job::MemoryWrite& write : job::reset_register_writes(tile.images))
        simulator.write(tile.place, write.address, write.bytes);
    }
    hold(simulator, tile.place, tile.released_cores, false);
  }
}

// The checker hears only of the look that finds them finished.
bool Launch::has_finished(Simulator& simulator) const {
  const auto holds = [&simulator](const job::DoneWord& done) {
    std::array<uint8_t, 4> bytes{};
    simulator.chip().node(done.condition.tile).read(done.condition.address, bytes);
    return (load_as<uint32_t>(bytes.data()) & done.condition.mask) == done.condition.value;
  };
  if (plan_.done.empty() || !std::ranges::all_of(plan_.done, holds)) return false;
  for (const job::DoneWord& done : plan_.done) job::masked_word(simulator, done.condition);
  return true;
}

std::vector<Finding> Launch::wrong_results(Simulator& simulator, uint64_t bench_cycles) const {
  job::Outcome outcome;
  outcome.started_at = simulator.now() - bench_cycles;
  std::vector<Finding> findings;
  for (const job::Buffer& buffer : plan_.buffers) {
    if (!buffer.expected) continue;
    for (const GridPoint place : buffer.places) {
      const std::optional<Mismatch> wrong = job::check_buffer(
          plan_, buffer, place, *buffer.expected, buffer.spec.tolerance, simulator, outcome);
      if (!wrong) continue;
      findings.push_back(
          {"wrong-result", Severity::error,
           fmt::format("{} of the {} values of {}; the first, at [{}], is {} and not {}",
                       wrong->wrong_values, wrong->compared_values, wrong->buffer,
                       fmt::join(wrong->index, ", "), wrong->actual, wrong->expected),
           wrong->writers});
    }
  }
  return findings;
}

}  // namespace tensim::bench::detail
