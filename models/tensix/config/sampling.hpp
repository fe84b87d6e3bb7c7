// When each unit reads each configuration field.
#pragma once

#include "models/tensix/config/config_registers.hpp"
#include "models/tensix/data_format.hpp"

namespace tensim {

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

  ConfigView(const ConfigState& state, unsigned thread, unsigned bank)
      : state_(state), thread_(thread), bank_(bank) {}
  ConfigView(const ConfigState& state, unsigned thread)
      : ConfigView(state, thread, state.bank_of(thread)) {}

  Generation chip() const { return state_.chip; }
  bool on_wormhole() const { return chip() == Generation::wormhole; }
  uint32_t section_stride() const { return state_.layout().section_stride; }
  uint32_t words_between(cfg::Name first, cfg::Name second) const {
    return second.on(chip()).word - first.on(chip()).word;
  }
  bool dest_16b_is_high_half() const { return (state_.feature_disable & kDest16IsHighHalf) != 0; }

  // Tells observers of a live field as the instruction issues.
  void will_read(cfg::Name name, uint32_t words = 0, int bits = 0) const {
    if (state_.reads == nullptr) [[likely]]
      return;
    const cfg::Field field = name.on(chip()).plus(words, static_cast<uint32_t>(bits));
    if (field.exists()) state_.reads->shared.add(field.word, field.mask());
  }
  void will_map_dest() const {
    will_read(cfg::DEST_ACCESS_CFG_remap_addrs);
    will_read(cfg::DEST_ACCESS_CFG_swizzle_32b);
  }

  // The arguments are those of ConfigState::get.
  uint32_t operator()(Sampled named, uint32_t words = 0, int bits = 0) const {
    if constexpr (kWhen == Sampling::latched) will_read(named.field, words, bits);
    return state_.get(bank_, named.field, words, bits);
  }
  uint32_t operator()(cfg::ThreadName named, uint32_t words = 0) const {
    static_assert(kWhen == Sampling::latched);
    if (state_.reads != nullptr) [[unlikely]]
      state_.reads->own.add(named.on(chip()).word + words, named.on(chip()).mask());
    return state_.get(thread_, named, words);
  }
  bool flag(Sampled named, uint32_t words = 0, int bits = 0) const {
    return (*this)(named, words, bits) != 0;
  }
  bool flag(cfg::ThreadName named, uint32_t words = 0) const { return (*this)(named, words) != 0; }
  FormatCode format(Sampled named, uint32_t words = 0, int bits = 0) const {
    return static_cast<FormatCode>((*this)(named, words, bits));
  }

 private:
  const ConfigState& state_;
  unsigned thread_;
  unsigned bank_;
};

}  // namespace tensim
