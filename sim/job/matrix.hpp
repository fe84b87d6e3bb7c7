// A job's `matrix`: parameters, each combination of whose values is a case. All throw InputError.
#pragma once

#include "sim/job/job.hpp"

namespace tensim::job {

// The parameter that takes the place of the job's key.
inline constexpr const char* kChipParameter = "chip";

// Both ways, the form is "chip=wormhole,format=float32".
std::string point_text(const Point& point);
Point parse_point(std::string_view text);

// Whether `point` has all the `wanted` values, in any letter case.
bool agrees_with(const Point& point, const Point& wanted);

class Matrix {
 public:
  Matrix() = default;  // One case, with no parameters.
  explicit Matrix(const YamlValue& matrix);

  // In the file's order, with the last parameter changing fastest. Never empty.
  const std::vector<Point>& points() const { return points_; }
  bool has(const std::string& parameter) const { return points_[0].contains(parameter); }

  // The first with the `wanted` values; and with that chip, if it is among the matrix's.
  const Point& choose(Point wanted, const std::optional<std::string>& chip) const;

  YamlValue::References references_at(const Point& point) const;
  // Each name that the job refers to exists, and each parameter has an effect.
  void check_uses(const std::map<std::string, Origin>& uses) const;

 private:
  struct Value {
    std::string text;
    YamlValue::References references;  // NAME, and each NAME.FIELD.
  };
  struct Parameter {
    std::string name;
    Origin origin;
    std::vector<Value> values = {};

    const Value* find(std::string_view text) const;
  };

  static Parameter read_parameter(const YamlValue& entry);
  // The file's spelling of a value. The error does not say where it was asked for.
  const std::string& spelling_of(const std::string& name, const std::string& value) const;
  void exclude(const YamlValue& rule);

  std::vector<Parameter> parameters_;
  std::vector<Point> points_ = {Point()};
};

}  // namespace tensim::job
