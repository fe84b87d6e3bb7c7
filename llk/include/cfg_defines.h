// For every configuration field X: X_ADDR32, X_SHAMT, X_MASK, and X_RMW for cfg_reg_rmw_tensix.
#pragma once

#include <cstdint>

#include "models/isa/config_fields.hpp"

#define THREAD_FIELD(name, ...)                                          \
  inline constexpr std::uint32_t name##_ADDR32 = tensim::cfg::name.word; \
  inline constexpr std::uint32_t name##_SHAMT = tensim::cfg::name.shift; \
  inline constexpr std::uint32_t name##_MASK = tensim::cfg::name.mask();
#define FIELD(name, ...)          \
  THREAD_FIELD(name, __VA_ARGS__) \
  inline constexpr tensim::cfg::Field name##_RMW = tensim::cfg::name;
#include "models/isa/config_fields.def"
#undef FIELD
#undef THREAD_FIELD
