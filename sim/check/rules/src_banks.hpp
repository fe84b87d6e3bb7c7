// SrcA and SrcB: the order that handing a bank over makes, and uses of a bank by a side that is not
// sure to own it.
#pragma once

#include "sim/check/node_order.hpp"

namespace tensim::check {

class SrcBankRule {
 public:
  explicit SrcBankRule(NodeOrder& node) : node_(node) {}

  void start_unpack(const Act& act, const event::UnpackStart& start);
  void act_on(const Act& act, const event::SrcAction& action);
  // For SETDVALID, ZEROSRC, CLEARDVALID and the unpackers' instructions.
  void issue(const Act& act);
  void wait_met(const Instruction& wait, uint32_t conditions, Clock& awaited);

  // A kernel has ended.
  void report_leftovers(FindingLog& log) const;

 private:
  struct Signal {
    Touch touch;
    Ref<const SharedClock> released;
  };
  // What math did to a bank that it did not own. It is judged when the unpacker next comes.
  struct Intrusion {
    Party party;
    const Hazard* hazard;
  };
  struct Bank {
    bool matrix_owns = false;
    bool written = false;
    bool has_data = false;  // Since its last release, and other than zeros.
    Signal hand_over;
    Signal release;
    Touch fill;               // The unpacker's last write.
    uint8_t acquired_by = 0;  // The threads that know of the hand-over.
    std::optional<Intrusion> intrusion;
  };
  struct Src {
    std::array<Bank, 2> banks;
    unsigned unpacker_bank = 0;
    unsigned matrix_bank = 0;
    Touch flip;
    Touch last_unpack;  // That the unpacker took up, if it moved data.
    Touch last_issued;  // To the unpacker.
  };

  void use_as_unpacker(const Act& act, unsigned src, std::string_view verb);
  void use_as_matrix(const Act& act, unsigned src, std::string_view verb, const Hazard& hazard);
  bool comes_with_data(const Act& act, unsigned src) const;
  void disturb(const Act& act, unsigned src, unsigned bank, std::string_view verb);
  void hand_over(const Act& act, unsigned src);
  void read(const Act& act, unsigned src);
  void report(const Hazard& hazard, unsigned src, unsigned bank, const Party& first,
              const Party& second);

  NodeOrder& node_;
  std::array<Src, 2> srcs_;
};

}  // namespace tensim::check
