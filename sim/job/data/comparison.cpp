#include "sim/job/data/comparison.hpp"

#include <fmt/format.h>

#include <cmath>

namespace tensim::job {
namespace {

constexpr size_t kPadding = ~size_t{0};

std::vector<size_t> element_in_each_slot(const TensorLayout& layout) {
  std::vector<size_t> elements(layout.slot_count(), kPadding);
  const size_t count = element_count(layout.shape());
  for (size_t element = 0; element < count; ++element) elements[layout.slot_of(element)] = element;
  return elements;
}

bool same_value(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

bool within(const Tolerance& tolerance, double actual, double expected) {
  return std::isfinite(expected) &&
         std::abs(actual - expected) <=
             tolerance.absolute + tolerance.relative * std::abs(expected);
}

std::string value_text(const DataFormat& format, double value) {
  return format.is_integer() ? fmt::format("{}", static_cast<int64_t>(value))
                             : fmt::format("{}", static_cast<float>(value));
}

}  // namespace

std::optional<Mismatch> compare(const DataFormat& format, const TensorLayout& layout,
                                const Bytes& actual, const BufferContents& expected,
                                const std::optional<Tolerance>& tolerance) {
  const bool raw = expected.unrounded.empty();
  const bool bitwise = raw && !tolerance;
  const std::vector<double> values = decode(format, actual);
  const std::vector<double> rounded = decode(format, expected.bytes);
  const std::vector<double>& wanted = tolerance && !raw ? expected.unrounded : rounded;
  const std::vector<size_t> elements = element_in_each_slot(layout);

  const auto passes = [&](size_t slot) {
    if (bitwise) {
      return stored_bits(format, actual, slot) == stored_bits(format, expected.bytes, slot);
    }
    return same_value(values[slot], rounded[slot]) ||
           (tolerance && within(*tolerance, values[slot], wanted[slot]));
  };
  const auto describe = [&](double value, const Bytes& bytes, size_t slot) {
    const std::string text = value_text(format, value);
    return bitwise ? fmt::format("{} ({:#x})", text, stored_bits(format, bytes, slot)) : text;
  };

  Mismatch mismatch;
  for (size_t slot = 0; slot < values.size(); ++slot) {
    const bool padding = elements[slot] == kPadding;
    if (padding && !bitwise) continue;
    ++mismatch.compared_values;
    if (passes(slot) || mismatch.wrong_values++ > 0) continue;
    if (!padding) mismatch.index = index_of_element(layout.shape(), elements[slot]);
    mismatch.position = layout.position_of(slot);
    mismatch.offset = offset_of_slot(format, slot);
    mismatch.actual = describe(values[slot], actual, slot);
    mismatch.expected = describe(wanted[slot], expected.bytes, slot);
  }
  if (mismatch.wrong_values == 0) return std::nullopt;
  return mismatch;
}

}  // namespace tensim::job
