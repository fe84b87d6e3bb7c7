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

// Only * and ? are special, since messages and names have brackets of their own.
bool fits_pattern(std::string_view pattern, const std::string& text, bool ignore_case = false);

// One word of a POSIX shell's command. It is printable ASCII, whatever the word holds.
std::string quoted_for_shell(std::string_view word);

}  // namespace tensim
