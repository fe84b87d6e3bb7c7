#include "sim/debug/print_writer.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <bit>
#include <utility>

namespace tensim::debug {
namespace {

using print::Item;

constexpr uint32_t kMaxFieldWidth = 256;
constexpr size_t kMaxFormattedBytes = 1 << 16;

// Takes start, stop and step.
std::vector<uint32_t> positions_in(const uint32_t* range) {
  std::vector<uint32_t> positions;
  for (uint64_t at = range[0]; at < std::min<uint64_t>(range[1], job::kTileSide);
       at += std::max(range[2], 1U))
    positions.push_back(at);
  return positions;
}

}  // namespace

std::string PrintWriter::write(const PrintValue& value) {
  const uint32_t setting = std::min(value.operands[0], kMaxFieldWidth);
  if (arguments_left_ > 0) {
    arguments_.push_back(scalar_of(value));
    return --arguments_left_ == 0 ? formatted() : "";
  }
  switch (value.item) {
    case Item::base: base_ = setting; return "";
    case Item::width: width_ = setting; return "";
    case Item::precision: precision_ = setting; return "";
    case Item::fixed: fixed_ = setting != 0; return "";
    case Item::format:
      format_ = value.problem + value.text;
      arguments_left_ = value.operands[1];
      return arguments_left_ == 0 ? formatted() : "";
    default: {
      const std::string text = styled(scalar_of(value), value.bytes);
      return fmt::format("{:>{}}", text, std::exchange(width_, 0));
    }
  }
}

PrintWriter::Scalar PrintWriter::scalar_of(const PrintValue& value) const {
  if (!value.problem.empty()) return value.problem;
  // A register may hold anything above a narrow value.
  const unsigned unused = 64 - 8 * std::clamp(value.bytes, 1U, 8U);
  const uint64_t at_top = (uint64_t{value.operands[1]} << 32 | value.operands[0]) << unused;
  const uint64_t bits = at_top >> unused;
  switch (value.item) {
    case Item::signed_integer: return static_cast<int64_t>(at_top) >> unused;
    case Item::unsigned_integer: return bits;
    case Item::character: return static_cast<char>(bits);
    case Item::boolean: return bits != 0;
    case Item::real:
      if (value.bytes == sizeof(double)) return std::bit_cast<double>(bits);
      return std::bit_cast<float>(value.operands[0]);
    case Item::bfloat16: return std::bit_cast<float>(value.operands[0] << 16);
    case Item::pointer: return reinterpret_cast<const void*>(bits);
    case Item::dest_slice:
    case Item::l1_slice: return slice_text(value);
    default: return value.text;
  }
}

// As a C++ stream would, except that a float by default has the digits that give it back.
std::string PrintWriter::styled(const Scalar& scalar, unsigned bytes) const {
  const auto text_of = [&]<typename T>(const T& value) -> std::string {
    if constexpr (std::is_floating_point_v<T>) {
      if (fixed_) return fmt::format("{:.{}f}", value, precision_.value_or(6));
      if (precision_) return fmt::format("{:.{}g}", value, *precision_);
    } else if constexpr (std::is_same_v<T, int64_t> || std::is_same_v<T, uint64_t>) {
      const uint64_t bits = value & ~uint64_t{0} >> (64 - 8 * std::clamp(bytes, 1U, 8U));
      if (base_ == 16) return fmt::format("{:x}", bits);
      if (base_ == 8) return fmt::format("{:o}", bits);
      if (base_ == 2) return fmt::format("{:b}", bits);
    } else if constexpr (std::is_same_v<T, bool>) {
      return value ? "1" : "0";
    }
    return fmt::format("{}", value);
  };
  return std::visit(text_of, scalar);
}

std::string PrintWriter::slice_text(const PrintValue& value) const {
  const Table& tile = value.tile;
  const bool ends_rows = value.item == Item::dest_slice || value.operands[kSliceEndsRows] != 0;
  std::string text;
  for (const uint32_t row : positions_in(&value.operands[kRowRange])) {
    for (const uint32_t column : positions_in(&value.operands[kColumnRange])) {
      const double number = tile.values[row * job::kTileSide + column];
      if (!text.empty() && text.back() != '\n') text += ' ';
      const Scalar scalar = tile.format->is_integer() ? Scalar(static_cast<int64_t>(number))
                                                      : Scalar(static_cast<float>(number));
      text += fmt::format("{:>{}}", styled(scalar, sizeof(uint32_t)), width_);
    }
    if (ends_rows) text += '\n';
  }
  return text;
}

std::string PrintWriter::formatted() {
  fmt::dynamic_format_arg_store<fmt::format_context> store;
  for (const Scalar& argument : std::exchange(arguments_, {}))
    std::visit([&store](const auto& value) { store.push_back(value); }, argument);
  try {
    std::string text;
    fmt::vformat_to_n(std::back_inserter(text), kMaxFormattedBytes, format_, store);
    return text;
  } catch (const fmt::format_error& error) {
    return fmt::format("<{}> {}", error.what(), format_);
  }
}

}  // namespace tensim::debug
