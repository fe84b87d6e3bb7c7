#include "sim/debug/gdb/packets.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace tensim::gdb {
namespace {

constexpr char kInterrupt = 3;
constexpr char kEscape = '}';
constexpr char kEscapedBit = 0x20;

}  // namespace

std::optional<Input> PacketReader::take(char byte) {
  if (byte == '$') {  // It is never part of a packet, so one that is cut off ends here.
    *this = {};
    place_ = Place::payload;
    return std::nullopt;
  }
  if (place_ == Place::between) {
    if (byte == kInterrupt) return Input{Input::Kind::interrupt};
    if (byte == '-') return Input{Input::Kind::resend};
    return std::nullopt;
  }
  if (place_ == Place::checksum) return take_checksum(byte);
  if (byte == '#') {
    place_ = Place::checksum;
    return std::nullopt;
  }
  sum_ += static_cast<uint8_t>(byte);
  if (std::exchange(place_, Place::payload) == Place::escape) {
    append(static_cast<char>(byte ^ kEscapedBit));
  } else if (byte == kEscape) {
    place_ = Place::escape;
  } else {
    append(byte);
  }
  return std::nullopt;
}

void PacketReader::append(char byte) {
  oversized_ |= payload_.size() == kMaxPacketBytes;
  if (!oversized_) payload_ += byte;
}

std::optional<Input> PacketReader::take_checksum(char byte) {
  checksum_ += byte;
  if (checksum_.size() < 2) return std::nullopt;
  place_ = Place::between;
  if (from_hex(checksum_) != std::string(1, static_cast<char>(sum_)))
    return Input{Input::Kind::damaged};
  if (oversized_) return Input{Input::Kind::oversized};
  return Input{Input::Kind::packet, std::move(payload_)};
}

std::string framed(std::string_view payload) {
  std::string body;
  for (const char byte : payload) {
    if (std::string_view("$#}*").find(byte) == std::string_view::npos) {
      body += byte;
    } else {
      body += {kEscape, static_cast<char>(byte ^ kEscapedBit)};
    }
  }
  uint8_t sum = 0;
  for (const char byte : body) sum += static_cast<uint8_t>(byte);
  return "$" + body + "#" + to_hex(std::string(1, static_cast<char>(sum)));
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string digits;
  for (const char byte : bytes) digits += {kDigits[byte >> 4 & 0xF], kDigits[byte & 0xF]};
  return digits;
}

std::optional<std::string> from_hex(std::string_view digits) {
  if (digits.size() % 2 != 0) return std::nullopt;
  std::string bytes;
  for (; !digits.empty(); digits.remove_prefix(2)) {
    uint8_t byte = 0;
    const char* end = digits.data() + 2;
    if (std::from_chars(digits.data(), end, byte, 16).ptr != end) return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

bool Fields::skip(std::string_view prefix) {
  if (!rest_.starts_with(prefix)) return false;
  rest_.remove_prefix(prefix.size());
  return true;
}

void Fields::expect(std::string_view prefix) {
  if (!skip(prefix)) throw Malformed();
}

uint32_t Fields::number() {
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value, 16);
  if (error != std::errc()) throw Malformed();
  rest_.remove_prefix(end - rest_.data());
  return value;
}

std::string_view Fields::until(char separator) {
  const std::string_view field = rest_.substr(0, rest_.find(separator));
  rest_.remove_prefix(std::min(rest_.size(), field.size() + 1));
  return field;
}

std::string Fields::bytes(char separator) {
  std::optional<std::string> decoded = from_hex(until(separator));
  if (!decoded) throw Malformed();
  return std::move(*decoded);
}

}  // namespace tensim::gdb
