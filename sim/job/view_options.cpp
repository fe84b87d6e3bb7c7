#include "sim/job/view_options.hpp"

#include <boost/algorithm/string/trim.hpp>

#include "sim/input/files.hpp"
#include "sim/input/input_error.hpp"
#include "sim/input/text.hpp"

namespace tensim {

std::vector<std::filesystem::path> ViewOptions::files() const {
  std::vector<std::filesystem::path> files = {trace, vcd, log, html, coverage};
  std::erase(files, std::filesystem::path());
  return files;
}

std::optional<Interval> parse_interval(std::string_view text) {
  const size_t dots = text.find("..");
  const bool is_range = dots != std::string_view::npos;
  const auto read = [is_range](std::string_view part, uint64_t& bound) {
    const std::string digits = boost::trim_copy(std::string(part));
    if (digits.empty()) return is_range;
    const int64_t number = parse_integer(digits).value_or(-1);
    bound = number;
    return number >= 0;
  };
  Interval interval;
  if (!read(text.substr(0, dots), interval.first) ||
      !read(is_range ? text.substr(dots + 2) : text, interval.last) ||
      interval.last < interval.first) {
    return std::nullopt;
  }
  return interval;
}

std::optional<TileArea> parse_tile_area(std::string_view text) {
  const size_t comma = text.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  const std::optional<Interval> x = parse_interval(text.substr(0, comma));
  const std::optional<Interval> y = parse_interval(text.substr(comma + 1));
  return x && y ? std::optional(TileArea{*x, *y}) : std::nullopt;
}

void check_view_files(const ViewOptions& views, std::vector<std::filesystem::path> others) {
  for (const std::filesystem::path& file : views.files()) {
    for (const std::filesystem::path& other : others) {
      std::error_code missing;
      if (!other.empty() && (identity_of(file) == identity_of(other) ||
                             std::filesystem::equivalent(file, other, missing))) {
        throw InputError("writing " + display_path(file) +
                         " would overwrite another file of the run");
      }
    }
    require_writable(file);
    others.push_back(file);
  }
}

}  // namespace tensim
