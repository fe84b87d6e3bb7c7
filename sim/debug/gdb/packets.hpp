// The framing of GDB's remote protocol, and the spelling of its fields.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tensim::gdb {

inline constexpr size_t kMaxPacketBytes = 16384;

struct Input {
  enum class Kind : uint8_t { packet, damaged, oversized, interrupt, resend };

  Kind kind;
  std::string payload = {};  // With its escapes undone.
};

// Takes any bytes at all, and holds no more than one packet's worth.
class PacketReader {
 public:
  std::optional<Input> take(char byte);

 private:
  enum class Place : uint8_t { between, payload, escape, checksum };

  std::optional<Input> take_checksum(char byte);
  void append(char byte);

  Place place_ = Place::between;
  std::string payload_;
  std::string checksum_;
  uint8_t sum_ = 0;
  bool oversized_ = false;
};

std::string framed(std::string_view payload);

std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view digits);

// Reads a packet's fields from left to right. A field that is not as expected throws Malformed.
class Fields {
 public:
  struct Malformed {};

  explicit Fields(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }
  bool skip(std::string_view prefix);
  void expect(std::string_view prefix);
  // In hexadecimal.
  uint32_t number();
  // Up to the separator, which is dropped, or else to the end.
  std::string_view until(char separator);
  // Likewise, as pairs of hexadecimal digits.
  std::string bytes(char separator = ';');

 private:
  std::string_view rest_;
};

}  // namespace tensim::gdb
