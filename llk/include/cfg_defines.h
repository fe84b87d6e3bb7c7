// For every configuration field X: X_ADDR32, X_SHAMT, X_MASK, and X_RMW for cfg_reg_rmw_tensix.
#pragma once

#include <cstdint>

#include "models/isa/config_fields.hpp"

#define THREAD_FIELD(name, word, shift, width)           \
  inline constexpr std::uint32_t name##_ADDR32 = (word); \
  inline constexpr std::uint32_t name##_SHAMT = (shift); \
  inline constexpr std::uint32_t name##_MASK = tensim::cfg::name.mask();
#define FIELD(name, word, shift, width)  \
  THREAD_FIELD(name, word, shift, width) \
  inline constexpr tensim::cfg::Field name##_RMW = tensim::cfg::name;
#include "models/isa/config_fields.def"
#undef FIELD
#undef THREAD_FIELD
