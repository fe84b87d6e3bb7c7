#include "models/riscv/csr_file.hpp"

#include <fmt/format.h>

#include "models/common/fault.hpp"

namespace tensim::riscv {
namespace {

constexpr uint32_t kCfg0 = 0x7C0;
constexpr uint32_t kPmaCfg0 = 0x7C1;
constexpr uint32_t kPmaCfg1 = 0x7C2;
constexpr uint32_t kFirstStatus = 0xBC0;
constexpr uint32_t kFirstStreamStatus = 0xBC2;
constexpr uint32_t kLastStatus = 0xBC9;

std::optional<uint32_t> constant_value(uint32_t number) {
  switch (number) {
    case 0x300: return 0x80006600;  // mstatus
    case 0x301: return 0x40201123;  // misa
    case 0xF14: return 0;           // mhartid
    default: return std::nullopt;
  }
}

// mcycle and minstret, their high halves, and the user-level aliases of all four.
bool is_counter(uint32_t number) {
  return (number & ~0x82U) == 0xB00 || (number & ~0x82U) == 0xC00;
}
bool counts_instructions(uint32_t number) { return bit(number, 1); }
unsigned half_shift(uint32_t number) { return bit(number, 7) ? 32 : 0; }

}  // namespace

uint32_t CsrFile::read(uint32_t number, const Progress& progress) const {
  if (number == kCfg0) return cfg0_;
  if (const std::optional<uint32_t> value = constant_value(number)) return *value;
  if (is_counter(number)) {
    return (counts_instructions(number) ? progress.instructions + instruction_offset_
                                        : progress.cycles + cycle_offset_) >>
           half_shift(number);
  }
  check_is_storage(number);
  const auto stored = storage_.find(number);
  if (stored != storage_.end()) return stored->second;
  if (is_status(number)) throw_not_modelled("the value at which a status CSR was frozen");
  return 0;
}

// Cores B and NC have scratch registers in place of the streams' status.
bool CsrFile::is_status(uint32_t number) const {
  return kFirstStatus <= number && number <= kLastStatus &&
         (number < kFirstStreamStatus || is_trisc(core_));
}

std::optional<unsigned> CsrFile::live_status(uint32_t number) const {
  if (!is_status(number) || status_is_frozen()) return std::nullopt;
  return number - kFirstStatus;
}

void CsrFile::write(uint32_t number, uint32_t value, const Progress& progress) {
  if (number == kCfg0) {
    cfg0_ = value;
    std::erase_if(storage_,
                  [this](const auto& entry) { return live_status(entry.first).has_value(); });
  } else if (is_counter(number)) {
    (counts_instructions(number) ? instruction_offset_ : cycle_offset_) +=
        (uint64_t{value} - read(number, progress)) << half_shift(number);
  } else if (!constant_value(number) && !live_status(number)) {
    check_is_storage(number);
    storage_[number] = value;
    strongly_ordered_ = bit(storage_[kPmaCfg0] | storage_[kPmaCfg1], 0);
  }
}

void CsrFile::check_is_storage(uint32_t number) const {
  const auto within = [number](uint32_t first, uint32_t last) {
    return first <= number && number <= last;
  };
  // mcountinhibit, the event selectors, and the scratch registers.
  if (number == 0x320 || within(0x323, 0x324) || within(0x7C1, 0x7C6)) return;
  if (within(kFirstStatus, kLastStatus)) return;
  if (within(0xB03, 0xB04) || within(0xB83, 0xB84)) throw_not_modelled("the cores' event counters");
  if (number == 0xBCA) throw_not_modelled("interrupts");
  throw_undefined(fmt::format("CSR {:#x} does not exist", number));
}

}  // namespace tensim::riscv
