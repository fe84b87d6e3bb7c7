// How values become the items of tensim_print.h. Kernels include dprint.h.
#pragma once

#include <cstdint>

#include "tensim_print.h"

#define TENSIM_PRINT_INLINE [[gnu::always_inline]] inline
// An operand stays wherever the compiler has it.
#define TENSIM_PRINT_OPERAND(value) "imr"(value)
#define TENSIM_PRINT_ITEM(item, bytes, operands, ...)         \
  asm volatile inline(TENSIM_PRINT_COMMENT " %0 %1 " operands \
                      :                                       \
                      : "n"(item), "n"(bytes), __VA_ARGS__)

namespace tensim::print {

template <typename T>
T decayed(T);

template <typename T>
inline constexpr bool kIsPointer = false;
template <typename T>
inline constexpr bool kIsPointer<T*> = true;

template <typename T>
constexpr Item item_for() {
  if constexpr (__is_enum(T)) {
    return item_for<__underlying_type(T)>();
  } else if constexpr (__is_same(T, const char*) || __is_same(T, char*)) {
    return Item::text;
  } else if constexpr (kIsPointer<T>) {
    return Item::pointer;
  } else if constexpr (__is_same(T, float) || __is_same(T, double)) {
    return Item::real;
  } else if constexpr (__is_same(T, bool) || __is_same(T, char)) {
    return __is_same(T, bool) ? Item::boolean : Item::character;
  } else {
    static_assert(!__is_class(T) && !__is_union(T), "DPRINT cannot print this type");
    return static_cast<T>(-1) < static_cast<T>(1) ? Item::signed_integer : Item::unsigned_integer;
  }
}

// The compiler must have stored all but a literal by now. To GCC, an argument that is a pointer is
// never constant, but a literal's length is.
TENSIM_PRINT_INLINE void store_text(const char* text) {
  if (!__builtin_constant_p(__builtin_strlen(text))) asm volatile("" : : "r"(text) : "memory");
}

template <typename T>
TENSIM_PRINT_INLINE void emit(const T& value) {
  using Value = decltype(decayed(value));
  if constexpr (requires { value.print(); }) {
    value.print();
  } else if constexpr (sizeof(Value) == 8) {
    const auto bits = __builtin_bit_cast(std::uint64_t, Value{value});
    TENSIM_PRINT_ITEM(item_for<Value>(), 8, "%2 %3",
                      TENSIM_PRINT_OPERAND(static_cast<std::uint32_t>(bits)),
                      TENSIM_PRINT_OPERAND(static_cast<std::uint32_t>(bits >> 32)));
  } else if constexpr (__is_same(T, volatile Value)) {
    TENSIM_PRINT_ITEM(item_for<Value>(), sizeof(Value), "%2", "m"(value));  // Not even a load.
  } else if constexpr (__is_same(Value, float)) {
    TENSIM_PRINT_ITEM(Item::real, 4, "%2",
                      TENSIM_PRINT_OPERAND(__builtin_bit_cast(std::uint32_t, value)));
  } else {
    const Value copy = value;
    if constexpr (item_for<Value>() == Item::text) store_text(copy);
    TENSIM_PRINT_ITEM(item_for<Value>(), sizeof(Value), "%2", TENSIM_PRINT_OPERAND(copy));
  }
}

template <Item kItem, typename T = std::uint32_t>
struct Single {
  TENSIM_PRINT_INLINE explicit Single(T value) : value(value) {}
  TENSIM_PRINT_INLINE void print() const {
    TENSIM_PRINT_ITEM(kItem, sizeof(T), "%2", TENSIM_PRINT_OPERAND(value));
  }

  T value;
};

template <Item kItem, std::uint32_t kValue>
struct Constant {
  TENSIM_PRINT_INLINE void print() const { Single<kItem>(kValue).print(); }
};

struct Stream {
  template <typename T>
  TENSIM_PRINT_INLINE Stream operator<<(const T& value) const {
    emit(value);
    return {};
  }
};

template <typename... Arguments>
TENSIM_PRINT_INLINE void emit_formatted(const char* format, const Arguments&... arguments) {
  store_text(format);
  TENSIM_PRINT_ITEM(Item::format, 4, "%2 %3", TENSIM_PRINT_OPERAND(format),
                    "n"(sizeof...(arguments)));
  (emit(arguments), ...);
}

}  // namespace tensim::print
