// When each unit reads each configuration field.
#pragma once

#include "models/tensix/config/config_registers.hpp"
#include "models/tensix/data_format.hpp"

namespace tensim {

enum class Reader { unpacker, matrix, packer };
enum class Sampling {
  latched,  // Read once, as the instruction issues.
  live,     // Read at each beat, so that a write reaches instructions in flight.
};

struct LiveField {
  cfg::Field field;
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

constexpr Sampling sampling_of(cfg::Field field, Reader reader) {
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
    consteval Sampled(cfg::Field field) : field(field) {  // NOLINT(google-explicit-constructor)
      if (sampling_of(field, kReader) != kWhen) throw "see kLiveFields";
    }
    cfg::Field field;
  };

  ConfigView(const ConfigState& state, unsigned thread, unsigned bank)
      : bank_(state.banks[bank]), thread_(state.threads[thread]) {}
  ConfigView(const ConfigState& state, unsigned thread)
      : ConfigView(state, thread, state.bank_of(thread)) {}

  // `words` and `bits` lead from the named field to a later member of its group.
  uint32_t operator()(Sampled named, uint32_t words = 0, int bits = 0) const {
    const cfg::Field field = named.field.plus(words, static_cast<uint32_t>(bits));
    return field.extract(bank_[field.word]);
  }
  uint32_t operator()(cfg::ThreadField named, uint32_t words = 0) const
      requires(kWhen == Sampling::latched) {
    return named.extract(thread_[named.word + words]);
  }
  bool flag(Sampled named, uint32_t words = 0, int bits = 0) const {
    return (*this)(named, words, bits) != 0;
  }
  bool flag(cfg::ThreadField named, uint32_t words = 0) const { return (*this)(named, words) != 0; }
  FormatCode format(Sampled named, uint32_t words = 0, int bits = 0) const {
    return static_cast<FormatCode>((*this)(named, words, bits));
  }

 private:
  const ConfigBank& bank_;
  const ThreadConfig& thread_;
};

}  // namespace tensim
