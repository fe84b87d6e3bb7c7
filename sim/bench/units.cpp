#include <tensim/units.hpp>

#include "sim/bench/backend_parts.hpp"
#include "sim/bench/support.hpp"

namespace tensim::bench {
namespace {

template <bool kPerThread>
cfg::BasicField<kPerThread> checked(cfg::BasicName<kPerThread> name, const ChipDescription& chip,
                                    unsigned words, uint32_t value) {
  const cfg::BasicField<kPerThread> field = name.on(chip.generation);
  const cfg::Layout layout = cfg::layout_of(chip.generation);
  detail::require(field.exists(), "{} does not have this configuration field", chip.name);
  detail::require(words < (kPerThread ? layout.thread_words : layout.bank_words) - field.word,
                  "{} words on from this field is past the end of the configuration", words);
  detail::require(field.extract(field.place(value)) == value,
                  "{:#x} does not fit a configuration field of {} bits", value, field.width);
  return field.plus(words);
}

SrcRegisters& registers_of(Coprocessor& tensix, Src src) {
  return src == Src::a ? tensix.srca : tensix.srcb;
}

}  // namespace

void UnitDriver::push(uint32_t instruction, std::optional<unsigned> thread) {
  parts_.push(unit_, instruction, thread);
}

bool UnitDriver::busy() const { return parts_.is_busy(unit_); }

void UnitDriver::issue(uint32_t instruction, std::optional<unsigned> thread) {
  detail::require(detail::may_wait(), "issue() needs an SC_THREAD; push() does not");
  push(instruction, thread);
  while (parts_.has_queued(unit_)) parts_.wait_for_cycle();
}

void UnitDriver::drain() {
  detail::require(detail::may_wait(), "drain() needs an SC_THREAD; busy() does not");
  while (busy()) parts_.wait_for_cycle();
}

void DestDriver::write(unsigned row, const Row& datums, bool wide) {
  DestBlock block{};
  for (unsigned column = 0; column < kColumns; ++column) {
    const uint32_t datum = datums[column];
    detail::require(wide || datum <= UINT16_MAX, "{:#x} does not fit a 16-bit row of DEST", datum);
    block.high[0][column] = wide ? datum >> 16 : datum;
    block.low[0][column] = datum & UINT16_MAX;
  }
  parts_.access_dest(DestTransaction::write, row, wide,
                     [&](const DestRows& rows) { parts_.tensix.dest.write(rows, block, 1); });
}

Row DestDriver::read(unsigned row, bool wide) {
  Row datums;
  parts_.access_dest(DestTransaction::read, row, wide, [&](const DestRows& rows) {
    datums = detail::read_row(parts_.tensix.dest, rows, 0, InvalidRows::zeros);
  });
  return datums;
}

void DestDriver::clear(unsigned row, bool wide) {
  parts_.access_dest(DestTransaction::clear, row, wide, [&](const DestRows& rows) {
    parts_.tensix.dest.set_valid_bits(rows.valid_bit[0], 1, false);
  });
}

Backend::Backend(const sc_core::sc_module_name& name, const Options& options)
    : sc_module(name), parts_(std::make_unique<detail::BackendParts>("models", *this, options)) {
  SC_METHOD(on_clock);
  sensitive << clock.pos();
  dont_initialize();
}

void Backend::on_clock() { parts_->on_clock(); }

Backend::~Backend() {
  detail::warning_of_failure([this] { write_coverage(); });
}

Generation Backend::generation() const { return parts_->chip.generation; }

void Backend::set(cfg::Name field, uint32_t value, unsigned words) {
  const cfg::Field place = checked(field, parts_->chip, words, value);
  for (const unsigned bank : {0, 1})
    parts_->tensix.config.modify(bank, place.word, place.mask(), place.place(value));
}

void Backend::set(cfg::ThreadName field, uint32_t value, unsigned words) {
  const cfg::ThreadField place = checked(field, parts_->chip, words, value);
  ConfigRegisters& config = parts_->tensix.config;
  for (unsigned thread = 0; thread < kThreads; ++thread) {
    const uint32_t others = config.state().threads[thread][place.word] & ~place.mask();
    config.write_thread(thread, place.word, others | place.place(value));
  }
}

uint32_t Backend::get(cfg::Name field, unsigned words) const {
  checked(field, parts_->chip, words, 0);
  return parts_->tensix.config.state().get(0, field, words);
}

void Backend::write_l1(uint32_t address, std::span<const uint8_t> bytes) {
  parts_->l1.write(address, bytes);
}

void Backend::read_l1(uint32_t address, std::span<uint8_t> bytes) const {
  std::ranges::copy(parts_->l1.view(address, bytes.size()), bytes.begin());
}

void Backend::write_src(Src src, unsigned row, const Row& datums) {
  detail::require(row < kSrcRows, "a Src bank has no row {}", row);
  SrcRegisters& registers = registers_of(parts_->tensix, src);
  detail::require(!registers.owned_by(SrcSide::unpacker, SrcSide::unpacker),
                  "the matrix unit owns the bank that write_src() would fill");
  std::ranges::transform(datums,
                         registers.modify(registers.bank_of(SrcSide::unpacker)).row(row).begin(),
                         [](uint32_t value) { return value & datum::kSrcBits; });
}

void Backend::hand_over(Src src, Format format) {
  SrcRegisters& registers = registers_of(parts_->tensix, src);
  detail::require(!registers.owned_by(SrcSide::unpacker, SrcSide::unpacker),
                  "the matrix unit already owns the bank that hand_over() would give it");
  registers.modify(registers.bank_of(SrcSide::unpacker)).implied_format =
      static_cast<FormatCode>(format);
  registers.give_away(SrcSide::unpacker);
  registers.flip(SrcSide::unpacker);
}

void Backend::release(Src src) {
  SrcRegisters& registers = registers_of(parts_->tensix, src);
  detail::require(!registers.owned_by(SrcSide::matrix, SrcSide::matrix),
                  "the matrix unit owns no bank for release() to give back");
  registers.give_away(SrcSide::matrix);
  registers.flip(SrcSide::matrix);
}

Row Backend::read_src(Src src, unsigned bank, unsigned row) const {
  detail::require(bank < 2 && row < kSrcRows, "Src has no row {} in a bank {}", row, bank);
  return registers_of(parts_->tensix, src).read(bank).row(row);
}

Lanes Backend::lreg(unsigned index) const {
  detail::require(index <= sfpu::kStagingRegister, "there is no LReg {}", index);
  return parts_->tensix.sfpu.lreg(index);
}

void Backend::write_coverage() { parts_->write_coverage(); }

void Backend::trace(sc_core::sc_trace_file* file) const {
  const auto add = [file](const auto&... signals) {
    (sc_core::sc_trace(file, signals, signals.name()), ...);
  };
  add(clock, cycle, faulted);
}

}  // namespace tensim::bench
