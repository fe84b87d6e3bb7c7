// The top level of a job file: its cases, and how `tensim regress` treats each.
#pragma once

#include <array>

#include "sim/job/matrix.hpp"

namespace tensim::job {

// What each exit status of `tensim run` is called.
inline constexpr std::array<std::string_view, 6> kStatusNames = {
    "pass", "mismatch", "bad-input", "race", "hang", "not-modelled"};

// The job's `regress`.
struct RegressSettings {
  std::string_view expect = kStatusNames[0];
  std::optional<double> timeout;
  std::optional<int64_t> max_cycles;
  std::optional<std::filesystem::path> suppressions;
  std::vector<std::string> flags;
};

// All of these throw InputError.

double parse_timeout(const std::string& seconds);
// Refuses flags of `tensim run` that a regression sets itself, or that several cases cannot share.
void check_flags_of_case(const std::vector<std::string>& words);

class JobFile {
 public:
  explicit JobFile(const std::filesystem::path& file);
  JobFile(const std::filesystem::path& file, const YamlValue& root);

  const Matrix& matrix() const { return matrix_; }

  // The job's keys, with the values of one of the matrix's points put in.
  YamlRecord at(const Point& point) const;
  YamlValue chip_at(const Point& point) const;
  RegressSettings regress_settings(const Point& point) const;

 private:
  YamlValue filled_in(const YamlValue& value, const Point& point) const;

  std::filesystem::path folder_;
  YamlValue root_;
  YamlRecord keys_;
  Matrix matrix_;
};

}  // namespace tensim::job
