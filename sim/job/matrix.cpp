#include "sim/job/matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <functional>
#include <sstream>
#include <utility>

#include "sim/input/text.hpp"

namespace tensim::job {
namespace {

constexpr size_t kMaxParameters = 16;
constexpr size_t kMaxPoints = 10'000;
constexpr size_t kMaxLabelBytes = 100;

bool same_letters(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

std::string read_matrix_name(const YamlValue& entry) {
  if (!is_identifier(entry.key()) || entry.key().size() > kMaxLabelBytes) {
    entry.fail(fmt::format("cannot be a name: use up to {} letters, digits and _", kMaxLabelBytes));
  }
  return lower_case(entry.key());
}

// It becomes part of a case's name, and of the command that selects the case.
std::string read_label(const YamlValue& value) {
  constexpr const char* kRemedy = "name the value, as in 'NAME: {small: {FIELD: VALUE}}'";
  if (value.is_mapping()) value.fail(fmt::format("has a mapping in its list; {}", kRemedy));
  std::string text = value.text();
  const auto is_barred = [](unsigned char letter) { return letter == ',' || letter < ' '; };
  if (text.empty() || text.size() > kMaxLabelBytes || std::ranges::any_of(text, is_barred) ||
      text != boost::trim_copy(text)) {
    value.fail(
        fmt::format("needs values of 1 to {} bytes with no comma, no line break and no "
                    "space at an end; put several in [ ], or {}",
                    kMaxLabelBytes, kRemedy));
  }
  return text;
}

template <typename Range, typename Part>
std::string comma_list(const Range& range, Part part) {
  std::string list;
  for (const auto& item : range) list += (list.empty() ? "" : ", ") + std::invoke(part, item);
  return list;
}

std::string reference_list(const YamlValue::References& references) {
  return comma_list(references, [](const auto& entry) { return "$(" + entry.first + ")"; });
}

}  // namespace

std::string point_text(const Point& point) {
  std::string text;
  for (const auto& [name, value] : point) {
    text += fmt::format("{}{}={}", text.empty() ? "" : ",", name, value);
  }
  return text;
}

Point parse_point(std::string_view text) {
  Point point;
  std::istringstream parts{std::string(text)};
  for (std::string part; std::getline(parts, part, ',');) {
    const size_t equals = part.find('=');
    const std::string name = lower_case(boost::trim_copy(part.substr(0, equals)));
    if (equals == std::string::npos || !is_identifier(name)) {
      throw InputError("'" + part + "' is not of the form PARAMETER=VALUE");
    }
    if (!point.emplace(name, boost::trim_copy(part.substr(equals + 1))).second) {
      throw InputError("'" + name + "' is given twice");
    }
  }
  return point;
}

bool agrees_with(const Point& point, const Point& wanted) {
  return std::ranges::all_of(wanted, [&point](const auto& entry) {
    const auto found = point.find(entry.first);
    return found != point.end() && same_letters(found->second, entry.second);
  });
}

const Matrix::Value* Matrix::Parameter::find(std::string_view text) const {
  const auto found = std::ranges::find_if(
      values, [text](const Value& value) { return same_letters(value.text, text); });
  return found == values.end() ? nullptr : &*found;
}

Matrix::Parameter Matrix::read_parameter(const YamlValue& entry) {
  Parameter parameter{read_matrix_name(entry), entry.origin()};
  const bool has_fields = entry.is_mapping();
  for (const YamlValue& item : has_fields ? entry.entries() : entry.items()) {
    const YamlValue label = has_fields ? item.key_as_value() : item;
    Value value{read_label(label), {{parameter.name, label}}};
    if (parameter.find(value.text) != nullptr) {
      item.origin().fail(fmt::format("'{}' has the value {} twice", entry.key(), value.text));
    }
    for (const YamlValue& field : has_fields ? item.entries() : std::vector<YamlValue>()) {
      if (!value.references.emplace(parameter.name + "." + read_matrix_name(field), field).second) {
        field.origin().fail("duplicate key '" + field.key() + "'");
      }
    }
    const Value& first = parameter.values.empty() ? value : parameter.values[0];
    if (reference_list(value.references) != reference_list(first.references)) {
      item.fail(fmt::format("needs the same fields as '{}', which gives {}", first.text,
                            reference_list(first.references)));
    }
    parameter.values.push_back(std::move(value));
  }
  if (parameter.values.empty()) entry.fail("cannot be empty");
  return parameter;
}

Matrix::Matrix(const YamlValue& matrix) {
  for (const auto& [name, origin] : matrix.with({}).check_expansion()) {
    origin.fail(fmt::format("the matrix cannot itself use $({})", name));
  }
  std::vector<YamlValue> exclusions;
  size_t combinations = 1;
  for (const YamlValue& entry : matrix.entries()) {
    if (lower_case(entry.key()) == "exclude") {
      std::ranges::copy(entry.items(), std::back_inserter(exclusions));
      continue;
    }
    if (std::ranges::count(parameters_, lower_case(entry.key()), &Parameter::name) != 0) {
      entry.origin().fail("duplicate key '" + entry.key() + "'");
    }
    parameters_.push_back(read_parameter(entry));
    combinations *= parameters_.back().values.size();
    if (parameters_.size() > kMaxParameters) {
      matrix.fail(fmt::format("has more than the limit of {} parameters", kMaxParameters));
    }
    if (combinations > kMaxPoints) {
      matrix.fail(fmt::format("has more than the limit of {} combinations", kMaxPoints));
    }
  }
  if (parameters_.empty()) matrix.fail("needs a parameter, such as 'chip: [blackhole, wormhole]'");

  for (const Parameter& parameter : parameters_) {
    for (const Point& point : std::exchange(points_, {})) {
      for (const Value& value : parameter.values) {
        points_.emplace_back(point)[parameter.name] = value.text;
      }
    }
  }
  for (const YamlValue& rule : exclusions) exclude(rule);
}

void Matrix::exclude(const YamlValue& rule) {
  Point unwanted;
  for (const YamlValue& entry : rule.entries()) {
    const std::string name = lower_case(entry.key());
    const std::string value = entry.text();
    unwanted[name] = entry.origin().blame([&] { return spelling_of(name, value); });
  }
  std::erase_if(points_, [&](const Point& point) { return agrees_with(point, unwanted); });
  if (points_.empty()) rule.fail("leaves no case");
}

const std::string& Matrix::spelling_of(const std::string& name, const std::string& value) const {
  const auto parameter = std::ranges::find(parameters_, name, &Parameter::name);
  if (parameters_.empty()) throw InputError("the job has no 'matrix' to choose a case from");
  if (parameter == parameters_.end()) {
    throw InputError(fmt::format("the matrix has no parameter '{}'; it has {}", name,
                                 comma_list(parameters_, &Parameter::name)));
  }
  if (const Value* found = parameter->find(value)) return found->text;
  throw InputError(fmt::format("the parameter '{}' has no value '{}'; it has {}", name, value,
                               comma_list(parameter->values, &Value::text)));
}

const Point& Matrix::choose(Point wanted, const std::optional<std::string>& chip) const {
  for (const auto& [name, value] : wanted) spelling_of(name, value);
  const auto chips = std::ranges::find(parameters_, kChipParameter, &Parameter::name);
  if (chip && chips != parameters_.end() && chips->find(*chip) != nullptr) {
    wanted.try_emplace(kChipParameter, *chip);
  }
  const auto found =
      std::ranges::find_if(points_, [&](const Point& point) { return agrees_with(point, wanted); });
  if (found == points_.end()) throw InputError("the matrix excludes " + point_text(wanted));
  return *found;
}

YamlValue::References Matrix::references_at(const Point& point) const {
  YamlValue::References all;
  for (const Parameter& parameter : parameters_) {
    const YamlValue::References& own = parameter.find(point.at(parameter.name))->references;
    all.insert(own.begin(), own.end());
  }
  return all;
}

void Matrix::check_uses(const std::map<std::string, Origin>& uses) const {
  const YamlValue::References known = references_at(points_[0]);
  for (const auto& [name, origin] : uses) {
    if (known.contains(name)) continue;
    origin.fail(
        fmt::format("$({}) is not in the matrix, which gives {}", name, reference_list(known)));
  }
  for (const Parameter& parameter : parameters_) {
    const auto is_used = [&uses](const auto& entry) { return uses.contains(entry.first); };
    const YamlValue::References& own = parameter.values[0].references;
    if (parameter.name == kChipParameter || std::ranges::any_of(own, is_used)) continue;
    parameter.origin.fail(fmt::format(
        "the parameter '{0}' has no effect; write $({0}) where its value belongs", parameter.name));
  }
}

}  // namespace tensim::job
