#include "sim/coverage/collector.hpp"

#include <deque>

#include "models/chip/floorplan.hpp"
#include "models/tensix/dest/dest_mapping.hpp"
#include "models/tensix/frontend/mop_expander.hpp"
#include "models/tensix/instruction.hpp"
#include "sim/coverage/bins.hpp"
#include "sim/coverage/modifiers.hpp"
#include "sim/profile/activity_tracker.hpp"

namespace tensim::coverage {

// Of all tiles together.
struct Tally {
  struct OfOpcode {
    uint64_t count = 0;
    std::vector<std::array<uint64_t, 32>> modifiers;
  };

  std::array<OfOpcode, 256> opcodes;
  std::map<unsigned, uint64_t> phases;
  std::map<ConversionBin, uint64_t> conversions;
  std::map<ArithmeticBin, uint64_t> arithmetic;
  std::map<DestBin, uint64_t> dest_modes;
  std::map<std::pair<DestUser, unsigned>, uint64_t> dest_halves;
  uint64_t high_halves = 0;
  std::array<uint64_t, kStallReasons> stalls{};
};

class TileCollector final : public profile::ActivityTracker {
 public:
  TileCollector(const Agenda& agenda, Tally& tally) : ActivityTracker(agenda), tally_(tally) {
    follows_data = true;
  }

  using ActivityTracker::on;
  // The front end's own instructions never reach the gate.
  void on(const event::Push& push) override {
    const Instruction& instruction = push.instruction;
    if (unit_of(instruction) == isa::Unit::frontend) count(instruction);
    if (instruction.opcode() == isa::Opcode::MOP_CFG)
      expanders_[instruction.thread].set_mask_high({instruction.word});
  }
  // Nor do the REPLAYs within a MOP.
  void on(const event::MopExpanded& expanded) override {
    const auto is_replay = [](uint32_t word) {
      return isa::opcode_of(word) == isa::Opcode::REPLAY;
    };
    if (std::ranges::none_of(expanded.config, is_replay)) return;
    Instruction emitted = expanded.mop;
    MopExpander& expander = expanders_[emitted.thread];
    std::ranges::copy(expanded.config, expander.config.begin());
    for (expander.start({emitted.word}); expander.expanding();) {
      emitted.word = expander.next();
      if (is_replay(emitted.word)) count(emitted);
    }
  }
  void on(const event::Issue& issue) override { count(issue.instruction); }

  void on(const event::Conversion& conversion) override {
    using enum ConversionBin::Path;
    const auto unpack = conversion.unpacks_to_dest ? unpack_to_dest : unpack_to_src;
    ++tally_.conversions[{conversion.unit == Part::packer ? pack : unpack, conversion.from,
                          conversion.to}];
  }
  void on(const event::MatrixArithmetic& arithmetic) override {
    ++tally_.arithmetic[{arithmetic.mode.a, arithmetic.mode.b, arithmetic.mode.dest_32b}];
    ++tally_.phases[arithmetic.mode.phase];
  }

  void on(const event::DestAccess& access) override {
    const isa::Unit unit = unit_of(access.instruction);
    if (unit == isa::Unit::vector) return;  // It is counted when it happens.
    count(unit == isa::Unit::matrix   ? DestUser::matrix
          : unit == isa::Unit::packer ? DestUser::packer
                                      : DestUser::unpacker,
          access.use, access.rows, access.mapping);
  }
  void on(const event::VectorDestAccess& made) override {
    count(DestUser::vector, made.access.use, made.access.rows, made.access.mapping);
  }
  void on(const event::CoreDestAccess& access) override {
    count(DestUser::core, access.use == event::Use::read ? access.use : event::Use::write,
          access.rows, {});
  }

 private:
  static isa::Unit unit_of(const Instruction& instruction) {
    return isa::unit_of(instruction.word, instruction.chip);
  }

  void count(const Instruction& instruction) {
    const unsigned opcode = instruction.word >> 24;
    const std::vector<Modifier>& modifiers = opcode_bins(instruction.chip)[opcode].modifiers;
    Tally::OfOpcode& counts = tally_.opcodes[opcode];
    ++counts.count;
    counts.modifiers.resize(modifiers.size());
    for (size_t index = 0; index < modifiers.size(); ++index) {
      for (uint32_t left = modifiers[index].hit_by(instruction.word); left != 0; left &= left - 1)
        ++counts.modifiers[index][std::countr_zero(left)];
    }
  }

  void count(DestUser user, event::Use use, const DestRows& rows, const DestMapping& mapping) {
    if (rows.count == 0) return;
    ++tally_.dest_modes[{user, use, rows.wide, mapping.remap, rows.wide && mapping.swizzle}];
    for (const unsigned half : {0, 1}) {
      if (bit(rows.halves(), half)) ++tally_.dest_halves[{user, half}];
    }
    if (!rows.wide && mapping.always_spread) ++tally_.high_halves;
  }

  void on_change(Part part, Cycle /*at*/, const profile::PartState& state) override {
    if (std::exchange(reasons_[index_of(part)], state.reason) != state.reason)
      ++tally_.stalls[static_cast<unsigned>(state.reason)];
  }

  Tally& tally_;
  std::array<StallReason, kParts> reasons_{};
  std::array<MopExpander, kThreads> expanders_;
};

namespace {

void add_instructions(const Tally& tally, Generation chip, ChipCoverage& coverage) {
  for (unsigned opcode = 0; opcode < tally.opcodes.size(); ++opcode) {
    const OpcodeBins& bins = opcode_bins(chip)[opcode];
    const Tally::OfOpcode& counts = tally.opcodes[opcode];
    if (bins.mnemonic == nullptr) continue;
    coverage.add(kOpcodes, bins.mnemonic, counts.count);
    for (size_t index = 0; index < counts.modifiers.size(); ++index) {
      const Modifier& modifier = bins.modifiers[index];
      for (uint32_t left = modifier.bins; left != 0; left &= left - 1) {
        const unsigned bin = std::countr_zero(left);
        coverage.add(kModifiers, modifier.name_of(bins.mnemonic, bin),
                     counts.modifiers[index][bin]);
      }
    }
  }
  for (const auto& [phase, count] : tally.phases) coverage.add(kModifiers, phase_bin(phase), count);
}

}  // namespace

struct Collector::Parts {
  Floorplan floorplan;
  Tally tally = {};
  std::deque<TileCollector> tiles = {};
};

Collector::Collector(const ChipDescription& chip) : parts_(new Parts{Floorplan(chip)}) {}
Collector::~Collector() = default;

NodeObserver* Collector::observe(GridPoint place, const Agenda& agenda) {
  if (parts_->floorplan.kind_at(place) != TileKind::tensix) return nullptr;
  return &parts_->tiles.emplace_back(agenda, parts_->tally);
}

Coverage Collector::take(Cycle now) {
  for (TileCollector& tile : parts_->tiles) tile.flush(now);
  const Generation chip = parts_->floorplan.generation();
  const Tally& tally = parts_->tally;
  ChipCoverage coverage{1};
  add_instructions(tally, chip, coverage);
  const auto add_named = [&coverage](Group group, const auto& counts) {
    for (const auto& [bin, count] : counts) coverage.add(group, bin.name(), count);
  };
  add_named(kFormatPairs, tally.conversions);
  add_named(kFormatPairs, tally.arithmetic);
  add_named(kDestModes, tally.dest_modes);
  for (const auto& [bin, count] : tally.dest_halves)
    coverage.add(kDestModes, half_bin(bin.first, bin.second), count);
  coverage.add(kDestModes, kHighHalfBin, tally.high_halves);
  for (unsigned index = 0; index < kStallReasons; ++index) {
    const auto reason = static_cast<StallReason>(index);
    if (is_stall(reason)) coverage.add(kStalls, std::string(name_of(reason)), tally.stalls[index]);
  }
  return {{{chip, coverage}}};
}

}  // namespace tensim::coverage
