#include "sim/job/word.hpp"

#include <fmt/format.h>

#include <bit>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>

#include "sim/input/text.hpp"

namespace tensim::job {
namespace {

constexpr std::pair<std::string_view, Word::Kind> kBufferProperties[] = {
    {"address", Word::Kind::buffer_address},
    {"tiles", Word::Kind::buffer_tiles},
    {"x", Word::Kind::buffer_x},
    {"y", Word::Kind::buffer_y},
    {"pages", Word::Kind::buffer_pages},
    {"page_size", Word::Kind::buffer_page_size},
    {"in_dram", Word::Kind::buffer_in_dram},
    {"accessor", Word::Kind::accessor_flags},
    {"share", Word::Kind::share_pages},
    {"share_start", Word::Kind::share_start}};

std::optional<uint32_t> integer_word(const std::string& text, const Origin& origin) {
  const std::optional<int64_t> value = parse_integer(text);
  const bool only_digits = text.find_first_not_of("+-0123456789") == std::string::npos;
  if (!value && !(only_digits && parse_real(text))) return std::nullopt;
  if (!value || *value < INT32_MIN || *value > UINT32_MAX) {
    origin.fail(text + " does not fit in 32 bits");
  }
  return static_cast<uint32_t>(*value);
}

std::optional<uint32_t> float_word(const std::string& text, const Origin& origin) {
  const std::optional<double> value = parse_real(text);
  if (!value) return std::nullopt;
  const auto narrow = static_cast<float>(*value);
  if (std::isinf(narrow) && !std::isinf(*value)) origin.fail(text + " does not fit in a float32");
  return std::bit_cast<uint32_t>(narrow);
}

// OWNER.MEMBER, perhaps with "+ INTEGER".
std::optional<Word> reference_word(const std::string& text, const Origin& origin) {
  const size_t plus = text.find('+');
  const std::string reference = boost::trim_copy(text.substr(0, plus));
  const std::optional<uint32_t> offset =
      plus == std::string::npos ? 0 : integer_word(boost::trim_copy(text.substr(plus + 1)), origin);
  const size_t dot = reference.find('.');
  if (!offset || dot == std::string::npos) return std::nullopt;

  const std::string owner = reference.substr(0, dot);
  const std::string member = reference.substr(dot + 1);
  if (const auto core = find_core(owner)) {
    return Word{origin, Word::Kind::symbol, *offset, member, *core};
  }
  const std::string property = lower_case(member);
  if (lower_case(owner) == "tile") {
    if (property == "x") return Word{origin, Word::Kind::tile_x, *offset};
    if (property == "y") return Word{origin, Word::Kind::tile_y, *offset};
    if (property == "index") return Word{origin, Word::Kind::tile_index, *offset};
    if (property == "count") return Word{origin, Word::Kind::tile_count, *offset};
  }
  for (const auto& [name, kind] : kBufferProperties) {
    if (property == name) return Word{origin, kind, *offset, owner};
  }
  return std::nullopt;
}

}  // namespace

bool Word::depends_on_tile() const {
  using enum Kind;
  return kind == tile_x || kind == tile_y || kind == tile_index || kind == share_pages ||
         kind == share_start || kind == symbol;
}

Word parse_word(const std::string& text, const Origin& origin) {
  if (const auto bits = integer_word(text, origin)) return {origin, Word::Kind::constant, *bits};
  if (const auto bits = float_word(text, origin)) return {origin, Word::Kind::constant, *bits};
  if (const auto word = reference_word(text, origin)) return *word;
  origin.fail(
      fmt::format("'{}' is not an integer, a float, BUFFER.address, .tiles, .x, .y, .pages, "
                  ".page_size, .in_dram, .accessor, .share or .share_start, "
                  "tile.x, .y, .index or .count, or CORE.SYMBOL",
                  text));
}

std::optional<CoreId> find_core(std::string_view name) {
  for (unsigned core = 0; core < kCores; ++core) {
    if (kCoreNames[core] == lower_case(name)) return static_cast<CoreId>(core);
  }
  return std::nullopt;
}

}  // namespace tensim::job
