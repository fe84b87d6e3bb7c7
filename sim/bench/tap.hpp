// Turns the events of a tile, or of a lone backend, into a Monitor's transactions and signals.
#pragma once

#include <deque>
#include <map>
#include <tensim/monitor.hpp>
#include <variant>

#include "models/tile/tensix_tile.hpp"

namespace tensim::bench::detail {

using MonitorLink = std::shared_ptr<Monitor*>;

Unit unit_for(const Instruction& instruction);
DestMapping present_mapping(const Coprocessor& tensix);
Row read_row(const Dest& dest, const DestRows& rows, unsigned index, InvalidRows invalid);

// Subscribers hear nothing until the cycle is over, so they may use the device as they like.
class Tap final : public NodeObserver, public ChipObserver {
 public:
  // `tile` is null for a lone backend.
  Tap(MonitorLink monitor, Coprocessor& tensix, const L1Memory& l1, TensixTile* tile);

  NodeObserver* observe(GridPoint place, const Agenda& agenda) override;
  // After each cycle, with the number that the bench knows it by.
  void publish(uint64_t cycle);
  void update_signals();
  // An access by the bench itself.
  void note(DestTransaction::Kind kind, const DestRows& rows, const DestMapping& mapping) {
    add_rows({}, kind, rows, mapping);
  }

  using NodeObserver::on;
  void on(const event::Issue& issue) override;
  void on(const event::Completion& completion) override;
  void on(const event::Activity& activity) override;
  void on(const event::UnitAccess& access) override;
  void on(const event::UnpackStart& start) override;
  void on(const event::SrcAction& action) override;
  void on(const event::SrcOwnerChange& change) override;
  void on(const event::DestAccess& access) override;
  void on(const event::ResultLanded& landed) override;
  void on(const event::VectorDestAccess& made) override;
  void on(const event::CoreDestAccess& access) override;
  void on(const event::DestClear& clear) override;

 private:
  using Any = std::variant<InstructionTransaction, DestTransaction, L1Transaction,
                           std::unique_ptr<SrcTransaction>, LRegTransaction>;
  struct Result {
    Transaction origin;
    DestRows rows;
    DestMapping mapping;
  };
  struct UnitState {
    Cycle busy_until = 0;
    uint32_t instruction = 0;
  };
  static constexpr unsigned kUnits = 5;
  static constexpr unsigned kLRegs = 17;

  void add_rows(const Transaction& origin, DestTransaction::Kind kind, const DestRows& rows,
                const DestMapping& mapping);
  void add_bank(const Instruction& instruction, SrcTransaction::Kind kind, unsigned src,
                SrcSide side);
  void add_lreg_changes();

  MonitorLink monitor_;
  Coprocessor& tensix_;
  const L1Memory& l1_;
  TensixTile* tile_;
  const Agenda* agenda_ = nullptr;
  std::vector<Any> unpublished_;
  std::multimap<Cycle, Transaction> completions_;
  std::deque<Result> results_;  // On their way from the matrix unit to DEST.
  std::array<bool, 2> fills_src_{};
  std::array<uint32_t, 2> valid_banks_{};
  std::array<UnitState, kUnits> units_;
  std::array<Lanes, kLRegs> lregs_;
};

}  // namespace tensim::bench::detail
