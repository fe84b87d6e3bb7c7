#include "sim/input/text.hpp"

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

}  // namespace tensim
