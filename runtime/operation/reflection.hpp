// Visits the values inside an operation's attributes and tensor arguments. Internal.
#pragma once

#include <bit>
#include <ranges>
#include <tuple>
#include <variant>

#include "runtime/operation/submission.hpp"

namespace tensim::runtime::detail {

struct AnyField {
  template <typename Type>
  operator Type&() const;
};

template <typename Struct, typename... Fields>
constexpr size_t field_count() {
  if constexpr (requires { Struct{std::declval<Fields>()..., AnyField{}}; }) {
    return std::max(sizeof...(Fields) + 1, field_count<Struct, Fields..., AnyField>());
  } else if constexpr (sizeof...(Fields) < 10 && !requires { Struct{std::declval<Fields>()...}; }) {
    return field_count<Struct, Fields..., AnyField>();  // A later field has no default.
  } else {
    return 0;
  }
}

template <typename Struct>
auto fields_of(const Struct& value) {
  constexpr size_t kCount = field_count<Struct>();
  static_assert(kCount <= 8, "group the fields in structs of at most eight");
#define TENSIM_FIELDS(count, ...)      \
  if constexpr (kCount == (count)) {   \
    const auto& [__VA_ARGS__] = value; \
    return std::tie(__VA_ARGS__);      \
  }
  TENSIM_FIELDS(1, a)
  TENSIM_FIELDS(2, a, b)
  TENSIM_FIELDS(3, a, b, c)
  TENSIM_FIELDS(4, a, b, c, d)
  TENSIM_FIELDS(5, a, b, c, d, e)
  TENSIM_FIELDS(6, a, b, c, d, e, f)
  TENSIM_FIELDS(7, a, b, c, d, e, f, g)
  TENSIM_FIELDS(8, a, b, c, d, e, f, g, h)
#undef TENSIM_FIELDS
  if constexpr (kCount == 0) return std::tuple{};
}

// Calls `visit` with each tensor and number, and with what tells containers of those apart.
template <typename Value, typename Visit>
void for_each_leaf(const Value& value, const Visit& visit) {
  if constexpr (std::is_same_v<Value, Tensor> || std::is_arithmetic_v<Value> ||
                std::is_enum_v<Value>) {
    visit(value);
  } else if constexpr (requires { value.has_value(); }) {
    visit(value.has_value());
    if (value) for_each_leaf(*value, visit);
  } else if constexpr (requires { value.valueless_by_exception(); }) {
    visit(value.index());
    std::visit([&](const auto& held) { for_each_leaf(held, visit); }, value);
  } else if constexpr (std::ranges::sized_range<Value>) {
    visit(std::ranges::size(value));
    for (const auto& item : value) for_each_leaf(item, visit);
  } else if constexpr (requires { std::tuple_size<Value>::value; }) {
    std::apply([&](const auto&... items) { (for_each_leaf(items, visit), ...); }, value);
  } else {
    static_assert(std::is_aggregate_v<Value>, "an operation's arguments are plain structs");
    for_each_leaf(fields_of(value), visit);
  }
}

template <typename Value, typename Visit>
void for_each_tensor(const Value& value, const Visit& visit) {
  for_each_leaf(value, [&]<typename Leaf>(const Leaf& leaf) {
    if constexpr (std::is_same_v<Leaf, Tensor>) visit(leaf);
  });
}

// A tensor counts by its spec.
template <typename Value>
void append_to_key(const Value& value, ProgramKey& key) {
  for_each_leaf(value, [&key]<typename Leaf>(const Leaf& leaf) {
    if constexpr (std::is_same_v<Leaf, Tensor>) {
      append_to_key(leaf.spec(), key);
    } else if constexpr (std::is_floating_point_v<Leaf>) {
      key.push_back(std::bit_cast<uint64_t>(static_cast<double>(leaf)));
    } else {
      key.push_back(static_cast<uint64_t>(leaf));
    }
  });
}

template <typename Value>
std::vector<TensorSpec> specs_in(const Value& value) {
  std::vector<TensorSpec> specs;
  for_each_tensor(value, [&specs](const Tensor& tensor) { specs.push_back(tensor.spec()); });
  return specs;
}

}  // namespace tensim::runtime::detail
