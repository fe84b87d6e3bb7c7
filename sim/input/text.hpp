// Names and numbers as users type them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tensim {

std::string lower_case(std::string_view text);

// Decimal or hexadecimal, with an optional sign. A leading zero does not mean octal.
std::optional<int64_t> parse_integer(std::string_view text);

// Also takes YAML's .inf and .nan.
std::optional<double> parse_real(std::string_view text);

bool is_identifier(std::string_view text);

}  // namespace tensim
