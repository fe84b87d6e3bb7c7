// When each unit reads each configuration field.
#pragma once

#include "models/common/direct_port.hpp"
#include "models/tensix/config/config_registers.hpp"
#include "models/tensix/data_format.hpp"

namespace tensim {

using ConfigPort = DirectPort<ConfigIf, &ConfigIf::state>;

enum class Reader { unpacker, matrix, vector, packer };
enum class Sampling {
  latched,  // Read once, as the instruction issues.
  live,     // Read at each beat, so that a write reaches instructions in flight.
};

struct LiveField {
  cfg::Name field;
  Reader reader;
};

// Every other pairing is latched. The vendor publishes no such table: these are the fields whose
// change in mid-instruction is known to have corrupted data on silicon.
inline constexpr std::array kLiveFields = {
    LiveField{cfg::DEST_ACCESS_CFG_remap_addrs, Reader::packer},
    LiveField{cfg::DEST_ACCESS_CFG_swizzle_32b, Reader::packer},
    LiveField{cfg::DEST_ACCESS_CFG_remap_addrs, Reader::unpacker},
    LiveField{cfg::DEST_ACCESS_CFG_swizzle_32b, Reader::unpacker},
    LiveField{cfg::THCON_SEC0_REG1_Pack_L1_Acc, Reader::packer},
};

constexpr Sampling sampling_of(cfg::Name field, Reader reader) {
  for (const LiveField& entry : kLiveFields) {
    if (entry.field == field && entry.reader == reader) return Sampling::live;
  }
  return Sampling::latched;
}

// A unit's only way to the configuration. Reading a field at a time that the table above does not
// give it fails to compile.
template <Reader kReader, Sampling kWhen>
class ConfigView {
 public:
  struct Sampled {
    consteval Sampled(cfg::Name field) : field(field) {  // NOLINT(google-explicit-constructor)
      if (sampling_of(field, kReader) != kWhen) throw "see kLiveFields";
    }
    cfg::Name field;
  };

  // A unit that exists on only one chip names it, so that its fields' places are constants.
  ConfigView(const ConfigState& state, unsigned thread, unsigned bank, Generation chip)
      : state_(state), reads_(state.reads), thread_(thread), bank_(bank), chip_(chip) {}
  ConfigView(const ConfigState& state, unsigned thread, unsigned bank)
      : ConfigView(state, thread, bank, state.chip) {}
  ConfigView(const ConfigState& state, unsigned thread)
      : ConfigView(state, thread, state.bank_of(thread)) {}

  Generation chip() const { return chip_; }
  unsigned bank() const { return bank_; }
  bool on_wormhole() const { return chip() == Generation::wormhole; }
  // Whether observers hear of each field that is read.
  bool is_observed() const { return reads_ != nullptr; }
  uint32_t section_stride() const { return cfg::layout_of(chip()).section_stride; }
  uint32_t words_between(cfg::Name first, cfg::Name second) const {
    return second.on(chip()).word - first.on(chip()).word;
  }
  bool dest_16b_is_high_half() const { return (state_.feature_disable & kDest16IsHighHalf) != 0; }

  // Tells observers of a live field as the instruction issues.
  [[gnu::always_inline]] void will_read(cfg::Name name, uint32_t words = 0, int bits = 0) const {
    const cfg::Field field = name.on(chip()).plus(words, static_cast<uint32_t>(bits));
    if (is_observed()) [[unlikely]]
      reads_->shared.add(field.word, field.mask());
  }
  void will_map_dest() const {
    will_read(cfg::DEST_ACCESS_CFG_remap_addrs);
    will_read(cfg::DEST_ACCESS_CFG_swizzle_32b);
  }

  // The arguments are those of ConfigState::get.
  [[gnu::always_inline]] uint32_t operator()(Sampled named, uint32_t words = 0,
                                             int bits = 0) const {
    return field_of<true>(named, words, bits);
  }
  [[gnu::always_inline]] uint32_t operator()(cfg::ThreadName named, uint32_t words = 0) const {
    return field_of<true>(named, words);
  }
  [[gnu::always_inline]] bool flag(Sampled named, uint32_t words = 0, int bits = 0) const {
    return field_of<false>(named, words, bits) != 0;
  }
  [[gnu::always_inline]] bool flag(cfg::ThreadName named, uint32_t words = 0) const {
    return field_of<false>(named, words) != 0;
  }
  [[gnu::always_inline]] FormatCode format(Sampled named, uint32_t words = 0, int bits = 0) const {
    return static_cast<FormatCode>((*this)(named, words, bits));
  }

  // For a twin that runs only while nobody observes.
  static ConfigView unobserved(const ConfigState& state, unsigned thread, unsigned bank,
                               Generation chip) {
    ConfigView view(state, thread, bank, chip);
    view.reads_ = nullptr;
    return view;
  }

  // Calls `read` with a copy of this view. Unless it is observed the compiler then knows that, and
  // the chip, and so each field costs an instruction or two.
  template <typename Read>
  [[gnu::always_inline]] auto specialised(Read read) const {
    if (is_observed()) [[unlikely]]
      return read_slowly(state_, reads_, thread_, bank_, read);
    return on_wormhole() ? read_quickly<Generation::wormhole>(read)
                         : read_quickly<Generation::blackhole>(read);
  }

 private:
  template <typename Value>
  friend class Decoded;

  // A flag may stay where it is in its word.
  template <bool kShifts>
  [[gnu::always_inline]] uint32_t field_of(Sampled named, uint32_t words, int bits) const {
    if constexpr (kWhen == Sampling::latched) will_read(named.field, words, bits);
    const auto on = [&](cfg::Field field) __attribute__((always_inline)) {
      field = field.plus(words, static_cast<uint32_t>(bits));
      if (!field.exists()) return 0U;
      return (state_.banks[bank_][field.word] & field.mask()) >> (kShifts ? field.shift : 0);
    };
    return on_wormhole() ? on(named.field.wormhole) : on(named.field.blackhole);
  }
  template <bool kShifts>
  [[gnu::always_inline]] uint32_t field_of(cfg::ThreadName named, uint32_t words) const {
    static_assert(kWhen == Sampling::latched);
    if (is_observed()) [[unlikely]]
      reads_->own.add(named.on(chip()).word + words, named.on(chip()).mask());
    const auto on = [&](cfg::ThreadField field) __attribute__((always_inline)) {
      if (!field.exists()) return 0U;
      return (state_.threads[thread_][field.word + words] & field.mask()) >>
             (kShifts ? field.shift : 0);
    };
    return on_wormhole() ? on(named.wormhole) : on(named.blackhole);
  }

  // It is given no address of this view, which would keep that out of the host's registers.
  template <typename Read>
  [[gnu::noinline]] static auto read_slowly(const ConfigState& state, ConfigReads* reads,
                                            unsigned thread, unsigned bank, Read read) {
    ConfigView view(state, thread, bank);
    view.reads_ = reads;
    return read(view);
  }
  template <Generation kChip, typename Read>
  [[gnu::flatten]] auto read_quickly(Read read) const {
    return read(unobserved(state_, thread_, bank_, kChip));
  }

  const ConfigState& state_;
  ConfigReads* reads_;
  unsigned thread_;
  unsigned bank_;
  Generation chip_;
};

}  // namespace tensim
