#include "sim/regress/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cctype>

#include "sim/input/files.hpp"

namespace tensim::regress {
namespace {

namespace utf = boost::locale::utf;

// Removes a character, or one byte if the text does not start with valid UTF-8.
std::pair<std::string_view, utf::code_point> take_character(std::string_view& text) {
  const char* next = text.data();
  const utf::code_point code = utf::utf_traits<char>::decode(next, next + text.size());
  const bool is_valid = code != utf::illegal && code != utf::incomplete;
  const std::string_view bytes = text.substr(0, is_valid ? next - text.data() : 1);
  text.remove_prefix(bytes.size());
  return {bytes, is_valid ? code : 0};
}

// Less the no-break space, which our YAML reader refuses, and the two that XML does.
bool is_printable(utf::code_point code) {
  return (code >= ' ' && code <= '~') || (code > 0xA0 && code != 0xFFFE && code != 0xFFFF);
}

bool starts_with_hex_byte(std::string_view text) {
  return text.size() >= 2 && std::isxdigit(static_cast<unsigned char>(text[0])) != 0 &&
         std::isxdigit(static_cast<unsigned char>(text[1])) != 0;
}

}  // namespace

std::string encoded(std::string_view name) {
  std::string text;
  while (!name.empty()) {
    const auto [bytes, code] = take_character(name);
    if (is_printable(code) && !(code == '%' && starts_with_hex_byte(name))) {
      text += bytes;
      continue;
    }
    for (const char byte : bytes) text += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return text;
}

std::string decoded(std::string_view name) {
  std::string bytes;
  while (!name.empty()) {
    const bool is_escape = name[0] == '%' && starts_with_hex_byte(name.substr(1));
    bytes += is_escape ? static_cast<char>(std::stoi(std::string(name.substr(1, 2)), nullptr, 16))
                       : name[0];
    name.remove_prefix(is_escape ? 3 : 1);
  }
  return bytes;
}

std::string printable(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    const auto [bytes, code] = take_character(text);
    clean += is_printable(code) || code == '\n' || code == '\t' ? bytes : "\uFFFD";
  }
  return clean;
}

std::string case_name(const std::string& job, const std::string& parameters) {
  return parameters.empty() ? job : job + "[" + parameters + "]";
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::filesystem::path resolved(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return identity_of(path);
  return identity_of(std::filesystem::absolute(path).parent_path()) / path.filename();
}

bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

}  // namespace tensim::regress
