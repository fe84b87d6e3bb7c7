#pragma once

#include <systemc>

#include "models/common/direct_port.hpp"
#include "models/common/stall.hpp"
#include "models/numeric/matrix_types.hpp"
#include "models/observe/observer.hpp"
#include "models/tensix/data_format.hpp"

namespace tensim {

inline constexpr unsigned kSrcRows = 64;

struct SrcBank {
  alignas(64) std::array<SrcBlock, kSrcRows / kBlockRows> blocks{};
  // What the unpacker was producing when it handed the bank over.
  FormatCode implied_format = FormatCode::fp32;
  // Differs after every modification, and between the two banks.
  uint64_t version = 0;

  // Later rows follow in memory.
  SrcRow& row(unsigned index) { return reinterpret_cast<SrcRow*>(&blocks)[index % kSrcRows]; }
  const SrcRow& row(unsigned index) const {
    return reinterpret_cast<const SrcRow*>(&blocks)[index % kSrcRows];
  }
  const SrcBlock& block_with(unsigned row) const { return blocks[row % kSrcRows / kBlockRows]; }
  void fill(uint32_t value) {
    for (SrcBlock& block : blocks) {
      for (SrcRow& datums : block) datums.fill(value);
    }
  }
};

// Each side points at one of the two banks, and each bank belongs to one side.
enum class SrcSide : uint8_t { unpacker, matrix };

// SrcA or SrcB.
class SrcStorage {
 public:
  enum class Which { a, b };
  NodeObserver* observer = nullptr;

  explicit SrcStorage(Which which)
      : no_data_(which == Which::a ? StallReason::srca_data : StallReason::srcb_data),
        no_space_(which == Which::a ? StallReason::srca_space : StallReason::srcb_space) {
    note_change();
  }
  SrcStorage(const SrcStorage&) = delete;
  SrcStorage& operator=(const SrcStorage&) = delete;

  unsigned bank_of(SrcSide side) const { return pointers_[static_cast<unsigned>(side)]; }

  SrcSide owner_of(unsigned bank) const { return owners_[bank]; }

  // Stalls until the bank that `pointer` points at belongs to `owner`.
  Stall owned_by(SrcSide owner, SrcSide pointer) {
    if (owners_[bank_of(pointer)] == owner) return {};
    return {owner == SrcSide::matrix ? no_data_ : no_space_, &changed_};
  }

  const SrcBank& read(unsigned bank) const { return banks_[bank]; }

  SrcBank& modify(unsigned bank) {
    note_modification(banks_[bank]);
    return banks_[bank];
  }

  // The bank that the unpacker points at if it owns that, and otherwise null.
  SrcBank* bank_to_fill() const { return bank_to_fill_; }
  void note_modification(SrcBank& bank) { bank.version = ++modifications_; }

  // Gives the bank that `side` points at to the other side.
  void give_away(SrcSide side) {
    set_owner(bank_of(side), side == SrcSide::matrix ? SrcSide::unpacker : SrcSide::matrix);
    note_change();
  }

  void flip(SrcSide side) {
    pointers_[static_cast<unsigned>(side)] ^= 1;
    note_change();
  }

  void reset_ownership() {
    for (const unsigned bank : {0, 1}) set_owner(bank, SrcSide::unpacker);
    pointers_ = {};
    note_change();
  }

  void list_state(ControlState& state) const;

 private:
  void note_change() {
    const unsigned bank = bank_of(SrcSide::unpacker);
    bank_to_fill_ = owners_[bank] == SrcSide::unpacker ? &banks_[bank] : nullptr;
    changed_.wake_all();
  }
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
  SrcBank* bank_to_fill_ = nullptr;
  WaitList changed_;
  std::array<SrcBank, 2> banks_;
};

class SrcIf : public virtual sc_core::sc_interface {
 public:
  virtual SrcStorage& storage() = 0;
};
using SrcPort = DirectPort<SrcIf, &SrcIf::storage>;

class SrcRegisters final : public sc_core::sc_module, public SrcIf, public SrcStorage {
 public:
  SrcRegisters(const sc_core::sc_module_name& name, Which which)
      : sc_module(name), SrcStorage(which) {}
  SrcStorage& storage() override { return *this; }
};

}  // namespace tensim
