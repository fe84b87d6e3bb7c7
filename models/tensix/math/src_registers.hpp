#pragma once

#include <systemc>

#include "models/common/stall.hpp"
#include "models/numeric/matrix_types.hpp"
#include "models/observe/observer.hpp"
#include "models/tensix/data_format.hpp"

namespace tensim {

inline constexpr unsigned kSrcRows = 64;

struct SrcBank {
  std::array<SrcBlock, kSrcRows / kBlockRows> blocks{};
  // What the unpacker was producing when it handed the bank over.
  FormatCode implied_format = FormatCode::fp32;
  // Differs after every modification, and between the two banks.
  uint64_t version = 0;

  SrcRow& row(unsigned index) { return blocks[index % kSrcRows / kBlockRows][index % kBlockRows]; }
  const SrcRow& row(unsigned index) const {
    return blocks[index % kSrcRows / kBlockRows][index % kBlockRows];
  }
  void fill(uint32_t value) {
    for (SrcBlock& block : blocks) {
      for (SrcRow& datums : block) datums.fill(value);
    }
  }
};

// Each side points at one of the two banks, and each bank belongs to one side.
enum class SrcSide : uint8_t { unpacker, matrix };

class SrcIf : public virtual sc_core::sc_interface {
 public:
  virtual unsigned bank_of(SrcSide side) const = 0;
  // Stalls until the bank that `pointer` points at belongs to `owner`.
  virtual Stall owned_by(SrcSide owner, SrcSide pointer) = 0;
  virtual const SrcBank& read(unsigned bank) const = 0;
  virtual SrcBank& modify(unsigned bank) = 0;
  // Gives the bank that `side` points at to the other side.
  virtual void give_away(SrcSide side) = 0;
  virtual void flip(SrcSide side) = 0;
  virtual void reset_ownership() = 0;
};

// SrcA or SrcB.
class SrcRegisters final : public sc_core::sc_module, public SrcIf {
 public:
  enum class Which { a, b };
  NodeObserver* observer = nullptr;

  SrcRegisters(const sc_core::sc_module_name& name, Which which)
      : sc_module(name),
        no_data_(which == Which::a ? StallReason::srca_data : StallReason::srcb_data),
        no_space_(which == Which::a ? StallReason::srca_space : StallReason::srcb_space) {}

  unsigned bank_of(SrcSide side) const override { return pointers_[static_cast<unsigned>(side)]; }

  SrcSide owner_of(unsigned bank) const { return owners_[bank]; }

  Stall owned_by(SrcSide owner, SrcSide pointer) override {
    if (owners_[bank_of(pointer)] == owner) return {};
    return {owner == SrcSide::matrix ? no_data_ : no_space_, &changed_};
  }

  const SrcBank& read(unsigned bank) const override { return banks_[bank]; }

  SrcBank& modify(unsigned bank) override {
    banks_[bank].version = ++modifications_;
    return banks_[bank];
  }

  void give_away(SrcSide side) override {
    set_owner(bank_of(side), side == SrcSide::matrix ? SrcSide::unpacker : SrcSide::matrix);
    changed_.wake_all();
  }

  void flip(SrcSide side) override {
    pointers_[static_cast<unsigned>(side)] ^= 1;
    changed_.wake_all();
  }

  void reset_ownership() override {
    for (const unsigned bank : {0, 1}) set_owner(bank, SrcSide::unpacker);
    pointers_ = {};
    changed_.wake_all();
  }

 private:
  void set_owner(unsigned bank, SrcSide owner) {
    if (std::exchange(owners_[bank], owner) == owner || !is_timing(observer)) return;
    observer->on(event::SrcOwnerChange{no_data_ == StallReason::srca_data ? 0U : 1U, bank,
                                       owner == SrcSide::matrix});
  }

  StallReason no_data_;
  StallReason no_space_;
  std::array<SrcSide, 2> owners_{};
  std::array<unsigned, 2> pointers_{};
  uint64_t modifications_ = 0;
  WaitList changed_;
  std::array<SrcBank, 2> banks_;
};

}  // namespace tensim
