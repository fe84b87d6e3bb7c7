// Named configuration fields. Freestanding: kernels include it too.
#pragma once

#include "models/isa/generation.hpp"

namespace tensim::cfg {

// Where a field lies on one chip.
template <bool kPerThread>
struct BasicField {
  uint32_t word = 0;
  uint32_t shift = 0;
  uint32_t width = 0;

  constexpr bool operator==(const BasicField&) const = default;
  constexpr bool exists() const { return width != 0; }
  constexpr uint32_t mask() const {
    return static_cast<uint32_t>((uint64_t{1} << width) - 1) << shift;
  }
  constexpr uint32_t extract(uint32_t value) const { return (value & mask()) >> shift; }
  constexpr uint32_t place(uint32_t value) const { return value << shift & mask(); }
  // A later member of a repeated group.
  constexpr BasicField plus(uint32_t words, uint32_t bits = 0) const {
    return {word + words, shift + bits, width};
  }
};
using Field = BasicField<false>;
using ThreadField = BasicField<true>;

// A field on every chip.
template <bool kPerThread>
struct BasicName {
  BasicField<kPerThread> blackhole;
  BasicField<kPerThread> wormhole;

  constexpr BasicField<kPerThread> on(Generation chip) const {
    return chip == Generation::wormhole ? wormhole : blackhole;
  }
  constexpr bool operator==(const BasicName&) const = default;
};
using Name = BasicName<false>;
using ThreadName = BasicName<true>;

// To the simulator `cfg::X` is a Name, and to a kernel the Field on its own chip.
#if defined(__riscv)
#define FIELD(name, ...) inline constexpr Field name = Name{__VA_ARGS__}.on(kKernelGeneration);
#define THREAD_FIELD(name, ...) \
  inline constexpr ThreadField name = ThreadName{__VA_ARGS__}.on(kKernelGeneration);
#else
#define FIELD(name, ...) inline constexpr Name name{__VA_ARGS__};
#define THREAD_FIELD(name, ...) inline constexpr ThreadName name{__VA_ARGS__};
#endif
#include "models/isa/config_fields.def"
#undef THREAD_FIELD
#undef FIELD

struct Layout {
  uint32_t bank_words;
  uint32_t thread_words;
  uint32_t first_thcon_word;
  uint32_t section_stride;     // From a THCON_SEC0 field to its THCON_SEC1 twin.
  uint32_t first_global_word;  // From here on, a write reaches both banks.
};

constexpr Layout layout_of(Generation chip) {
  return chip == Generation::wormhole ? Layout{188, 57, 52, 40, 152} : Layout{224, 68, 64, 48, 180};
}
inline constexpr Layout kLargestLayout = layout_of(Generation::blackhole);

}  // namespace tensim::cfg
