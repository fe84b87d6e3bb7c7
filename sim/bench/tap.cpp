#include "sim/bench/tap.hpp"

#include "sim/bench/support.hpp"

namespace tensim::bench::detail {
namespace {

using event::Use;

Transaction origin_of(const Instruction& instruction) {
  return {0, {}, unit_for(instruction), instruction.word, instruction.thread, instruction.pc};
}

// The lowest row number that a mapping takes to this row of storage.
unsigned row_stored_at(unsigned storage_row, bool wide, const DestMapping& mapping) {
  constexpr unsigned kModes = 8;
  static const auto kRows = [] {
    std::vector<std::array<uint16_t, kDestRows>> rows(kModes);
    for (unsigned mode = 0; mode < kModes; ++mode) {
      const DestMapping forward{bit(mode, 0), bit(mode, 1)};
      for (unsigned row = kDestRows; row-- > 0;)
        rows[mode][forward.rows(row, 1, bit(mode, 2)).storage[0]] = row;
    }
    return rows;
  }();
  const bool spreads = wide || mapping.always_spread;
  return kRows[(mapping.remap ? 1 : 0) + (mapping.swizzle ? 2 : 0) + (spreads ? 4 : 0)]
              [storage_row];
}

std::array<UnitMonitor*, 5> units_of(Monitor& monitor) {
  return {&monitor.unpacker0, &monitor.unpacker1, &monitor.matrix, &monitor.vector,
          &monitor.packer};
}

struct Publisher {
  Monitor& monitor;
  uint64_t cycle;
  Place place;

  template <typename Kind>
  void send(Kind& transaction, tlm::tlm_analysis_port<Kind> UnitMonitor::*port) const {
    transaction.cycle = cycle;
    transaction.place = place;
    if (transaction.unit != Unit::other)
      (units_of(monitor)[static_cast<unsigned>(transaction.unit)]->*port).write(transaction);
  }

  void operator()(InstructionTransaction& transaction) const {
    send(transaction, &UnitMonitor::instructions);
    monitor.instructions.write(transaction);
  }
  void operator()(DestTransaction& transaction) const {
    send(transaction, &UnitMonitor::dest);
    monitor.dest.write(transaction);
  }
  void operator()(L1Transaction& transaction) const { send(transaction, &UnitMonitor::l1); }
  void operator()(std::unique_ptr<SrcTransaction>& held) const { send(*held, &UnitMonitor::src); }
  void operator()(LRegTransaction& transaction) const { send(transaction, &UnitMonitor::lregs); }
};

}  // namespace

Unit unit_for(const Instruction& instruction) {
  switch (isa::unit_of(instruction.word, instruction.chip)) {
    case isa::Unit::unpacker:
      return isa::UNPACR{instruction.word}.unpacker() == 0 ? Unit::unpacker0 : Unit::unpacker1;
    case isa::Unit::matrix: return Unit::matrix;
    case isa::Unit::vector: return Unit::vector;
    case isa::Unit::packer: return Unit::packer;
    default: return Unit::other;
  }
}

DestMapping present_mapping(const Coprocessor& tensix) {
  const ConfigState& config = tensix.config.state();
  return {config.get(0, cfg::DEST_ACCESS_CFG_remap_addrs) != 0,
          config.get(0, cfg::DEST_ACCESS_CFG_swizzle_32b) != 0,
          (config.feature_disable & kDest16IsHighHalf) != 0};
}

Row read_row(const Dest& dest, const DestRows& rows, unsigned index, InvalidRows invalid) {
  DestBlock block{};
  dest.read(rows, invalid, block);
  Row datums;
  for (unsigned column = 0; column < kColumns; ++column) {
    const uint32_t high = block.high[index][column];
    datums[column] = rows.wide ? high << 16 | block.low[index][column] : high;
  }
  return datums;
}

Tap::Tap(MonitorLink monitor, Coprocessor& tensix, const L1Memory& l1, TensixTile* tile)
    : monitor_(std::move(monitor)), tensix_(tensix), l1_(l1), tile_(tile) {
  times_parts = follows_data = true;
  for (unsigned index = 0; index < kLRegs; ++index) lregs_[index] = tensix.sfpu.lreg(index);
}

NodeObserver* Tap::observe(GridPoint place, const Agenda& agenda) {
  if (tile_ != nullptr && place != tile_->place()) return nullptr;
  agenda_ = &agenda;
  return this;
}

void Tap::on(const event::Issue& issue) {
  const Transaction origin = origin_of(issue.instruction);
  if (origin.unit != Unit::other)
    units_[static_cast<unsigned>(origin.unit)].instruction = origin.instruction;
  unpublished_.emplace_back(InstructionTransaction{origin, InstructionTransaction::issued});
}

void Tap::on(const event::Completion& completion) {
  const Transaction origin = origin_of(completion.instruction);
  if (origin.unit == Unit::other) return;
  completions_.emplace(completion.at, origin);
  const auto unit = static_cast<unsigned>(origin.unit);
  if (unit < fills_src_.size() && std::exchange(fills_src_[unit], false))
    add_bank(completion.instruction, SrcTransaction::filled, unit, SrcSide::unpacker);
}

void Tap::on(const event::Activity& activity) {
  const unsigned unit = index_of(activity.part) - index_of(Part::unpacker0);
  if (unit >= kUnits || activity.busy == 0) return;
  units_[unit].busy_until = std::max(units_[unit].busy_until, agenda_->now() + activity.busy);
}

void Tap::on(const event::UnitAccess& access) {
  const Transaction origin = origin_of(access.instruction);
  if (origin.unit == Unit::other || access.address >= l1_.size()) return;
  const std::span<const uint8_t> bytes = l1_.view(access.address, access.bytes);
  unpublished_.emplace_back(
      L1Transaction{origin,
                    access.use == Use::read ? L1Transaction::read : L1Transaction::write,
                    static_cast<uint32_t>(access.address),
                    {bytes.begin(), bytes.end()}});
}

void Tap::on(const event::UnpackStart& start) {
  fills_src_[isa::UNPACR{start.instruction.word}.unpacker()] =
      start.unpacks_to_src || start.clears_src;
}

void Tap::on(const event::SrcAction& action) {
  using What = event::SrcAction::What;
  if (action.what == What::hand_over) {
    if (std::exchange(fills_src_[action.src], false))
      add_bank(action.instruction, SrcTransaction::filled, action.src, SrcSide::unpacker);
    add_bank(action.instruction, SrcTransaction::handed_over, action.src, SrcSide::unpacker);
  } else if (action.what == What::read || action.what == What::release) {
    add_bank(action.instruction,
             action.what == What::read ? SrcTransaction::read : SrcTransaction::released,
             action.src, SrcSide::matrix);
  }
}

void Tap::on(const event::SrcOwnerChange& change) {
  uint32_t& banks = valid_banks_[change.src];
  banks = (banks & ~(1U << change.bank)) | (change.to_matrix ? 1U : 0U) << change.bank;
}

// The matrix and vector units announce their accesses before they make them.
void Tap::on(const event::DestAccess& access) {
  const Transaction origin = origin_of(access.instruction);
  if (origin.unit == Unit::vector) return;
  const auto add = [&](DestTransaction::Kind kind) {
    add_rows(origin, kind, access.rows, access.mapping);
  };
  if (access.use == Use::clear) return add(DestTransaction::clear);
  if (access.use != Use::write) add(DestTransaction::read);
  if (access.use == Use::read) return;
  if (origin.unit != Unit::matrix) return add(DestTransaction::write);
  results_.push_back({origin, access.rows, access.mapping});
}

void Tap::on(const event::ResultLanded& /*landed*/) {
  const Result& result = results_.front();
  add_rows(result.origin, DestTransaction::write, result.rows, result.mapping);
  results_.pop_front();
}

void Tap::on(const event::VectorDestAccess& made) {
  const event::DestAccess& access = made.access;
  add_rows(origin_of(access.instruction),
           access.use == Use::read ? DestTransaction::read : DestTransaction::write, access.rows,
           access.mapping);
}

void Tap::on(const event::CoreDestAccess& access) {
  add_rows({.pc = access.access.pc},
           access.use == Use::read ? DestTransaction::read : DestTransaction::write, access.rows,
           present_mapping(tensix_));
}

void Tap::on(const event::DestClear& clear) {
  for (unsigned row = clear.first_row; row < clear.first_row + clear.rows; ++row) {
    add_rows(origin_of(clear.instruction), DestTransaction::clear,
             DestMapping{}.rows(row, 1, false), {});
  }
}

void Tap::add_rows(const Transaction& origin, DestTransaction::Kind kind, const DestRows& rows,
                   const DestMapping& mapping) {
  for (unsigned index = 0; index < rows.count; ++index) {
    const unsigned stored_at = rows.storage[index];
    const bool valid =
        kind != DestTransaction::clear && tensix_.dest.is_valid(rows.valid_bit[index]);
    unpublished_.emplace_back(
        DestTransaction{origin, kind, row_stored_at(stored_at, rows.wide, mapping), rows.wide,
                        mapping.remap, mapping.swizzle, stored_at, valid,
                        read_row(tensix_.dest, rows, index, InvalidRows::as_stored)});
  }
}

void Tap::add_bank(const Instruction& instruction, SrcTransaction::Kind kind, unsigned src,
                   SrcSide side) {
  const SrcRegisters& registers = src == 0 ? tensix_.srca : tensix_.srcb;
  auto transaction = std::make_unique<SrcTransaction>(
      SrcTransaction{origin_of(instruction), kind, static_cast<Src>(src), registers.bank_of(side)});
  for (unsigned row = 0; row < kSrcRows; ++row)
    transaction->rows[row] = registers.read(transaction->bank).row(row);
  unpublished_.emplace_back(std::move(transaction));
}

void Tap::add_lreg_changes() {
  for (unsigned index = 0; index < kLRegs; ++index) {
    const Lanes& lanes = tensix_.sfpu.lreg(index);
    if (lanes == lregs_[index]) continue;
    lregs_[index] = lanes;
    unpublished_.emplace_back(LRegTransaction{{.unit = Unit::vector}, index, lanes});
  }
}

void Tap::publish(uint64_t cycle) {
  add_lreg_changes();
  const auto later = completions_.lower_bound(agenda_->now());
  for (auto due = completions_.begin(); due != later; due = completions_.erase(due))
    unpublished_.emplace_back(
        InstructionTransaction{due->second, InstructionTransaction::completed});
  const Place place = tile_ != nullptr ? place_of(tile_->place()) : Place{};
  for (Any& transaction : std::exchange(unpublished_, {})) {
    if (*monitor_ != nullptr) std::visit(Publisher{**monitor_, cycle, place}, transaction);
  }
}

void Tap::update_signals() {
  if (*monitor_ == nullptr) return;
  Monitor& monitor = **monitor_;
  for (unsigned index = 0; UnitMonitor * unit : units_of(monitor)) {
    const UnitState& state = units_[index++];
    unit->busy = state.busy_until != 0 && state.busy_until >= agenda_->now();
    unit->instruction = state.instruction;
  }
  for (unsigned core = 0; tile_ != nullptr && core < kCores; ++core) {
    const std::optional<CoreRegisters> registers = tile_->registers_of(static_cast<CoreId>(core));
    monitor.running[core] = registers.has_value();
    monitor.pc[core] = registers ? registers->pc : 0;
  }
  for (unsigned index = 0; index < kSemaphoreCount; ++index)
    monitor.semaphores[index] = tensix_.sync_unit.semaphore_value(index);
  monitor.srca_valid = valid_banks_[0];
  monitor.srcb_valid = valid_banks_[1];
  const DestMapping mapping = present_mapping(tensix_);
  monitor.remap = mapping.remap;
  monitor.swizzle = mapping.swizzle;
}

}  // namespace tensim::bench::detail
