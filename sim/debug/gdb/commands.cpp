// The packets that read, change and run the target.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "sim/debug/gdb/session.hpp"

namespace tensim::gdb {
namespace {

constexpr size_t kWordBytes = sizeof(uint32_t);

std::string word_in_hex(uint32_t word) {
  return to_hex({reinterpret_cast<const char*>(&word), kWordBytes});
}

std::vector<uint32_t> read_words(Fields& fields, size_t least, size_t most) {
  const std::string bytes = fields.bytes();
  std::vector<uint32_t> words(bytes.size() / kWordBytes);
  if (bytes.size() % kWordBytes != 0 || words.size() < least || words.size() > most)
    throw Fields::Malformed();
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

struct Extent {
  uint32_t address;
  uint32_t length;
};

// Cut off at the end of the address space.
Extent read_extent(Fields& fields) {
  const uint32_t address = fields.number();
  fields.expect(",");
  const uint64_t room = (uint64_t{1} << 32) - address;
  return {address, static_cast<uint32_t>(std::min<uint64_t>(fields.number(), room))};
}

// Cores take no signals, so one that GDB passes on is dropped.
Motion read_motion(Fields& fields) {
  if (fields.skip("c")) return {Motion::Kind::runs};
  if (fields.skip("s")) return {Motion::Kind::steps};
  if (fields.skip("r")) {
    const uint32_t begin = fields.number();
    fields.expect(",");
    return {Motion::Kind::steps, begin, fields.number()};
  }
  const bool steps = fields.skip("S");
  if (!steps) fields.expect("C");
  fields.number();
  return {steps ? Motion::Kind::steps : Motion::Kind::runs};
}

// In GDB's own numbering.
unsigned signal_of(Stop::Reason reason) {
  constexpr unsigned kSigInt = 2, kSigTrap = 5, kSigAbrt = 6, kSigStop = 17, kSigXcpu = 24;
  switch (reason) {
    case Stop::Reason::interrupt: return kSigInt;
    case Stop::Reason::fault: return kSigAbrt;
    case Stop::Reason::deadlock: return kSigStop;
    case Stop::Reason::cycle_limit: return kSigXcpu;
    default: return kSigTrap;
  }
}

}  // namespace

Session::Reply Session::read_registers() {
  std::string digits;
  for (unsigned number = 0; number <= kPc; ++number)
    digits += word_in_hex(target_.read_register(current_, number));
  return digits;
}

Session::Reply Session::write_registers(Fields& fields) {
  const std::vector<uint32_t> words = read_words(fields, kPc + 1, kPc + 1);
  for (unsigned number = 1; number <= kPc; ++number) {
    if (words[number] != target_.read_register(current_, number) &&
        !target_.write_register(current_, number, words[number]))
      return kRefused;
  }
  return kDone;
}

unsigned Session::register_number(Fields& fields) const {
  const uint32_t number = fields.number();
  if (number > (inventory_.has_float_registers ? kFcsr : kPc)) throw Fields::Malformed();
  return number;
}

Session::Reply Session::read_register(Fields& fields) {
  return word_in_hex(target_.read_register(current_, register_number(fields)));
}

Session::Reply Session::write_register(Fields& fields) {
  const unsigned number = register_number(fields);
  fields.expect("=");
  return target_.write_register(current_, number, read_words(fields, 1, 1)[0]) ? kDone : kRefused;
}

Session::Reply Session::read_memory(Fields& fields) {
  const auto [address, length] = read_extent(fields);
  const std::string bytes =
      target_.read_memory(current_, address, std::min<uint32_t>(length, kMaxPacketBytes / 2));
  return bytes.empty() ? kRefused : to_hex(bytes);
}

Session::Reply Session::write_memory(Fields& fields, bool in_hex) {
  const auto [address, length] = read_extent(fields);
  fields.expect(":");
  const std::string bytes = in_hex ? fields.bytes() : std::string(fields.rest());
  if (bytes.size() != length) return kRefused;
  return bytes.empty() || target_.write_memory(current_, address, bytes) ? kDone : kRefused;
}

Session::Reply Session::change_point(Fields& fields, bool inserts) {
  const uint32_t number = fields.number();
  if (number > static_cast<uint32_t>(Point::Kind::access)) return "";
  const auto kind = static_cast<Point::Kind>(number);
  fields.expect(",");
  const auto [address, length] = read_extent(fields);
  const bool watches = kind >= Point::Kind::write;
  if (watches && length == 0) return kRefused;
  const Point point{kind, current_process(), address, watches ? length : 0};
  if (inserts) return target_.insert(point, selected_) ? kDone : kRefused;
  target_.remove(point);
  return kDone;
}

// The first action that matches a thread is its own.
Session::Reply Session::resume_as_listed(Fields& fields) {
  std::vector<Motion> motions(inventory_.threads.size());
  bool moves = false;
  do {
    const Motion motion = read_motion(fields);
    const ThreadPattern pattern = fields.skip(":") ? read_pattern(fields) : ThreadPattern();
    for (ThreadId thread = 0; thread < motions.size(); ++thread) {
      if (motions[thread].kind != Motion::Kind::held || !matches(pattern, thread)) continue;
      motions[thread] = motion;
      moves = true;
    }
  } while (fields.skip(";"));
  return moves && fields.rest().empty() ? resume(motions) : kRefused;
}

Session::Reply Session::resume_current(Motion::Kind kind) {
  std::vector<Motion> motions(inventory_.threads.size(), {Motion::Kind::runs});
  motions[current_].kind = kind;
  return resume(motions);
}

Session::Reply Session::resume(std::span<const Motion> motions) {
  // Nothing but an interrupt may come while the target runs, so anything else is dropped.
  const auto is_interrupted = [this] {
    listen(false);
    const bool asked = std::ranges::count(inputs_, Input::Kind::interrupt, &Input::kind) != 0;
    inputs_.clear();
    return asked || closed_;
  };
  stop_ = target_.resume(motions, is_interrupted);
  tell_user(stop_.message);
  if (stop_.reason == Stop::Reason::finished) {
    parting_ = Parting::finished;
    return std::nullopt;
  }
  selected_ = stop_.thread;
  return stop_reply();
}

std::string Session::stop_reply() {
  current_ = stop_.thread;
  std::string reply = fmt::format("T{:02x}thread:{};", signal_of(stop_.reason), id_of(current_));
  if (const std::optional<Point>& point = stop_.watchpoint) {
    const char* prefix = point->kind == Point::Kind::read     ? "r"
                         : point->kind == Point::Kind::access ? "a"
                                                              : "";
    reply += fmt::format("{}watch:{:x};", prefix, point->address);
  }
  return reply;
}

}  // namespace tensim::gdb
