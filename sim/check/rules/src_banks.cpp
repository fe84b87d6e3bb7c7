#include "sim/check/rules/src_banks.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "models/tensix/frontend/wait_conditions.hpp"

namespace tensim::check {
namespace {

constexpr Hazard kMoveIntoForeignBank{
    "src-bank", Severity::error, "but the move does not wait for the bank to be math's",
    "put STALLWAIT(STALL_MATH, MATH | SRCA_VLD), or its SrcB twin, before the move"};
constexpr Hazard kBareRelease{
    "src-bank", Severity::error, "but the release does not wait for the bank to be math's",
    "put STALLWAIT(STALL_MATH, MATH | SRCA_VLD), or its SrcB twin, before the release; or release "
    "only what was handed over"};
constexpr Hazard kBankStillInUse{"src-bank", Severity::error,
                                 "without waiting for math to release the bank",
                                 "put a STALLWAIT on SRCA_CLR or SRCB_CLR before it"};
constexpr Hazard kValidOvertakesData{
    "src-bank", Severity::error, "which can happen before the data has landed",
    "put a STALLWAIT on {} between them, or let the UNPACR set valid"};
constexpr Hazard kClearOvertakesData{"src-bank", Severity::warning,
                                     "straight after; a clear that sets valid has been seen to "
                                     "overtake data, and the rule is not public",
                                     "put a STALLWAIT on {} between them"};
constexpr Hazard kResetUnderUnpacker{"src-bank", Severity::error, "and nothing orders the two",
                                     "do that only while the unpacker is known to be idle"};
constexpr Hazard kNeverReleased{"src-bank", Severity::warning,
                                "but math never releases it, so the next kernel starts out of step",
                                "match every hand-over with a release"};
constexpr Hazard kNeverHandedOver{
    "src-bank", Severity::warning,
    "though it was not handed over, which puts math and the unpacker out of step",
    kNeverReleased.fix};
constexpr Hazard kDummyCopied{
    "src-bank", Severity::warning,
    "but it came with no data, so math and the unpacker may be out of step",
    "send tiles and dummy valids in the order in which math takes them"};
constexpr Hazard kUnwrittenSrc{"undefined", Severity::warning,
                               "but nothing has written or cleared it since the chip was reset",
                               "unpack into the bank, or clear it, before setting it valid"};

// An instruction this far behind a bank flip finds it out of the matrix unit's pipeline.
constexpr Time kFlipDistance = 6;
// A dummy valid this close behind an UNPACR is done before that has moved a face.
constexpr Time kDummyDistance = 3;

std::string bank_name(unsigned src, unsigned bank) {
  return fmt::format("Src{} bank {}", src == 0 ? 'A' : 'B', bank);
}

}  // namespace

void SrcBankRule::report(const Hazard& hazard, unsigned src, unsigned bank, const Party& first,
                         const Party& second) {
  node_.log.report(hazard, first, second, [=] { return bank_name(src, bank); });
}

void SrcBankRule::start_unpack(const Act& act, const event::UnpackStart& start) {
  using Waits = event::UnpackStart::Waits;
  const unsigned index = act.touch.unit() == ThreadLane::unpacker1 ? 1 : 0;
  Src& src = srcs_[index];
  Clock& clock = node_.unpacker(index);
  clock.join(node_.thread(act.touch.thread()).clock_at_issue(act.touch.unit(), act.touch.time));
  for (unsigned bank = 0; start.waits != Waits::no && bank < 2; ++bank) {
    // Math's bank is free only once it has released all that it was given.
    const Signal& release = src.banks[bank].release;
    if ((start.waits == Waits::for_matrix_bank || bank == src.unpacker_bank) && release.released &&
        !release.touch.started_before(clock)) {
      clock.join(*release.released);
    }
  }
  const Touch previous = std::exchange(src.last_unpack, start.unpacks_to_src ? act.touch : Touch{});
  if (!start.unpacks_to_src && !start.clears_src) return;
  if (start.clears_src && !node_.on_wormhole() &&
      isa::UNPACR_NOP{act.touch.word}.set_dvalid() != 0 &&
      node_.follows_directly(previous, act.touch)) {
    report(kClearOvertakesData, index, src.unpacker_bank, {previous, "fills the bank before"},
           {act.touch, "clears"});
  }
  use_as_unpacker(act, index, "writes");
  Bank& bank = src.banks[src.unpacker_bank];
  bank.fill = act.touch;
  bank.has_data |= start.unpacks_to_src;
  bank.written = true;
}

void SrcBankRule::use_as_unpacker(const Act& act, unsigned src, std::string_view verb) {
  const unsigned index = srcs_[src].unpacker_bank;
  Bank& bank = srcs_[src].banks[index];
  if (const auto intrusion = std::exchange(bank.intrusion, std::nullopt)) {
    if (!intrusion->party.touch.started_before(act.clock)) {
      report(*intrusion->hazard, src, index, {act.touch, verb}, intrusion->party);
    } else if (intrusion->hazard == &kBareRelease) {
      report(kNeverHandedOver, src, index, intrusion->party, {});
    }
  }
  if (bank.matrix_owns) {
    report(kBankStillInUse, src, index, {bank.hand_over.touch, "hands over"}, {act.touch, verb});
  } else if (!bank.release.touch.started_before(act.clock)) {
    report(kBankStillInUse, src, index, {bank.release.touch, "releases"}, {act.touch, verb});
  }
}

void SrcBankRule::hand_over(const Act& act, unsigned src) {
  use_as_unpacker(act, src, "hands over");
  Bank& bank =
      srcs_[src].banks[std::exchange(srcs_[src].unpacker_bank, srcs_[src].unpacker_bank ^ 1)];
  Clock released = act.clock;
  released.raise(act.touch.lane, act.touch.time);
  bank.hand_over = {act.touch, share(released)};
  bank.matrix_owns = true;
  bank.acquired_by = 0;
}

void SrcBankRule::read(const Act& act, unsigned src) {
  Bank& bank = srcs_[src].banks[srcs_[src].matrix_bank];
  if (!bank.written) report(kUnwrittenSrc, src, srcs_[src].matrix_bank, {act.touch, "reads"}, {});
  const bool copies =
      act.touch.opcode() == isa::Opcode::MOVA2D || act.touch.opcode() == isa::Opcode::MOVB2D;
  if (copies && !bank.has_data && bank.hand_over.touch.opcode() == isa::Opcode::UNPACR_NOP)
    report(kDummyCopied, src, srcs_[src].matrix_bank, {bank.hand_over.touch, "hands over"},
           {act.touch, "copies"});
  const unsigned thread = act.touch.thread();
  if (bit(bank.acquired_by, thread) || !bank.hand_over.released) return;
  bank.acquired_by |= 1U << thread;
  node_.thread(thread).learning().join(*bank.hand_over.released);
}

// A dummy valid that goes with an UNPACR of the other register is there before that one's data, if
// it is issued just before, or just after from the same MOP or REPLAY.
bool SrcBankRule::comes_with_data(const Act& act, unsigned src) const {
  const Touch& dummy = srcs_[src].banks[srcs_[src].matrix_bank].hand_over.touch;
  return dummy.opcode() == isa::Opcode::UNPACR_NOP &&
         std::ranges::any_of(srcs_[src ^ 1].banks, [&](const Bank& other) {
           const Touch& data = other.hand_over.touch;
           return data.opcode() == isa::Opcode::UNPACR && data.same_agent(dummy) &&
                  data.finished_before(act.clock) &&
                  (dummy.time < data.time ||
                   (dummy.pc == data.pc && dummy.time - data.time <= kDummyDistance));
         });
}

void SrcBankRule::use_as_matrix(const Act& act, unsigned src, std::string_view verb,
                                const Hazard& hazard) {
  Bank& bank = srcs_[src].banks[srcs_[src].matrix_bank];
  if (bank.matrix_owns) {
    if (!bank.hand_over.touch.finished_before(act.clock) &&
        !(&hazard == &kBareRelease && comes_with_data(act, src)))
      report(hazard, src, srcs_[src].matrix_bank, {bank.hand_over.touch, "hands over"},
             {act.touch, verb});
  } else if (!bank.fill.finished_before(act.clock)) {
    report(hazard, src, srcs_[src].matrix_bank, {bank.fill, "writes"}, {act.touch, verb});
  } else if (!bank.intrusion || bank.intrusion->hazard == &kResetUnderUnpacker) {
    bank.intrusion = {{act.touch, verb}, &hazard};
  }
}

void SrcBankRule::act_on(const Act& act, const event::SrcAction& action) {
  using What = event::SrcAction::What;
  Src& src = srcs_[action.src];
  Bank& own = src.banks[src.matrix_bank];
  switch (action.what) {
    case What::hand_over: return hand_over(act, action.src);
    case What::scalar_write: {
      Bank& bank = src.banks[src.unpacker_bank];
      if (bank.release.released)
        node_.thread(act.touch.thread()).learning().join(*bank.release.released);
      bank.written = bank.has_data = true;
      return;
    }
    case What::read: return read(act, action.src);
    case What::move_into:
      own.written = own.has_data = true;
      return use_as_matrix(act, action.src, "moves data into", kMoveIntoForeignBank);
    case What::release:
      use_as_matrix(act, action.src, "releases", kBareRelease);
      own.has_data = false;
      if (std::exchange(own.matrix_owns, false)) own.release = {act.touch, share(act.clock)};
      return;
    case What::flip:
      src.matrix_bank ^= 1;
      src.flip = act.touch;
      return;
  }
}

void SrcBankRule::disturb(const Act& act, unsigned src, unsigned index, std::string_view verb) {
  Bank& bank = srcs_[src].banks[index];
  if (!bank.fill.finished_before(act.clock)) {
    report(kResetUnderUnpacker, src, index, {bank.fill, "writes"}, {act.touch, verb});
  } else if (!bank.matrix_owns && !bank.intrusion) {
    bank.intrusion = {{act.touch, verb}, &kResetUnderUnpacker};
  }
}

void SrcBankRule::issue(const Act& act) {
  const uint32_t word = act.touch.word;
  for (unsigned index = 0; index < srcs_.size(); ++index) {
    Src& src = srcs_[index];
    if (act.touch.opcode() == isa::Opcode::SETDVALID && bit(word, index)) {
      const Touch& issued = src.last_issued;
      if (issued.order(act.clock) == Order::started) {
        report(kValidOvertakesData, index, src.unpacker_bank, {issued, "writes"},
               {act.touch, "hands over"});
      }
      hand_over(act, index);
    } else if (act.touch.unit() == unpacker_lane(index)) {
      src.last_issued = act.touch;
    } else if (act.touch.opcode() == isa::Opcode::ZEROSRC && bit(word, index)) {
      const isa::ZEROSRC operands{word};
      const unsigned named = operands.write_mode() != 0 ? src.matrix_bank : src.unpacker_bank;
      for (unsigned bank = 0; bank < 2; ++bank) {
        if (operands.bank_mask() == 0 && bank != named) continue;
        disturb(act, index, bank, "clears");
        src.banks[bank].written = true;
      }
    } else if (act.touch.opcode() == isa::Opcode::CLEARDVALID && bit(word, 0)) {
      for (unsigned bank = 0; bank < 2; ++bank) {
        src.banks[bank].matrix_owns = false;
        disturb(act, index, bank, "resets");
      }
      src.unpacker_bank = src.matrix_bank = 0;
    }
  }
}

void SrcBankRule::wait_met(const Instruction& wait, uint32_t conditions, Clock& awaited) {
  const ThreadOrder& thread = node_.thread(wait.thread);
  waiting::for_each_condition(conditions, node_.chip, [&](unsigned condition, unsigned) {
    if (condition == waiting::kSrcaFree || condition == waiting::kSrcbFree) {
      const Src& src = srcs_[condition - waiting::kSrcaFree];
      if (const auto& released = src.banks[src.unpacker_bank].release.released)
        awaited.join(*released);
    } else if (condition == waiting::kSrcaValid || condition == waiting::kSrcbValid) {
      const Src& src = srcs_[condition - waiting::kSrcaValid];
      // Behind a flip that is still in the pipeline, the test can pass on the old bank.
      if (src.flip.lane == lane_of(wait.thread, ThreadLane::matrix) &&
          !src.flip.finished_before(awaited) && !src.flip.finished_before(thread.clock()) &&
          thread.time_of(wait) - src.flip.time < kFlipDistance) {
        return;
      }
      if (const auto& released = src.banks[src.matrix_bank].hand_over.released)
        awaited.join(*released);
    }
  });
}

void SrcBankRule::report_leftovers(FindingLog& log) const {
  constexpr unsigned kMathThread = 1;
  for (unsigned src = 0; src < srcs_.size(); ++src) {
    for (unsigned index = 0; index < 2; ++index) {
      const Bank& bank = srcs_[src].banks[index];
      const auto name = [=] { return bank_name(src, index); };
      const Touch& flip = srcs_[src].flip;
      if (bank.matrix_owns && node_.has_finished(flip ? flip.thread() : kMathThread))
        log.report(kNeverReleased, {bank.hand_over.touch, "hands over"}, {}, name);
      if (bank.intrusion && bank.intrusion->hazard == &kBareRelease)
        log.report(kNeverHandedOver, bank.intrusion->party, {}, name);
    }
  }
}

}  // namespace tensim::check
