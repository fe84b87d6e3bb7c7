#include "sim/input/text.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <charconv>

namespace tensim {
namespace {

// Removes a leading sign and returns it as a factor.
int take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative ? -1 : 1;
}

template <typename Number, typename... Base>
std::optional<Number> parse_unsigned(std::string_view text, int sign, Base... base) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, base...);
  if (error != std::errc() || stop != end || text.starts_with('-')) return std::nullopt;
  return sign * value;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::optional<int64_t> parse_integer(std::string_view text) {
  const int sign = take_sign(text);
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  if (hexadecimal) text.remove_prefix(2);
  return parse_unsigned<int64_t>(text, sign, hexadecimal ? 16 : 10);
}

std::optional<double> parse_real(std::string_view text) {
  const int sign = take_sign(text);
  if (const std::string lower = lower_case(text); lower == ".inf" || lower == ".nan") {
    text.remove_prefix(1);
  }
  return parse_unsigned<double>(text, sign);
}

bool is_identifier(std::string_view text) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::all_of(text.begin(), text.end(), allowed);
}

bool fits_pattern(std::string_view pattern, const std::string& text, bool ignore_case) {
  std::string escaped;
  for (const char letter : pattern) {
    if (letter == '[' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return fnmatch(escaped.c_str(), text.c_str(), ignore_case ? FNM_CASEFOLD : 0) == 0;
}

std::string quoted_for_shell(std::string_view word) {
  const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("_-+./=,").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return std::string(word);
  if (std::all_of(word.begin(), word.end(), is_printable)) {
    std::string text = "'";
    for (const char letter : word) text += letter == '\'' ? "'\\''" : std::string(1, letter);
    return text + "'";
  }
  // Not every shell has $'...'.
  std::string text = "\"$(printf -- '";
  for (const char letter : word) {
    text += is_plain(letter) ? std::string(1, letter)
                             : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
  }
  return text + "')\"";
}

}  // namespace tensim
