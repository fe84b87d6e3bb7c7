#include "tests/fuzz/execution.hpp"

#include <elf.h>
#include <fmt/format.h>

#include <random>

#include "models/common/bits.hpp"
#include "sim/engine/chip_loader.hpp"
#include "sim/explain/finding_text.hpp"
#include "sim/job/reset_addresses.hpp"
#include "sim/job/runner.hpp"
#include "sim/trace/recorder.hpp"

namespace tensim::fuzz {
namespace {

constexpr uint32_t kCodeBytes = 0x4000;  // For each core.
constexpr uint32_t kNoiseBytes = 0x10000;
constexpr uint32_t kNeverDone = 0xFFFC;
constexpr uint32_t kEbreak = 0x00100073;
constexpr Cycle kMaxCycles = 6000;

std::shared_ptr<job::ElfFile> elf_of(std::vector<uint32_t> words, uint32_t address) {
  words.resize(std::min<size_t>(words.size(), kCodeBytes / 4 - 2));
  words.push_back(kEbreak);
  const auto size = static_cast<uint32_t>(4 * words.size());
  struct {
    Elf32_Ehdr file;
    Elf32_Phdr segment;
  } headers{};
  headers.segment = {PT_LOAD, sizeof headers, address, address, size, size, PF_R | PF_X, 4};
  std::memcpy(headers.file.e_ident, ELFMAG "\1\1\1", SELFMAG + 3);  // 32 bits, little-endian.
  headers.file.e_type = ET_EXEC;
  headers.file.e_machine = EM_RISCV;
  headers.file.e_entry = address;
  headers.file.e_phoff = sizeof headers.file;
  headers.file.e_phentsize = sizeof headers.segment;
  headers.file.e_phnum = 1;
  std::string contents;
  for (const auto part : {bytes_of(headers), job::bytes_in(words)}) {
    contents.append(part.begin(), part.end());
  }
  return std::make_shared<job::ElfFile>(contents, "input");
}

job::Plan plan_for(const ChipDescription& chip, const Code& code) {
  static const job::MemoryWrite noise = [] {
    std::vector<uint32_t> words(kNoiseBytes / 4);
    std::ranges::generate(words, std::mt19937());
    return job::write_of_words(kNoise, words, {});
  }();
  job::TilePlan tile{{chip.tensix_columns.at(0), chip.tensix_rows.at(0)},
                     job::RegionMap("L1", "of the tile", chip.l1_bytes)};
  for (unsigned core = 0; core < kCores; ++core) {
    if (code[core].empty()) continue;
    const auto id = static_cast<CoreId>(core);
    tile.images.cores.push_back({id, {}, elf_of(code[core], (1 + core) * kCodeBytes)});
    tile.released_cores.push_back(id);
  }
  tile.loads = job::place_images(tile.images, chip, tile.l1);
  tile.loads.push_back(noise);
  if (tile.has_kernel() && chip.generation == Generation::blackhole) {
    tile.writes = job::reset_register_writes(tile.images);
  }
  job::Plan plan{};
  plan.chip = chip;
  plan.done = {{{tile.place, kNeverDone, 0x600DF00D}, "the word", {}, {}}};
  plan.tiles = {std::move(tile)};
  return plan;
}

struct Ending {
  std::string diagnosis;
  Cycle cycles;
  job::Bytes l1 = {};

  bool operator==(const Ending&) const = default;
};

Ending run(const job::Plan& plan, const SimulatorOptions& options) {
  Simulator simulator(plan.chip, options);
  trace::Recorder recorder(simulator, {}, options.check);
  const job::Outcome outcome = job::run(plan, simulator, kMaxCycles, {}, &recorder);
  if (outcome.exit_status < kExitUndefined || outcome.report.findings.empty()) {
    fmt::print(stderr, "the run ended with status {} and no diagnosis\n", outcome.exit_status);
    abort();
  }
  for (const Finding& finding : outcome.report.findings) explain::text_of(finding);
  const Finding& last = outcome.report.findings.back();
  Ending ending{last.kind + ": " + last.message, outcome.report.cycles};
  // A part that is woken in vain puts off the moment when the chip is seen to have stopped.
  if (last.message.starts_with("deadlock")) ending.cycles = 0;
  if (std::getenv("TENSIM_FUZZ_VERBOSE") != nullptr) fmt::print("{}", explain::text_of(last));
  ending.l1.resize(kNoise + kNoiseBytes);
  simulator.read(plan.tiles[0].place, 0, ending.l1);
  return ending;
}

}  // namespace

const ChipDescription& chip_for(uint8_t first_byte) {
  static const std::array chips = {built_in_chip("blackhole").value(),
                                   built_in_chip("wormhole").value()};
  return chips[first_byte % 2];
}

void execute(const ChipDescription& chip, const Code& code, bool check_the_fast_run) {
  const job::Plan plan = plan_for(chip, code);
  const Ending fast = run(plan, {.scheduler = SchedulerKind::fast, .check = check_the_fast_run});
  const Ending clocked =
      run(plan, {.scheduler = SchedulerKind::clocked, .check = !check_the_fast_run});
  if (fast == clocked) return;
  fmt::print(stderr, "the schedulers disagree{}\n  fast, cycle {}: {}\n  clocked, cycle {}: {}\n",
             fast.l1 == clocked.l1 ? "" : " on L1", fast.cycles, fast.diagnosis, clocked.cycles,
             clocked.diagnosis);
  abort();
}

}  // namespace tensim::fuzz
