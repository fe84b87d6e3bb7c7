// Named configuration fields. Freestanding: kernels include it too.
#pragma once

#include <stdint.h>

namespace tensim::cfg {

template <bool kPerThread>
struct BasicField {
  uint32_t word;
  uint32_t shift;
  uint32_t width;

  constexpr uint32_t mask() const { return (~0U >> (32 - width)) << shift; }
  constexpr uint32_t extract(uint32_t value) const { return (value & mask()) >> shift; }
  constexpr uint32_t place(uint32_t value) const { return value << shift & mask(); }
  // A later member of a repeated group.
  constexpr BasicField plus(uint32_t words, uint32_t bits = 0) const {
    return {word + words, shift + bits, width};
  }
  constexpr bool operator==(const BasicField&) const = default;
};
using Field = BasicField<false>;
using ThreadField = BasicField<true>;

#define FIELD(name, word, shift, width) inline constexpr Field name{word, shift, width};
#define THREAD_FIELD(name, word, shift, width) \
  inline constexpr ThreadField name{word, shift, width};
#include "models/isa/config_fields.def"
#undef THREAD_FIELD
#undef FIELD

inline constexpr uint32_t kBankWords = 224;
inline constexpr uint32_t kThreadWords = 68;
// From here on, a write reaches both banks.
inline constexpr uint32_t kFirstGlobalWord = 180;
// From a THCON_SEC0 field to its THCON_SEC1 twin.
inline constexpr uint32_t kSectionStride =
    THCON_SEC1_REG0_TileDescriptor.word - THCON_SEC0_REG0_TileDescriptor.word;

}  // namespace tensim::cfg
